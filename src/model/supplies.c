#include "model/supplies.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

bool is_supplied(const char *file)
{
    // A scene file's folder is put before each of its paths.
    const char *slash = file ? strrchr(file, '/') : NULL;
    return file && strcmp(slash ? slash + 1 : file, SUPPLIED) == 0;
}

static size_t place_of(const Supplies *supplies, const char *label)
{
    size_t place = 0;
    while (place < supplies->count && strcasecmp(supplies->at[place].label, label) != 0)
        place++;
    return place;
}

Status supplies_reserve(Supplies *supplies, Error *error)
{
    return RESERVE(supplies->at, supplies->capacity, supplies->count + 1) ? RUBBLE_OK
                                                                          : NO_MEMORY(error);
}

void supplies_put(Supplies *supplies, const char *label, Grains grains)
{
    size_t place = place_of(supplies, label);
    if (place < supplies->count)
        grains_free(&supplies->at[place].grains);
    else
        supplies->count++;
    snprintf(supplies->at[place].label, LABEL_SIZE, "%s", label);
    supplies->at[place].grains = grains;
}

Status supplies_get(const Supplies *supplies, const char *label, Grains *grains, Error *error)
{
    size_t place = place_of(supplies, label);
    if (place == supplies->count)
        return BAD_INPUT(error, "these grains came from a program's arrays, which are not saved; "
                                "give them again, or name a grain file in grains.file");
    return grains_copy(&supplies->at[place].grains, FIELD_INPUT, grains, error);
}

Status supplies_copy(const Supplies *supplies, Supplies *copy, Error *error)
{
    for (size_t s = 0; s < supplies->count; s++) {
        Grains grains;
        TRY(supplies_reserve(copy, error));
        TRY(grains_copy(&supplies->at[s].grains, FIELD_INPUT, &grains, error));
        supplies_put(copy, supplies->at[s].label, grains);
    }
    return RUBBLE_OK;
}

void supplies_free(Supplies *supplies)
{
    for (size_t s = 0; s < supplies->count; s++)
        grains_free(&supplies->at[s].grains);
    free(supplies->at);
    *supplies = (Supplies){0};
}
