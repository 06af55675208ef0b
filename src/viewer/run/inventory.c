#include "viewer/run/inventory.h"

#include <stdlib.h>

static double field_total(rubble_sim *sim, const char *field)
{
    double *values = field_values(sim, field), total = 0;
    for (size_t row = 0, count = rubble_count(sim); values && row < count; row++)
        total += values[row];
    free(values);
    return total;
}

static size_t count_rigid_bonds(rubble_sim *sim)
{
    size_t count = rubble_bond_count(sim), rigid = 0;
    double *types = count ? calloc(count, sizeof *types) : NULL;
    if (types && !rubble_read_bonds(sim, "type", types, count))
        for (size_t bond = 0; bond < count; bond++)
            rigid += types[bond] == RIGID_BOND;
    free(types);
    return rigid;
}

Inventory read_inventory(rubble_sim *sim)
{
    size_t rigid = count_rigid_bonds(sim);
    return (Inventory){.fixed_grains = (size_t)field_total(sim, "fixed"),
                       .rigid_bonds = rigid,
                       .elastic_bonds = rubble_bond_count(sim) - rigid,
                       .mass = field_total(sim, "mass")};
}
