#include "gravity/probe.h"

#include <math.h>

enum { PROBES = 9 };
// Probes take cells inside an angle as points. That errs by about angle^3 of the field, so the
// angle narrows until the answer stands clear of its error.
static const double FIRST_ANGLE = 0.6, LAST_ANGLE = 0.03;

typedef struct {
    double at[3], angle;
    const float *own_mass;
    double acceleration[3];
} Probe;

static double length_squared(const double vector[3])
{
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

static void add_pull(Probe *probe, const double offset[3], double mass)
{
    double squared = length_squared(offset), pull = mass / (squared * sqrt(squared));
    for (int axis = 0; axis < 3 && squared > 0; axis++)
        probe->acceleration[axis] += pull * offset[axis];
}

static void feel(const Tree *tree, uint32_t index, Probe *probe)
{
    const Cell *cell = &tree->cells[index];
    double offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = cell->centre[axis] - probe->at[axis];
    if (cell->radius * cell->radius < probe->angle * probe->angle * length_squared(offset)) {
        add_pull(probe, offset, cell->mass);
    } else if (cell->child) {
        feel(tree, cell->child, probe);
        feel(tree, cell->child + 1, probe);
    } else {
        float(*grains)[LEAF] = tree_grains(tree, tree->dim, cell);
        for (uint32_t k = 0; k < tree->links[index].count; k++) {
            double to_grain[3] = {offset[0] + cell->radius * grains[0][k],
                                  offset[1] + cell->radius * grains[1][k],
                                  tree->dim == 3 ? offset[2] + cell->radius * grains[2][k] : 0};
            if (&grains[tree->dim][k] != probe->own_mass)
                add_pull(probe, to_grain, grains[tree->dim][k]);
        }
    }
}

static double share_at(const Tree *tree, uint32_t index, uint32_t place)
{
    const Cell *leaf = &tree->cells[index];
    float(*grains)[LEAF] = tree_grains(tree, tree->dim, leaf);
    Probe start = {.angle = FIRST_ANGLE, .own_mass = &grains[tree->dim][place]};
    for (int axis = 0; axis < tree->dim; axis++)
        start.at[axis] = leaf->centre[axis] + leaf->radius * grains[axis][place];
    for (;; start.angle /= 2) {
        Probe probe = start;
        feel(tree, 0, &probe);
        double share = sqrt(length_squared(probe.acceleration)) / tree->links[index].field;
        if (!(share < start.angle * start.angle * start.angle) || start.angle < LAST_ANGLE)
            return share < 1 ? share : 1;
    }
}

// A leaf's part in the mean squared field.
static double weight_of(const Tree *tree, size_t index)
{
    double field = tree->links[index].field / tree->links[0].field;
    return tree->cells[index].child ? 0 : tree->links[index].count * field * field;
}

double probe_field_share(const Tree *tree)
{
    double total = 0, passed = 0, shares[PROBES] = {0};
    for (size_t index = 0; index < tree->cell_count; index++)
        total += weight_of(tree, index);
    uint32_t taken = 0;
    for (uint32_t index = 0; index < tree->cell_count; index++) {
        passed += weight_of(tree, index);
        for (; taken < PROBES && passed * PROBES > total * (taken + 0.5); taken++) {
            double share = share_at(tree, index, taken * 7 % tree->links[index].count);
            uint32_t k = taken;
            for (; k > 0 && shares[k - 1] > share; k--)
                shares[k] = shares[k - 1];
            shares[k] = share;
        }
    }
    return shares[PROBES / 2];
}
