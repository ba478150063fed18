// Hooks let a component own memory: the world copies and releases it along with the value.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    char *text;
} Label;

static bool copy_label(void *to, const void *from, void *context) {
    (void)context;
    const char *text = ((const Label *)from)->text;
    Label *copy = to;
    copy->text = NULL;
    if (text) {
        size_t size = strlen(text) + 1;
        copy->text = malloc(size);
        if (!copy->text) {
            return false; // The call that wanted the copy fails, and changes nothing.
        }
        memcpy(copy->text, text, size);
        printf("copy %s\n", text);
    }
    return true;
}

static void destroy_label(void *value, weft_world *world, weft_entity entity, void *context) {
    (void)world, (void)entity, (void)context;
    Label *label = value;
    if (label->text) {
        printf("free %s\n", label->text);
        free(label->text);
    }
}

// A pointer can be moved byte for byte and its default is NULL, so there is no need for `move` or `construct`.
WEFT_REFLECT(Label, WEFT_OPTIONS(.hooks.copy = copy_label, .hooks.destroy = destroy_label));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Label);

    weft_entity ship = WEFT_SPAWN(world, (Label, "Heron"));
    weft_entity twin = weft_clone(world, ship);
    WEFT_SET(world, twin, Label, "Egret");
    weft_destroy(world, ship);

    printf("the world ends\n");
    weft_world_destroy(world);
}

// Output:
// copy Heron
// copy Heron
// copy Egret
// free Heron
// free Heron
// the world ends
// free Egret
