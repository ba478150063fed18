#include "scene.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size) {
        fuzz_load(data[0], data + 1, size - 1);
    }
    return 0;
}

void fuzz_make_seeds(void) {
    // What people type, and Weft never writes.
    static const char *const typed[] = {
        "\xef\xbb\xbf// A level\r\n{systems: {move: 'disabled'}, entities: [\r\n"
        "  {name: 'a', components: {point: [1e3, 0x10], Hull: {weight: '2', leaking: 1}, Aim: {at: 'a/b'},},\r\n"
        "   children: [{name: 'b', id: 'tag', enabled: false, components: {Escorts: ['tag', 300]}}]}, /* end */]}",
        "{entities: [{name: 'P', prefab: true, shared: ['Hull'], components: {Hull: {}, Mystery: {a: [1, null, .5]}},"
        " children: [{name: 'n'}]}, {instance_of: 'P', without_nodes: ['P/n'], without: ['Hull']}, {instance_of: "
        "'Ship', overrides: {Captain: {powers: 'Fire | Ice', corners: {'1': {x: 2}}, code: '\\u00e9\\udc80'}}}]}",
    };
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++) {
        fuzz_seed_file(typed[i], strlen(typed[i]));
    }
    static const char utf16[] = "\xff\xfe{\0v\0e\0r\0s\0i\0o\0n\0:\0001\0}\0";
    fuzz_seed_file(utf16, sizeof utf16 - 1);
    fuzz_seed_scenes(WEFT_FORMAT_JSON);
}
