// What is measured of each clump. A planet's own grain counts in none of it.
#ifndef SIM_CLUMP_FACTS_H
#define SIM_CLUMP_FACTS_H

#include "sim/figure.h"
#include "space/cells.h"

typedef struct {
    Bulk bulk;
    Figure figure;
    size_t grains;
    double contacts_per_grain;
    bool bound; // to the largest clump, with the others that are
} ClumpFacts;

// Over all the clumps.
typedef struct {
    double mass, bound_mass;
} ClumpTotals;

// Describes the first `wanted` of the `count` clumps that FIELD_CLUMP numbers.
Status describe_clumps(const Grains *grains, const Cells *cells, size_t count, size_t wanted,
                       double G, ClumpFacts *facts, ClumpTotals *totals, Error *error);

#endif
