// Where the cells are now: run for every plan and every evaluation.
#include "gravity/floats.h"
#include "gravity/passes.h"

enum { PARTS = LEAF / LANES };
// Stands for zero, so that ratios of radii exist.
static const double SMALLEST_RADIUS = 1e-100;

INLINE double larger(double a, double b)
{
    return a > b ? a : b;
}

INLINE double lanes_largest(Lanes value)
{
    double largest = value[0];
    FOR_LANES (lane)
        largest = larger(largest, value[lane]);
    return largest;
}

INLINE void measure_leaf(int dim, const Job *job, Cell *leaf)
{
    const Tree *tree = job->tree;
    const uint32_t *members = tree->members[leaf->leaf];
    float(*grains)[LEAF] = tree_grains(tree, dim, leaf);
    Lanes offset[3][PARTS], moment[3] = {{0}}, mass = {0}, farthest = {0};
    UNROLLED
    for (int part = 0; part < PARTS; part++) {
        Lanes weight = lanes_widen(grains[dim] + part * LANES);
        mass += weight;
        FOR_AXES (axis, dim) {
            Lanes at = {0};
            FOR_LANES (lane)
                at[lane] = job->masses->position[axis][members[part * LANES + lane]];
            offset[axis][part] = at - job->masses->position[axis][members[0]];
            moment[axis] += weight * offset[axis][part];
        }
    }
    leaf->mass = lanes_sum(mass);
    double shift[3];
    FOR_AXES (axis, dim) {
        double first = job->masses->position[axis][members[0]] - tree->origin[axis];
        leaf->centre[axis] = first + lanes_sum(moment[axis]) / leaf->mass;
        shift[axis] = first - leaf->centre[axis];
    }
    UNROLLED
    for (int part = 0; part < PARTS; part++) {
        Lanes squared = {0};
        FOR_AXES (axis, dim) {
            offset[axis][part] += shift[axis];
            squared += offset[axis][part] * offset[axis][part];
        }
        farthest = lanes_max(farthest, squared);
    }
    leaf->radius = larger(sqrt(lanes_largest(farthest)), SMALLEST_RADIUS);
    double scale = 1 / leaf->radius;
    UNROLLED
    for (int part = 0; part < PARTS; part++)
        FOR_AXES (axis, dim)
            lanes_narrow(grains[axis] + part * LANES, offset[axis][part] * scale);
}

// The squared distance from `centre` to the cell's farthest grain: exact for a leaf, else a bound.
INLINE Lanes reach_squared(int dim, const Tree *tree, const Cell *cell, const double centre[3])
{
    double shift[3], distance = 0;
    FOR_AXES (axis, dim) {
        shift[axis] = cell->centre[axis] - centre[axis];
        distance += shift[axis] * shift[axis];
    }
    if (cell->child) {
        double reach = sqrt(distance) + cell->radius;
        return lanes_all(reach * reach);
    }
    Lanes farthest = {0};
    UNROLLED
    for (int part = 0; part < PARTS; part++) {
        Lanes squared = {0};
        FOR_AXES (axis, dim) {
            Lanes offset = lanes_widen(tree_grains(tree, dim, cell)[axis] + part * LANES);
            offset = offset * cell->radius + shift[axis];
            squared += offset * offset;
        }
        farthest = lanes_max(farthest, squared);
    }
    return farthest;
}

INLINE void measure_branch(int dim, const Tree *tree, Cell *cell)
{
    const Cell *halves = &tree->cells[cell->child];
    cell->mass = halves[0].mass + halves[1].mass;
    double share = halves[1].mass / cell->mass, centre[3];
    FOR_AXES (axis, dim) {
        centre[axis] =
            halves[0].centre[axis] + share * (halves[1].centre[axis] - halves[0].centre[axis]);
        cell->centre[axis] = centre[axis];
    }
    Lanes farthest = {0};
    for (int half = 0; half < 2; half++) {
        uint32_t child = halves[half].child;
        const Cell *parts = child ? &tree->cells[child] : &halves[half];
        for (int part = 0; part < (child ? 2 : 1); part++)
            farthest = lanes_max(farthest, reach_squared(dim, tree, &parts[part], centre));
    }
    cell->radius = larger(sqrt(lanes_largest(farthest)), SMALLEST_RADIUS);
}

INLINE uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Leaves first: they do not wait for each other.
INLINE void measure_in(int dim, const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    int64_t grains = 0, exponents = 0;
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++)
        if (!tree->cells[index].child)
            measure_leaf(dim, job, &tree->cells[index]);
    for (uint32_t index = group->cells.end; index-- > group->cells.begin;) {
        Cell *cell = &tree->cells[index];
        if (cell->child) {
            measure_branch(dim, tree, cell);
        } else if (cell->radius > SMALLEST_RADIUS) {
            int64_t count = tree->links[index].count;
            grains += count;
            exponents += count * ((int64_t)(bits_of(cell->radius) >> 52) - 1023);
        }
    }
    group->sums[0] = (double)grains;
    group->sums[1] = (double)exponents;
}

static void measure(const Job *job, Group *group)
{
    if (job->tree->dim == 2)
        measure_in(2, job, group);
    else
        measure_in(3, job, group);
}

// The radius, with its last digits replaced so that no two cells tie.
static double rank_of(const Cell *cell)
{
    uint64_t bits = (bits_of(cell->radius) & ~(uint64_t)UINT32_MAX) | cell->child;
    double rank = 0;
    memcpy(&rank, &bits, sizeof rank);
    return cell->child ? rank : -1;
}

static void grade(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++) {
        Cell *cell = &tree->cells[index];
        Links *links = &tree->links[index];
        // A few grains may be close by chance, and tell nothing of the field around them.
        bool telling = links->count > LEAF || index == 0;
        links->field = larger(index > 0 ? tree->links[links->parent].field : 0,
                              telling ? cell->mass / (cell->radius * cell->radius) : 0);
        // Large cells are few, so accuracy is cheapest there.
        double leaves = larger(links->count / (double)LEAF, 1);
        cell->strictness = sqrt(sqrt(leaves)) / links->field;
        cell->rank = rank_of(cell);
    }
}

const SurveyPasses ISA_NAME(fmm_survey) = {measure, grade};
