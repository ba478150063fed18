// Naming entities, and finding them by name or by path.
#include <stdio.h>
#include <weft/weft.h>

static weft_entity make(weft_world *world, const char *name, weft_entity parent) {
    weft_entity entity = weft_create(world);
    weft_set_name(world, entity, name);
    weft_set_parent(world, entity, parent);
    return entity;
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_entity argo = make(world, "Argo", WEFT_NULL_ENTITY), beagle = make(world, "Beagle", WEFT_NULL_ENTITY);
    make(world, "mast", argo);
    make(world, "mast", argo); // Siblings may share a name.
    weft_entity flag = make(world, "red/white", make(world, "mast", beagle));

    printf("%zu masts\n", weft_find_all(world, "mast", NULL, 0));
    printf("the first is on the %s\n", weft_get_name(world, weft_get_parent(world, weft_find(world, "mast"))));

    // A path escapes the slashes in names, so that it can be followed again.
    char path[64];
    weft_get_path(world, flag, path, sizeof path);
    printf("%s is %s\n", path, weft_find_path(world, WEFT_NULL_ENTITY, path).id == flag.id ? "found" : "lost");
    printf("the Argo has %s\n", weft_find_path(world, argo, "mast/red\\/white").id ? "a flag" : "no flag");
    weft_world_destroy(world);
}

// Output:
// 3 masts
// the first is on the Argo
// Beagle/mast/red\/white is found
// the Argo has no flag
