// Images, materials and models. MODELS is the folder of Debian's assimp-testmodels.
#define _XOPEN_SOURCE 700
#include "stage.h"

#include "render/image.h"
#include "render/renderer_state.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Images

// An image of 4 by 4 with this pixel format: flags, a four-letter code, bits, and four masks.
static size_t make_dds(uint8_t *file, uint32_t flags, const char *code, const uint32_t layout[5], const void *data,
                       size_t size) {
    uint32_t header[32] = {0, 124, 0x1007, 4, 4, [19] = 32, flags};
    memcpy(&header[0], "DDS ", 4);
    memcpy(&header[21], code, 4);
    memcpy(&header[22], layout, 5 * sizeof *layout);
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header, data, size);
    return sizeof header + size;
}

// Also checks that every shorter file is refused.
static void assert_decodes(const uint8_t *file, size_t size, render_color first, render_color last) {
    render_image image;
    const char *problem = image_decode(file, size, &image);
    cr_assert_null(problem, "%s", problem);
    ASSERT_TRUE(image.size.width == 4 && image.size.height == 4);
    ASSERT_TRUE(memcmp(&image.pixels[0], &first, 4) == 0 && memcmp(&image.pixels[15], &last, 4) == 0);
    free(image.pixels);
    for (size_t shorter = 4; shorter < size; shorter++) {
        ASSERT_CONTAINS(image_decode(file, shorter, &image), "cut short");
    }
}

Test(images, of_dds_are_decoded_compressed_or_plain) {
    // Red and blue as 5:6:5, then two bits a pixel: the top half has the first, and the bottom half the second.
#define COLOR_BLOCK 0x00, 0xf8, 0x1f, 0x00, 0x00, 0x00, 0x55, 0x55
    const uint8_t dxt1[] = {COLOR_BLOCK};
    const uint8_t dxt3[] = {0x11, 0x11, 0x11, 0x11, 0xff, 0xff, 0xff, 0xff, COLOR_BLOCK};
    const uint8_t dxt5[] = {200, 100, 0, 0, 0, 0x49, 0x92, 0x24, COLOR_BLOCK};
    const uint8_t bc1[] = {72, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, COLOR_BLOCK};
    const uint32_t none[5] = {0};
    uint8_t file[256];
    assert_decodes(file, make_dds(file, 4, "DXT1", none, dxt1, sizeof dxt1), (render_color){255, 0, 0, 255},
                   (render_color){0, 0, 255, 255});
    assert_decodes(file, make_dds(file, 4, "DXT3", none, dxt3, sizeof dxt3), (render_color){255, 0, 0, 17},
                   (render_color){0, 0, 255, 255});
    assert_decodes(file, make_dds(file, 4, "DXT5", none, dxt5, sizeof dxt5), (render_color){255, 0, 0, 200},
                   (render_color){0, 0, 255, 100});
    assert_decodes(file, make_dds(file, 4, "DX10", none, bc1, sizeof bc1), (render_color){255, 0, 0, 255},
                   (render_color){0, 0, 255, 255});
    const uint32_t plain[16] = {0x80102030, [15] = 0xff405060};
    const uint32_t masks[5] = {32, 0xff0000, 0xff00, 0xff, 0xff000000};
    size_t size = make_dds(file, 0x41, "\0\0\0", masks, plain, sizeof plain);
    assert_decodes(file, size, (render_color){0x10, 0x20, 0x30, 0x80}, (render_color){0x40, 0x50, 0x60, 0xff});

    render_image image;
    file[19] = 0x80;
    ASSERT_CONTAINS(image_decode(file, size, &image), "from 1 to 16384");
    ASSERT_CONTAINS(image_decode(file, make_dds(file, 4, "ATI2", none, dxt5, sizeof dxt5), &image), "save it as DXT1");
}

Test(images, of_each_format_are_drawn_as_sprites_and_as_materials) {
    stage_open("gl");
    WEFT_SPAWN(stage.world, (Light, {0, 0, -1}, {0, 0, 0}, {1, 1, 1}));
    uint8_t file[256];
    const uint8_t block[] = {COLOR_BLOCK};
    write_file("a.dds", file, make_dds(file, 4, "DXT1", (uint32_t[5]){0}, block, sizeof block));
    ASSERT_TRUE(stbi_write_jpg(in_project("b#1.JPG"), 1, 1, 3, (uint8_t[]){0, 200, 0}, 100));
    spawn_sprite("a.dds", -5, 0, 8);
    spawn_mesh("builtin:quad", "b#1.JPG", 5, 0, 8);
    draw_frame();
    ASSERT_COLOR(-5, 3, 255, 0, 0);
    ASSERT_COLOR(-5, -3, 0, 0, 255);
    ASSERT_COLOR(5, 0, 0, 200, 0);
    stage_close();
}

// Models

static const char squares[] = "mtllib squares.mtl\n"
                              "v -4 -2 0\nv 0 -2 0\nv 0 2 0\nv -4 2 0\nv 4 -2 0\nv 4 2 0\n"
                              "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                              "o left\nusemtl picture\nf 1/1 2/2 3/3 4/4\n"
                              "o right\nusemtl yellow\nf 2/1 5/2 6/3 3/4\n";

static void write_squares(void) {
    ASSERT_TRUE(mkdir(in_project("models"), 0700) == 0 && mkdir(in_project("models/textures"), 0700) == 0);
    write_text("models/squares.obj", squares);
    write_text("models/squares.mtl", "newmtl picture\nKd 1 1 1\nillum 0\nmap_Kd C:\\art\\two%20words.png\n"
                                     "newmtl yellow\nKd 1 1 0\nillum 0\n");
    write_quarters("models/textures/two words.png");
}

Test(models, become_prefabs_whose_instances_share_batches) {
    weft_world *world = stage_open("gl");
    write_squares();
    weft_entity prefab = renderer_load_model(stage.drawing, "models/squares.obj");
    ASSERT_EQUAL(renderer_load_model(stage.drawing, "models/squares.obj").id, prefab.id);
    ASSERT_EQUAL(weft_find_prefab(world, "models/squares.obj").id, prefab.id);
    weft_entity upper = WEFT_INSTANTIATE(world, prefab, (Transform, {0, 6, 0}, {0, 0, 0, 1}, {1, 1, 1}));
    WEFT_INSTANTIATE(world, prefab, (Transform, {0, -6, 0}, {0, 0, 0, 1}, {1, 1, 1}));
    ASSERT_TRUE(weft_is_shared(world, weft_find_path(world, upper, "right"), WEFT_COMPONENT(Mesh)));
    draw_frame();
    ASSERT_COLOR(-3, 7, 255, 0, 0);
    ASSERT_COLOR(-3, -7, 0, 0, 255);
    ASSERT_COLOR(2, 6, 255, 255, 0);
    ASSERT_COLOR(2, 0, 0, 0, 0);
    ASSERT_EQUAL(render_get_info(stage.device).draw_calls, 2);

    weft_entity whole = spawn_mesh("models/squares.obj", "models/squares.obj#yellow", 0, 0, 1);
    transform_face(WEFT_MODIFY(world, whole, Transform), (float[]){0, 0, 1}); // Seen from behind.
    draw_frame();
    ASSERT_COLOR(-2, 0, 255, 255, 0);
    ASSERT_COLOR(2, 0, 255, 255, 0);
    cr_assert_str_empty(stage.log);
    stage_close();
}

Test(models, in_a_saved_scene_reopen_whole_in_a_project_that_has_moved) {
    weft_world *world = stage_open("gl");
    write_squares();
    write_quarters("sky.png");
    WEFT_SPAWN(world, (Sky, .texture = WEFT_STRING("sky.png")), Light);
    weft_entity prefab = renderer_load_model(stage.drawing, "models/squares.obj");
    weft_entity model = WEFT_INSTANTIATE(world, prefab, (Transform, {0, 5, 0}, {0, 0, 0.1F, 1}, {1, 1, 1}));
    WEFT_SET(world, weft_find_path(world, model, "right"), Material, WEFT_STRING("sky.png"));
    WEFT_INSTANTIATE(world, prefab);
    WEFT_MODIFY(world, spawn_sprite("sky.png", 4, -6, 4), Sprite)->blend = RENDER_ADD;
    draw_frame();
    ASSERT_COLOR(2, 1, 255, 255, 0);
    static render_color before[STAGE_SIDE][STAGE_SIDE];
    memcpy(before, stage.pixels, sizeof before);
    uint64_t hash = weft_world_hash(world);
    ASSERT_EQUAL(weft_save(world, &(weft_save_desc){.to.path = in_project("scene.json")}), WEFT_OK);

    char moved[sizeof stage.project + 1];
    snprintf(moved, sizeof moved, "%s2", stage.project);
    ASSERT_EQUAL(rename(stage.project, moved), 0);
    strcpy(stage.project, moved);
    world = stage_new_world();
    ASSERT_EQUAL(weft_load(world, &(weft_load_desc){.from.path = in_project("scene.json")}, NULL), WEFT_OK);
    ASSERT_EQUAL(weft_world_hash(world), hash);
    draw_frame();
    ASSERT_TRUE(memcmp(before, stage.pixels, sizeof before) == 0);
    ASSERT_EQUAL(render_get_info(stage.device).instances, 5);
    ASSERT_EQUAL(renderer_load_model(stage.drawing, "models/squares.obj").id, prefab.id);
    cr_assert_str_empty(stage.log);
    stage_close();
}

static void assert_logged(const char *part) {
    ASSERT_CONTAINS(stage.log, part);
    stage.log[0] = '\0';
}

static void assert_no_model(const char *path, const char *message) {
    size_t before = weft_entity_count(stage.world);
    ASSERT_EQUAL(renderer_load_model(stage.drawing, path).id, 0);
    ASSERT_EQUAL(weft_entity_count(stage.world), before);
    assert_logged(message);
}

Test(models, that_are_missing_or_broken_are_named_with_the_cause) {
    stage_open("sdl");
    write_squares();
    size_t size;
    uint8_t *spider = read_file(MODELS "/FBX/spider.fbx", &size);
    ASSERT_TRUE(spider != NULL);
    write_file("half.fbx", spider, size / 2);
    free(spider);
    write_text("notes.txt", "Not a model.\n");
    write_text("bad.gltf", "{\"asset\": {\"version\": \"2.0\"}, ");
    assert_no_model("absent.fbx", "error: cannot read absent.fbx: No such file or directory");
    assert_no_model("models", "cannot read models: Is a directory");
    assert_no_model("half.fbx", "cannot read half.fbx: FBX-Tokenize");
    assert_no_model("notes.txt", "cannot read notes.txt: No suitable reader");
    assert_no_model("bad.gltf", "cannot read bad.gltf: ");
    assert_no_model(MODELS "/OBJ/testline.obj", "it has only points and lines");
    assert_no_model("models/squares.mtl", "holds no meshes");

    write_text("models/textures/two words.png", "Not a picture.\n");
    renderer_reload(stage.drawing);
    ASSERT_TRUE(renderer_load_model(stage.drawing, "models/squares.obj").id && !renderer_problem(stage.drawing));
    assert_logged("warning: models/squares.obj does without its texture C:/art/two words.png: it is not a PNG");

    ASSERT_TRUE(!renderer_mesh(stage.drawing, "models/squares.obj#2"));
    assert_logged("the file has 2 meshes");
    ASSERT_TRUE(!renderer_mesh(stage.drawing, "builtin:teapot"));
    assert_logged("choose cube, sphere, cylinder or quad");
    spawn_mesh("builtin:cube", "models/squares.mtl#green", 0, 0, 4);
    draw_frame();
    assert_logged("cannot find models/squares.mtl#green: the file has no material of that name");
    ASSERT_COLOR(0, 0, 255, 0, 255);
    stage_close();
}

// Shows one of Assimp's models as the viewer does, and returns how many of its batches have a texture.
static size_t view(const char *path, size_t nodes) {
    weft_world *world = stage_open("gl");
    ASSERT_EQUAL(symlink(MODELS, in_project("models")), 0);
    weft_entity model = WEFT_INSTANTIATE(world, renderer_load_model(stage.drawing, path));
    cr_assert_str_empty(stage.log);
    ASSERT_EQUAL(weft_entity_count(world), 1 + 2 * nodes);
    render_box bounds = {0};
    ASSERT_TRUE(transform_update(world) == WEFT_OK && renderer_bounds(stage.drawing, model, &bounds));
    orbit camera = orbit_around(bounds);
    orbit_apply(&camera, stage.drawing);
    draw_frame();

    // The nodes' transforms put every triangle where the file's matrices do.
    static render_color by_nodes[STAGE_SIDE][STAGE_SIDE];
    memcpy(by_nodes, stage.pixels, sizeof by_nodes);
    weft_enable(world, model, false);
    weft_entity whole = spawn_mesh(path, "", 0, 0, 1);
    draw_frame();
    int covered = 0;
    int differing = 0;
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++) {
        render_color pixel = by_nodes[i / STAGE_SIDE][i % STAGE_SIDE];
        bool in_whole = stage.pixels[i / STAGE_SIDE][i % STAGE_SIDE].r > 0;
        covered += in_whole;
        differing += in_whole != (pixel.r + pixel.g + pixel.b > 0);
    }
    ASSERT_BETWEEN(covered, 3000, 60000);
    ASSERT_BETWEEN(differing, 0, covered / 20.0);
    weft_destroy(world, whole);
    memcpy(stage.pixels, by_nodes, sizeof by_nodes);

    size_t textured = 0;
    for (size_t i = 0; i < stage.drawing->batches.all.count; i++) {
        textured += stage.drawing->batches.all.items[i]->material.texture != NULL;
    }
    return textured;
}

Test(models, spider_finds_the_textures_of_another_machine) {
    ASSERT_EQUAL(view("models/FBX/spider.fbx", 22), 19);
    stage_close();
}

Test(models, fbx_box_has_its_embedded_texture) {
    ASSERT_EQUAL(view("models/FBX/embedded_ascii/box.FBX", 3), 1);
    ASSERT_TRUE(count_pixels(0) > 1000 && count_pixels(1) > 1000 && count_pixels(2) > 1000);
    stage_close();
}

Test(models, gltf_box_has_its_embedded_texture) {
    ASSERT_EQUAL(view("models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", 3), 1);
    ASSERT_TRUE(count_pixels(1) > 1000 && count_pixels(2) > 1000);
    stage_close();
}

Test(models, engine_has_its_hierarchy_and_colours) {
    ASSERT_EQUAL(view("models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", 159), 0);
    ASSERT_BETWEEN(count_pixels(2), 1000, 5000); // Its blue ends, on a grey body.
    stage_close();
}
