#include "model/grains.h"

#include <string.h>

#include "base/memory.h"

Status grains_add_field(Grains *grains, Field field, Error *error)
{
    if (!grains->field[field] && !(grains->field[field] = ALLOCATE(double, grains->capacity)))
        return NO_MEMORY(error);
    return RUBBLE_OK;
}

Status grains_add_vector(Grains *grains, Field first, Error *error)
{
    for (int axis = 0; axis < grains->dim; axis++)
        TRY(grains_add_field(grains, first + axis, error));
    return RUBBLE_OK;
}

void grains_drop_field(Grains *grains, Field field)
{
    free(grains->field[field]);
    grains->field[field] = NULL;
}

Status grains_reserve(Grains *grains, size_t count, Error *error)
{
    if (count <= grains->capacity)
        return RUBBLE_OK;
    if (count > MAX_GRAINS)
        return BAD_INPUT(error, "more than %d grains, which is the limit", MAX_GRAINS);
    size_t ample = grains->capacity + grains->capacity / 2;
    size_t capacity = ((count > ample ? count : ample) / GRAIN_BLOCK + 1) * GRAIN_BLOCK;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (!grains->field[field])
            continue;
        double *larger = ALLOCATE(double, capacity);
        if (!larger)
            return NO_MEMORY(error);
        memcpy(larger, grains->field[field], grains->count * sizeof *larger);
        free(grains->field[field]);
        grains->field[field] = larger;
    }
    grains->capacity = capacity;
    return RUBBLE_OK;
}

void grains_free(Grains *grains)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        free(grains->field[field]);
    *grains = (Grains){0};
}
