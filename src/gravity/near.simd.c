// The near field: neighbouring leaves, grain by grain, each pair once.
#include "gravity/floats.h"
#include "gravity/newton.h"
#include "gravity/passes.h"

// Source leaves are summed this many at a time, and kept only if single precision sufficed.
enum { BATCH = 24 };
// In length units: 1 / r^3 must stay within single precision.
static const double SHORTEST = 1e-8, LONGEST = 1e10;

typedef struct {
    const Cell *cell;
    uint32_t count;
    double (*pull)[LEAF];
} Leaf;

// A target leaf's grains, from its centre in length units, and what they have gathered so far.
typedef struct {
    float at[3][LEAF], mass[LEAF];
    Floats pull[3][LEAF];
    Floats binding, closest;
} Target;

typedef struct {
    _Alignas(Floats) float pull[3][LEAF];
} Reaction;

// newton().pull in single precision.
INLINE Floats newton_pull(Floats squared)
{
    return 1 / (squared * floats_sqrt(squared));
}

// One vector of sources against the first `count` targets. Within a leaf, `place` holds each
// source's place, and only earlier targets count.
INLINE void attract_vector(int dim, Target *target, uint32_t count, const Floats at[3], Floats mass,
                           const Floats *place, Floats reaction[3])
{
    Floats binding = {0}, closest = target->closest;
    for (size_t i = 0; i < count; i++) {
        Floats offset[3];
        FOR_AXES (axis, dim)
            offset[axis] = at[axis] - target->at[axis][i];
        Floats squared = offset[0] * offset[0];
        FOR_AXES (axis, dim - 1)
            squared += offset[axis + 1] * offset[axis + 1];
        FloatMask counts = place ? *place > (float)i : (FloatMask){0};
        closest = floats_min(closest, place ? floats_select(counts, squared, closest) : squared);
        Floats pull = newton_pull(squared);
        pull = place ? floats_keep(counts, pull) : pull;
        Floats forth = pull * mass, back = pull * target->mass[i];
        binding += back * squared;
        FOR_AXES (axis, dim) {
            target->pull[axis][i] += forth * offset[axis];
            reaction[axis] -= back * offset[axis];
        }
    }
    target->binding += binding * mass;
    target->closest = closest;
}

INLINE void attract_leaf(int dim, const Tree *tree, Target *target, Leaf own, Leaf source,
                         bool itself, Reaction *out)
{
    float(*grains)[LEAF] = tree_grains(tree, dim, source.cell);
    double scale = 1 / tree->length_unit;
    float radius = (float)(source.cell->radius * scale), shift[3];
    FOR_AXES (axis, dim)
        shift[axis] = (float)((source.cell->centre[axis] - own.cell->centre[axis]) * scale);
    for (uint32_t first = 0; first < LEAF; first += FLOATS) {
        Floats at[3], reaction[3] = {{0}}, mass = floats_load(grains[dim] + first);
        FOR_AXES (axis, dim)
            at[axis] = floats_load(grains[axis] + first) * radius + shift[axis];
        if (itself) {
            Floats place = floats_keep(mass > 0, floats_ramp() + (float)first);
            uint32_t last = first + FLOATS < own.count ? first + FLOATS : own.count;
            attract_vector(dim, target, last - 1, at, mass, &place, reaction);
        } else if (first < source.count) {
            attract_vector(dim, target, own.count, at, mass, NULL, reaction);
        }
        FOR_AXES (axis, dim)
            memcpy(out->pull[axis] + first, &reaction[axis], sizeof(Floats));
    }
}

INLINE void add_row(double sum[LEAF], const float row[LEAF])
{
    UNROLLED
    for (int k = 0; k < LEAF; k += LANES)
        lanes_store(sum + k, lanes_load(sum + k) + lanes_widen(row + k));
}

// Adds to the slots and to `binding`, or changes nothing and returns false.
INLINE bool attract_singly(int dim, const Job *job, Leaf own, const Leaf *sources, size_t count,
                           double *binding)
{
    const Tree *tree = job->tree;
    double widest = 0;
    for (size_t k = 0; k < count; k++)
        widest = sources[k].cell->radius > widest ? sources[k].cell->radius : widest;
    double span = (own.cell->radius + widest) / tree->length_unit;
    if (span > LONGEST)
        return false;

    Target target;
    Reaction reactions[BATCH], action;
    float(*grains)[LEAF] = tree_grains(tree, dim, own.cell);
    float radius = (float)(own.cell->radius / tree->length_unit);
    memcpy(target.mass, grains[dim], sizeof target.mass);
    FOR_AXES (axis, dim)
        _Pragma("GCC unroll 16") for (int i = 0; i < LEAF; i++)
        {
            target.at[axis][i] = grains[axis][i] * radius;
            target.pull[axis][i] = (Floats){0};
        }
    target.binding = (Floats){0};
    target.closest = floats_all(INFINITY);
    for (size_t k = 0; k < count; k++)
        attract_leaf(dim, tree, &target, own, sources[k], sources[k].cell == own.cell,
                     &reactions[k]);

    double closest = span * job->closest + SHORTEST;
    if (floats_any(target.closest < (float)(closest * closest)))
        return false;
    FOR_AXES (axis, dim) {
        for (int i = 0; i < LEAF; i += 4)
            quad_store(action.pull[axis] + i, floats_sums(target.pull[axis] + i));
        add_row(own.pull[axis], action.pull[axis]);
    }
    for (size_t k = 0; k < count; k++)
        FOR_AXES (axis, dim)
            add_row(sources[k].pull[axis], reactions[k].pull[axis]);
    for (int lane = 0; lane < FLOATS; lane++)
        *binding += target.binding[lane];
    return true;
}

// The same sum in double precision, from the grains' own positions. Returns the binding.
static double attract_doubly(const Job *job, Leaf own, Leaf source)
{
    const Tree *tree = job->tree;
    int dim = tree->dim == 2 ? 2 : 3;
    const uint32_t *targets = tree->members[own.cell->leaf];
    const uint32_t *sources = tree->members[source.cell->leaf];
    const float *own_mass = tree_grains(tree, dim, own.cell)[dim];
    double scale = 1 / tree->length_unit;
    Lanes binding = {0};
    for (uint32_t first = 0; first < source.count; first += LANES) {
        Lanes at[3] = {{0}}, place = {0};
        Lanes mass = lanes_widen(tree_grains(tree, dim, source.cell)[dim] + first);
        FOR_LANES (lane) {
            place[lane] = source.cell == own.cell ? first + lane : LEAF;
            FOR_AXES (axis, dim)
                at[axis][lane] = job->masses->position[axis][sources[first + lane]];
        }
        for (uint32_t i = 0; i < own.count; i++) {
            Lanes offset[3], squared = {0};
            FOR_AXES (axis, dim) {
                offset[axis] = (at[axis] - job->masses->position[axis][targets[i]]) * scale;
                squared += offset[axis] * offset[axis];
            }
            Newton law = newton(squared);
            LaneMask counts = (place > (double)i) & (mass > 0);
            binding += lanes_keep(counts, law.binding) * mass * (double)own_mass[i];
            FOR_AXES (axis, dim) {
                Lanes field = lanes_keep(counts, law.pull) * offset[axis];
                double *reaction = source.pull[axis] + first;
                lanes_store(reaction, lanes_load(reaction) - field * (double)own_mass[i]);
                own.pull[axis][i] += lanes_sum(field * mass);
            }
        }
    }
    return lanes_sum(binding);
}

INLINE Leaf leaf_at(int dim, const Tree *tree, uint32_t cell, uint32_t slot)
{
    return (Leaf){&tree->cells[cell], tree->links[cell].count, tree_pulls(tree, dim, slot)};
}

INLINE double attract_list(int dim, const Job *job, const Group *group, uint32_t index)
{
    const Tree *tree = job->tree;
    Span near = tree->links[index].near;
    Leaf own = leaf_at(dim, tree, index, tree->cells[index].leaf), batch[BATCH];
    double binding = 0;
    batch[0] = own;
    for (size_t count = 1; count > 0 || near.begin < near.end; count = 0) {
        for (; count < BATCH && near.begin < near.end; near.begin++)
            batch[count++] =
                leaf_at(dim, tree, group->near.items[near.begin], group->slots.items[near.begin]);
        if (!attract_singly(dim, job, own, batch, count, &binding))
            for (size_t k = 0; k < count; k++)
                binding += attract_doubly(job, own, batch[k]);
    }
    return binding;
}

static void clear_slots(const Tree *tree, Span slots)
{
    memset(tree_pulls(tree, tree->dim, slots.begin), 0,
           (slots.end - slots.begin) * sizeof *tree->pulls * (size_t)tree->dim);
}

static void attract(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    double binding = 0;
    clear_slots(tree, group->leaves);
    clear_slots(tree, group->ghosts);
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++)
        if (!tree->cells[index].child)
            binding += tree->dim == 2 ? attract_list(2, job, group, index)
                                      : attract_list(3, job, group, index);
    group->sums[0] = binding;
}

const NearPasses ISA_NAME(fmm_near) = {attract};
