// The bonds and the fixed grains of a cloud.
#include <stdlib.h>

#include "viewer/run/cloud.h"

// A bonded grain's drawn radius is at most this share of its own, if it touches its partner.
static const float SHRUNK = 0.56f;
// The end of a scale. A smaller strain is rounding, and would be coloured as if it were a load.
static const float LEAST_REACH[BOND_SHOWINGS] = {[BOND_STRAIN] = 1e-9f, [BOND_TENSION] = 1e-30f};

#define BOND_FACTS "first_row second_row type length intact strain tension"
enum { FIRST, SECOND, TYPE, LENGTH, INTACT, STRAIN, TENSION, FACTS };

typedef struct {
    size_t count;
    double *of[FACTS];
    uint32_t *index_of_row;
} BondTable;

bool cloud_read_fixed(Cloud *cloud, rubble_sim *sim, const Inventory *inventory)
{
    cloud->fixed_count = inventory->fixed_grains;
    return array_fit(&cloud->fixed, &cloud->fixed_capacity, cloud->count, sizeof(float)) &&
           !rubble_read_floats(sim, "fixed", cloud->origin, cloud->fixed, cloud->count);
}

static bool read_table(BondTable *table, const Cloud *cloud, rubble_sim *sim,
                       const Inventory *inventory)
{
    table->of[0] = calloc(table->count, FACTS * sizeof(double));
    table->index_of_row = calloc(cloud->count, sizeof *table->index_of_row);
    if (!table->of[0] || !table->index_of_row)
        return false;
    for (size_t index = 0; index < cloud->count; index++)
        table->index_of_row[cloud_row(cloud, index)] = (uint32_t)index;
    for (int fact = 0; fact < FACTS; fact++) {
        table->of[fact] = table->of[0] + (size_t)fact * table->count;
        if ((fact != TENSION || inventory->rigid_bonds) &&
            rubble_read_bonds(sim, word_at(BOND_FACTS, fact).text, table->of[fact], table->count))
            return false;
    }
    return true;
}

static Bond bond_in(const BondTable *table, size_t index)
{
    bool rigid = table->of[TYPE][index] == RIGID_BOND;
    return (Bond){.ends = {table->index_of_row[(size_t)table->of[FIRST][index]],
                           table->index_of_row[(size_t)table->of[SECOND][index]]},
                  .shows = rigid ? BOND_TENSION : BOND_STRAIN,
                  .value = (float)table->of[rigid ? TENSION : STRAIN][index]};
}

// Leaves part of each bond bare. Broken ones count too, so that no grain swells as it comes loose.
static bool shrink_grains(Cloud *cloud, const BondTable *table)
{
    float *cut = calloc(cloud->count, sizeof *cut);
    if (!cut)
        return false;
    for (size_t index = 0; index < table->count; index++) {
        const Bond bond = bond_in(table, index);
        float radii = cloud_grain(cloud, bond.ends[0])[GRAIN_RADIUS] +
                      cloud_grain(cloud, bond.ends[1])[GRAIN_RADIUS];
        float excess = 1 - SHRUNK * (float)table->of[LENGTH][index] / radii;
        for (int end = 0; end < 2; end++)
            cut[bond.ends[end]] = fmaxf(cut[bond.ends[end]], excess);
    }
    for (size_t index = 0; index < cloud->count; index++)
        cloud->grains[index * cloud->stride + GRAIN_RADIUS] *= 1 - cut[index];
    free(cut);
    return true;
}

static float find_reach(const Cloud *cloud, BondShowing showing)
{
    float sizes[CLOUD_SAMPLES], largest = LEAST_REACH[showing];
    size_t total = 0, count = 0, seen = 0;
    for (const Bond *bond = cloud->bonds; bond < cloud->bonds + cloud->bond_count; bond++)
        total += bond->shows == showing;
    size_t stride = total / CLOUD_SAMPLES + 1;
    for (const Bond *bond = cloud->bonds; bond < cloud->bonds + cloud->bond_count; bond++) {
        if (bond->shows != showing)
            continue;
        largest = fmaxf(largest, fabsf(bond->value));
        if (seen++ % stride == 0)
            sizes[count++] = fabsf(bond->value);
    }
    // While a wave has reached only a few bonds, those set the scale.
    return count ? fmaxf(quantile(sizes, count, COLOURED_SHARE),
                         fmaxf(largest / 10, LEAST_REACH[showing]))
                 : 0;
}

bool cloud_read_bonds(Cloud *cloud, rubble_sim *sim, const Inventory *inventory)
{
    BondTable table = {.count = rubble_bond_count(sim)};
    if (!table.count)
        return true;
    bool read = array_fit(&cloud->bonds, &cloud->bond_capacity, table.count, sizeof(Bond)) &&
                read_table(&table, cloud, sim, inventory) && shrink_grains(cloud, &table);
    for (size_t index = 0; read && index < table.count; index++)
        if (table.of[INTACT][index] != 0)
            cloud->bonds[cloud->bond_count++] = bond_in(&table, index);
    for (BondShowing showing = 0; showing < BOND_SHOWINGS; showing++)
        cloud->bond_reach[showing] = find_reach(cloud, showing);
    free(table.of[0]);
    free(table.index_of_row);
    return read;
}
