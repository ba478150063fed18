// Values of an old struct become values of the new one, by the names of their fields.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    char name[8];
    int hp;
    float luck;
} HeroV1;
WEFT_REFLECT(HeroV1, name, hp, luck);

typedef struct {
    uint8_t health, armour;
    weft_string name;
} Hero;
WEFT_REFLECT(Hero, WEFT_FIELD(health, WEFT_FORMERLY("hp")), armour, name, WEFT_DEFAULT(.armour = 2));

static void print_note(const weft_conversion_note *note, void *context) {
    (void)context;
    puts(note->message);
}

int main(void) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, HeroV1, Hero);
    weft_converter *converter = weft_converter_create(world, WEFT_COMPONENT(Hero), world, WEFT_COMPONENT(HeroV1),
                                                      &(weft_conversion_desc){.report = print_note});

    const HeroV1 records[] = {{"Ada", 80, 0.5f}, {"Goliath", 900, 0}};
    for (size_t i = 0; i < 2; i++) {
        Hero *hero = WEFT_MODIFY(world, WEFT_SPAWN(world, Hero), Hero);
        weft_converter_run(converter, hero, &records[i]);
        printf("%s has %d health and %d armour\n", hero->name.text, hero->health, hero->armour);
    }
    weft_converter_destroy(converter);
    weft_world_destroy(world);
}

// Output:
// Hero.health was named hp
// Hero.health was int32_t and is now uint8_t
// Hero.armour is new, and takes its default
// Hero.name was char[8] and is now weft_string
// Hero.luck is gone, and its values are dropped
// Ada has 80 health and 2 armour
// Hero.health was 900, and is now the nearest uint8_t
// Goliath has 255 health and 2 armour
