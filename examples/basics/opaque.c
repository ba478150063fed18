// Accessors show an engine's own type to tools as something that they understand.
#include <stdio.h>
#include <weft/weft.h>

typedef uint16_t Rgb565;

typedef struct {
    uint8_t red, green, blue;
} Channels;
WEFT_REFLECT(Channels, WEFT_FIELD(red, WEFT_RANGE(0, 31)), WEFT_FIELD(green, WEFT_RANGE(0, 63)),
             WEFT_FIELD(blue, WEFT_RANGE(0, 31)));

static void unpack(const void *value, void *proxy, void *context) {
    (void)context;
    const Rgb565 colour = *(const Rgb565 *)value;
    *(Channels *)proxy = (Channels){(uint8_t)(colour >> 11), colour >> 5 & 63, colour & 31};
}

static bool pack(void *value, const void *proxy, void *context) {
    (void)context;
    const Channels *channels = proxy;
    *(Rgb565 *)value = (Rgb565)(channels->red << 11 | channels->green << 5 | channels->blue);
    return true;
}
WEFT_REFLECT(Rgb565, WEFT_AS_PROXY(Channels, unpack, pack));

typedef struct {
    Rgb565 tint;
} Lamp;
WEFT_REFLECT(Lamp, (tint, Rgb565));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Lamp);
    weft_entity lamp = WEFT_SPAWN(world, (Lamp, 0xf800));

    int red = 0;
    WEFT_PATH_READ(world, lamp, "Lamp.tint.red", &red);
    WEFT_PATH_WRITE(world, lamp, "Lamp.tint.blue", &red);
    printf("red is %d, and the tint is now 0x%x\n", red, (unsigned)WEFT_GET(world, lamp, Lamp)->tint);
    weft_world_destroy(world);
}

// Output:
// red is 31, and the tint is now 0xf81f
