// Makes a scene's grains from its groups.
#ifndef SIM_POPULATE_H
#define SIM_POPULATE_H

#include "model/grains.h"
#include "model/scene.h"
#include "space/mesh.h"

typedef struct {
    const char *label;
    GroupParams params;
    Grains grains; // as read from the group's file, if it has one
    Mesh mesh;     // the same

    // From populate():
    size_t first, count; // its place among the joined grains
    Vector spin;
    double passage; // how long its orbit takes to show; 0 if it has none
} Group;

// Completes each group, joins them into `grains`, and frees theirs.
Status populate(const Scene *scene, const Params *params, Group *groups, size_t count,
                Grains *grains, Warnings *warnings, Error *error);

// What grains.fill comes to.
double cloud_fill(const GroupParams *params, int dim);

#endif
