// The page on projects.
BLOCK("projects#code");

typedef struct {
    float current;
} Health;
WEFT_REFLECT(Health, current);

BLOCK("projects#physics");
