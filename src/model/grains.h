// Grains as one array for each field: the run's own, and the tables that files are read into.
#ifndef MODEL_GRAINS_H
#define MODEL_GRAINS_H

#include <stddef.h>

#include "model/fields.h"

enum {
    MAX_GRAINS = 100000000,
    GRAIN_BLOCK = 8, // arrays hold a whole number of these, so that SIMD loops need no tail
};

// Ids are kept as doubles, which are exact up to here.
#define MAX_ID 9007199254740991.0

typedef struct {
    int dim;
    size_t count, capacity;     // places from count to capacity hold 0
    double *field[FIELD_COUNT]; // NULL where a field is absent
} Grains;

// Adds a field, filled with 0, unless it is there.
Status grains_add_field(Grains *grains, Field field, Error *error);
// The same for a vector's `dim` components.
Status grains_add_vector(Grains *grains, Field first, Error *error);
void grains_drop_field(Grains *grains, Field field);
// Makes room for `count` grains in every present field. Growing one at a time takes linear time.
Status grains_reserve(Grains *grains, size_t count, Error *error);
void grains_free(Grains *grains);

static inline size_t grains_blocks(const Grains *grains)
{
    return (grains->count + GRAIN_BLOCK - 1) / GRAIN_BLOCK;
}

#endif
