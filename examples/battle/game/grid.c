#include "grid.h"

#include "modules.h"

enum { MIN_BUCKETS = 1024, CELL_BITS = 14, CELLS = 1 << CELL_BITS, TALLNESS = 16 };
enum { EXPECTED_SPOTS = 15, SPOTS_PER_LINE = 64 / sizeof(Spot) };

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

static uint32_t cell_of(const Grid *grid, float coordinate) {
    return (uint32_t)clamp(coordinate * grid->cells_per_unit + CELLS / 2.0F, 0, CELLS - 1);
}

// An arena is much wider than it is high, so cells are tall. A search then reads a few long runs of memory in place of
// many short ones, each of which would be a cache miss in a large battle.
static uint32_t layer_of(const Grid *grid, float y) {
    return (cell_of(grid, y) + TALLNESS / 2) / TALLNESS;
}

// Each team has rows of cells of its own, so a search for enemies does not wade through friends.
static uint32_t row_of(uint32_t team, uint32_t y, uint32_t z) {
    return (team << CELL_BITS | y) << CELL_BITS | z;
}

// Only the row is hashed. Its cells get neighbouring buckets, so a stretch of them is one run of contacts. The golden
// ratio spreads neighbouring rows evenly over the table, so they seldom overlap.
static uint32_t bucket_of(const Grid *grid, uint32_t row, uint32_t x) {
    return ((uint32_t)((uint64_t)(row * 0x9e3779b9U) * (grid->mask + 1) >> 32) + x) & grid->mask;
}

static uint32_t *start_of(Grid *grid, const Contact *contact) {
    return &grid->starts.items[bucket_of(grid, contact->row, cell_of(grid, contact->position.x))];
}

typedef struct ball {
    Vec3 centre;
    float radius_squared;
} ball;

// Other rows may share the buckets. There is no branch on what is found, which the processor could not foresee.
static uint32_t scan(const Grid *grid, uint32_t begin, uint32_t end, uint32_t row, ball around, nearby *found,
                     uint32_t count) {
    for (uint32_t i = begin; i < end && count < MAX_NEARBY; i++) {
        const Spot *spot = &grid->sorted.items[i];
        Vec3 gap = vec_sub(spot->position, around.centre);
        found->contacts[count] = &grid->contacts.items[spot->contact];
        count += (vec_dot(gap, gap) < around.radius_squared) & (spot->row == row);
    }
    return count;
}

void grid_search(const Grid *grid, uint32_t teams, Vec3 centre, float radius, nearby *found) {
    const uint32_t left = cell_of(grid, centre.x - radius), right = cell_of(grid, centre.x + radius);
    const uint32_t bottom = layer_of(grid, centre.y - radius), top = layer_of(grid, centre.y + radius);
    const uint32_t front = cell_of(grid, centre.z - radius), back = cell_of(grid, centre.z + radius);
    const uint32_t *starts = grid->starts.items;
    const ball around = {centre, radius * radius};
    uint32_t count = 0;
    teams &= grid->teams;
    for (uint32_t team = 0; teams >> team; team++) {
        for (uint32_t y = bottom; teams >> team & 1 && y <= top; y++) {
            for (uint32_t z = front; z <= back; z++) {
                const uint32_t row = row_of(team, y, z);
                uint32_t first = bucket_of(grid, row, left), last = bucket_of(grid, row, right);
                if (last < first) { // The row runs off the end of the table and goes on at its start.
                    count = scan(grid, starts[first], grid->sorted.count, row, around, found, count);
                    first = 0;
                }
                count = scan(grid, starts[first], starts[last + 1], row, around, found, count);
            }
        }
    }
    found->count = count;
}

void grid_expect(const Grid *grid, uint32_t team, Vec3 centre, float radius) {
    const uint32_t x = cell_of(grid, centre.x - radius), y = layer_of(grid, centre.y);
    for (int side = -1; grid->teams && side <= 1; side += 2) {
        const uint32_t row = row_of(team % MAX_TEAMS, y, cell_of(grid, centre.z + (float)side * radius));
        const uint32_t first = grid->starts.items[bucket_of(grid, row, x)];
        for (uint32_t i = 0; i < EXPECTED_SPOTS && first + EXPECTED_SPOTS < grid->sorted.count; i += SPOTS_PER_LINE) {
            PREFETCH(&grid->sorted.items[first + i]);
        }
    }
}

static void list_ships(const weft_world *world, weft_query ships, Grid *grid) {
    Contact *contact = grid->contacts.items;
    WEFT_EACH_BATCH_CONST (world, ships, it) {
        WEFT_EACH_ROW (it.batch, row) {
            const Vec3 at = vec_load(WEFT_ROW_GET(it.batch, row, Transform)->position);
            const uint32_t team = WEFT_ROW_GET(it.batch, row, Side)->team % MAX_TEAMS;
            grid->teams |= friends_of(team);
            *contact++ = (Contact){.position = at,
                                   .velocity = WEFT_ROW_GET(it.batch, row, Velocity)->value,
                                   .radius = WEFT_ROW_GET(it.batch, row, Ship)->radius,
                                   .row = row_of(team, layer_of(grid, at.y), cell_of(grid, at.z)),
                                   .ship = it.batch->entities[row]};
        }
    }
}

// A counting sort by bucket.
static void sort_ships(Grid *grid) {
    const Contact *contacts = grid->contacts.items;
    uint32_t *starts = memset(grid->starts.items, 0, grid->starts.count * sizeof *starts);
    for (uint32_t i = 0; i < grid->contacts.count; i++) {
        ++*start_of(grid, &contacts[i]);
    }
    for (uint32_t bucket = 1; bucket < grid->starts.count; bucket++) {
        starts[bucket] += starts[bucket - 1];
    }
    for (uint32_t i = 0; i < grid->contacts.count; i++) {
        grid->sorted.items[--*start_of(grid, &contacts[i])] = (Spot){contacts[i].position, contacts[i].row, i};
    }
}

// It has no term that matches entities, so it runs once. Writing the singleton puts it ahead of all that read it.
static void build_grid(const weft_step *step, Grid *grid, const Arena *arena) {
    const weft_query ships = *(const weft_query *)step->context;
    const size_t count = weft_query_count(step->world, ships);
    uint32_t buckets = MIN_BUCKETS;
    while (buckets < count) {
        buckets *= 2;
    }
    grid->teams = 0;
    grid->mask = buckets - 1;
    grid->cells_per_unit = 1 / arena->cell_size;
    if (WEFT_VECTOR_RESIZE(step->world, Contacts, &grid->contacts, count) != WEFT_OK ||
        WEFT_VECTOR_RESIZE(step->world, Spots, &grid->sorted, count) != WEFT_OK ||
        WEFT_VECTOR_RESIZE(step->world, Offsets, &grid->starts, buckets + 1) != WEFT_OK) {
        WEFT_DEFER_LOG(step->commands, WEFT_LOG_ERROR, "there is no memory for the grid, so ships see nothing");
        return;
    }
    list_ships(step->world, ships, grid);
    sort_ships(grid);
}
WEFT_SYSTEM(build_grid, WEFT_WRITE_SINGLETON(Grid), WEFT_READ_SINGLETON(Arena), WEFT_LOOKUP(Transform),
            WEFT_LOOKUP(Velocity), WEFT_LOOKUP(Ship), WEFT_LOOKUP(Side));

// The module's configuration is the place for its query.
static weft_status set_up(weft_world *world, void *config) {
    if (WEFT_REGISTER(world, Transform, Velocity, Ship, Side, Arena, Grid) != WEFT_OK) {
        return weft_last_error(world);
    }
    weft_query *ships = config;
    *ships = WEFT_QUERY(world, WEFT_READ(Transform), WEFT_READ(Velocity), WEFT_READ(Ship), WEFT_READ(Side));
    bool ready = ships->id && WEFT_SINGLETON_ADD(world, Arena) == WEFT_OK &&
                 WEFT_SINGLETON_ADD(world, Grid) == WEFT_OK &&
                 WEFT_ADD_SYSTEM(world, build_grid, .phase = WEFT_PRE_UPDATE, .context = ships).id;
    return ready ? WEFT_OK : weft_last_error(world);
}

const weft_module_desc grid_module = {.name = "battle.grid", .setup = set_up, .config_size = sizeof(weft_query)};
