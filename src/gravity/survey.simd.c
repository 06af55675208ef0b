// Where the cells are now: run for every plan and every evaluation.
#include "gravity/floats.h"
#include "gravity/passes.h"

enum { PARTS = LEAF / LANES };
// Stands for zero, so that ratios of radii exist.
static const double SMALLEST_RADIUS = 1e-100;
// A cell with more of its mass near its edge than this errs as a larger one would.
static const double USUAL_GYRATION = 0.46;
// While no cell moves or swells by this share of its radius, no angle grows by 9%, and every far
// pair is still within the limit that accuracy.c sets for a kept plan.
static const double SLIGHT_MOVE = 0.04;

INLINE double larger(double a, double b)
{
    return a > b ? a : b;
}

INLINE double smaller(double a, double b)
{
    return a < b ? a : b;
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
    Lanes offset[3][PARTS], moment[3] = {{0}}, mass = {0}, farthest = {0}, inertia = {0};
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
        inertia += lanes_widen(grains[dim] + part * LANES) * squared;
    }
    leaf->radius = larger(sqrt(lanes_largest(farthest)), SMALLEST_RADIUS);
    double scale = 1 / leaf->radius;
    leaf->gyration = (float)(lanes_sum(inertia) * scale * scale / leaf->mass);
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
    double share = halves[1].mass / cell->mass, centre[3], inertia = 0;
    FOR_AXES (axis, dim) {
        double gap = halves[1].centre[axis] - halves[0].centre[axis];
        cell->centre[axis] = centre[axis] = halves[0].centre[axis] + share * gap;
        inertia += halves[0].mass * share * gap * gap;
    }
    Lanes farthest = {0};
    for (int half = 0; half < 2; half++) {
        inertia +=
            halves[half].mass * halves[half].gyration * halves[half].radius * halves[half].radius;
        uint32_t child = halves[half].child;
        const Cell *parts = child ? &tree->cells[child] : &halves[half];
        for (int part = 0; part < (child ? 2 : 1); part++)
            farthest = lanes_max(farthest, reach_squared(dim, tree, &parts[part], centre));
    }
    cell->radius = larger(sqrt(lanes_largest(farthest)), SMALLEST_RADIUS);
    cell->gyration = (float)(inertia / (cell->mass * cell->radius * cell->radius));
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

// Errors along a chain or across a sheet line up, and add to more than they do in a pile. Along a
// chain the field grows from each cell to its halves; in a sheet a small cell has as much field of
// its own as a large one. Such shapes have few neighbours, so strictness costs little.
static double thinness(const Tree *tree, uint32_t index, double own_field)
{
    const double longest_chain = 8, flatness = 11;
    double field = tree->links[index].field;
    uint32_t elder = index;
    for (int generation = 0; generation < 4 && elder > 0; generation++)
        elder = tree->links[elder].parent;
    double chain = smaller(field / tree->links[elder].field, longest_chain);
    return tree->dim == 2 ? chain : chain * (1 + flatness * smaller(own_field / field, 1));
}

static void grade(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    double unit_field = 1 / (tree->length_unit * tree->length_unit);
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++) {
        Cell *cell = &tree->cells[index];
        Links *links = &tree->links[index];
        double own_field = cell->mass / (cell->radius * cell->radius);
        // A few grains may be close by chance, and tell nothing of the field around them.
        bool telling = links->count > LEAF || index == 0;
        links->field =
            larger(index > 0 ? tree->links[links->parent].field : 0, telling ? own_field : 0);
        // Large cells are few, so accuracy is cheapest there.
        float rarity = sqrtf(sqrtf((float)larger(links->count / (double)LEAF, 1)));
        cell->strictness =
            rarity * (float)(thinness(tree, index, own_field) * unit_field / links->field);
        cell->size = sqrtf((float)larger(cell->gyration / USUAL_GYRATION, 1));
        cell->load = (float)cell->mass;
    }
}

static void remember(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++)
        memcpy(tree->links[index].planned, &tree->cells[index], sizeof tree->links->planned);
}

static void compare(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    bool still = true;
    for (uint32_t index = group->cells.begin; index < group->cells.end && still; index++) {
        const double *planned = tree->links[index].planned;
        const Cell *cell = &tree->cells[index];
        double room = SLIGHT_MOVE * planned[3] - fabs(cell->radius - planned[3]), squared = 0;
        FOR_AXES (axis, 3)
            squared += (cell->centre[axis] - planned[axis]) * (cell->centre[axis] - planned[axis]);
        still = room > 0 && squared < room * room;
    }
    group->failed = !still;
}

const SurveyPasses ISA_NAME(fmm_survey) = {measure, grade, remember, compare};
