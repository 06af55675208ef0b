// What a run is made of. It takes a pass over the grains and bonds, so it is read only at a jump.
#ifndef VIEWER_RUN_INVENTORY_H
#define VIEWER_RUN_INVENTORY_H

#include "viewer/run/readings.h"

// The "type" of a bond that has a tension and no strain.
enum { RIGID_BOND = 0 };

typedef struct {
    size_t fixed_grains, rigid_bonds, elastic_bonds; // broken ones included
    double mass;
} Inventory;

Inventory read_inventory(rubble_sim *sim);

static inline size_t inventory_bonds(const Inventory *inventory)
{
    return inventory->rigid_bonds + inventory->elastic_bonds;
}

#endif
