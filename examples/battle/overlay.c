#include "overlay.h"

#include "game/components.h"

static const render_color bright = {225, 230, 240, 255}, dim = {150, 160, 180, 255};

bool overlay_open(overlay *self, weft_world *world) {
    self->fleets = WEFT_QUERY(world, WEFT_READ(Fleet));
    self->bolts = WEFT_QUERY(world, WEFT_WITH(Bolt));
    self->beams = WEFT_QUERY(world, WEFT_WITH(Beam));
    return self->fleets.id && self->bolts.id && self->beams.id && weft_profile_start(world, NULL) == WEFT_OK;
}

static render_color color_of(const Side *side) {
    const float *color = side->color;
    return (render_color){(uint8_t)(75 + 180 * color[0]), (uint8_t)(75 + 180 * color[1]),
                          (uint8_t)(75 + 180 * color[2]), 255};
}

static void draw_counts(const overlay *self, const weft_world *world, render_device *device) {
    int row = 0;
    render_print(device, 0, row++, dim, " %-15s %6s %6s ", "", "alive", "lost");
    WEFT_EACH_CONST (world, self->fleets, it) {
        const Fleet *fleet = WEFT_ITER_GET(it, Fleet);
        size_t alive = weft_list_instances(world, fleet->ship, NULL, 0);
        render_print(device, 0, row++, color_of(WEFT_GET(world, fleet->ship, Side)), " %-15.15s %6zu %6zu ",
                     weft_get_name(world, it.entity), alive, (size_t)fleet->launched - alive);
    }
    render_print(device, 0, row, bright, " %-15s %6zu %7s\n %-15s %6zu %7s\n %-15s %6zu %7s\n %-15s %6zu %7s", "bolts",
                 weft_query_count(world, self->bolts), "", "beams", weft_query_count(world, self->beams), "",
                 "entities", weft_entity_count(world), "", "draw calls", render_get_info(device).draw_calls, "");
}

static void draw_times(const weft_world *world, render_device *device, double frame_seconds) {
    const render_size size = render_get_info(device).size;
    // A small terminal has room for only the systems that cost the most.
    const double least_seconds = size.height < 40 * RENDER_CELL_HEIGHT ? 1e-4 : 0;
    int row = 0;
    render_print(device, -26, row++, bright, " %-14s %6.2f ms ", "frame", 1000 * frame_seconds);
    for (size_t i = 0; i < weft_system_count(world); i++) {
        weft_system_info info;
        weft_system_stats stats;
        weft_system_get_info(world, weft_system_at(world, i), &info);
        weft_system_get_stats(world, weft_system_at(world, i), &stats);
        if (stats.total_seconds > least_seconds * (double)stats.runs) {
            render_print(device, -26, row++, dim, " %-14.14s %6.2f ms ", info.name, 1000 * stats.seconds);
        }
    }
}

void overlay_draw(const overlay *self, const weft_world *world, render_device *device, double frame_seconds) {
    weft_clock clock;
    weft_clock_get(world, &clock);
    draw_counts(self, world, device);
    draw_times(world, device, frame_seconds);
    render_print(device, 0, -1, dim, " %.1f s | space %s | . step | r rewind | o overlay | q quit ", clock.time,
                 clock.paused ? "resume" : "pause");
}
