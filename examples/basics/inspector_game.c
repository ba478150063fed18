// The game that inspector.c looks into. It has a field of every kind.
#include <weft/weft.h>

typedef enum { Idle, Trading, Fleeing } Mood;
WEFT_ENUM(Mood, Idle, Trading, Fleeing);

typedef uint8_t Permits;
enum { Harbour = 1, Market = 2, Palace = 4 };
WEFT_FLAGS(Permits, Harbour, Market, Palace);

typedef struct {
    weft_string name;
    int count;
} Item;
WEFT_REFLECT(Item, name, WEFT_FIELD(count, WEFT_RANGE(0, 99)));
WEFT_VECTOR(Items, Item);

// The game keeps an angle in 256ths of a turn, and shows it in degrees.
typedef struct {
    uint8_t steps;
} Heading;

static void get_heading(const void *value, void *degrees, void *context) {
    (void)context;
    *(float *)degrees = ((const Heading *)value)->steps * 360.0f / 256;
}

static bool set_heading(void *value, const void *proxy, void *context) {
    const float degrees = *(const float *)proxy;
    (void)context;
    if (!(degrees >= 0 && degrees < 360)) {
        return false;
    }
    ((Heading *)value)->steps = (uint8_t)(degrees * 256 / 360);
    return true;
}
WEFT_REFLECT(Heading, WEFT_AS_PROXY(float, get_heading, set_heading));

typedef struct {
    bool awake;
    char badge[6];
    uint64_t serial;
    double position[2];
    Heading heading;
    Mood mood;
    Permits permits;
    weft_entity partner;
    Items cargo;
} Merchant;
WEFT_REFLECT(Merchant, awake, badge, WEFT_FIELD(serial, WEFT_READ_ONLY), WEFT_FIELD(position, WEFT_UNIT("m")),
             WEFT_FIELD((heading, Heading), WEFT_UNIT("degrees")), (mood, Mood), (permits, Permits), partner,
             (cargo, Items));

weft_world *game_create(void);
weft_world *game_create(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Merchant);
    Item cargo[] = {{WEFT_STRING("salt"), 12}};
    weft_set_name(
        world,
        WEFT_SPAWN(world, (Merchant, true, "M-1", 7001, {2.5, 4}, {64}, Trading, Harbour, {0}, WEFT_ITEMS(cargo))),
        "Ada");
    weft_set_name(world, WEFT_SPAWN(world, Merchant), "Ben");
    return world;
}
