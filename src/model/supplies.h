// Grains that a program gave as arrays. They stand in for a group's grain file, and the scene
// names SUPPLIED as that file, so that what is saved of it tells where its grains came from.
#ifndef MODEL_SUPPLIES_H
#define MODEL_SUPPLIES_H

#include "model/grains.h"
#include "model/keys.h"

#define SUPPLIED "<arrays>"

typedef struct {
    char label[LABEL_SIZE];
    Grains grains;
} Supply;

typedef struct {
    Supply *at;
    size_t count, capacity;
} Supplies;

// Whether a value of grains.file, which may be NULL, stands for arrays.
bool is_supplied(const char *file);
// Makes room, so that the next supplies_put() cannot fail.
Status supplies_reserve(Supplies *supplies, Error *error);
// Takes `grains` over, in place of any that the group had.
void supplies_put(Supplies *supplies, const char *label, Grains grains);
// Gives a copy of the group's grains.
Status supplies_get(const Supplies *supplies, const char *label, Grains *grains, Error *error);
// `copy` must be empty. On failure it must be freed.
Status supplies_copy(const Supplies *supplies, Supplies *copy, Error *error);
void supplies_free(Supplies *supplies);

#endif
