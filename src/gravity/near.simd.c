// The near field: neighbouring leaves, grain by grain, each pair once.
#include "gravity/kernel.h"
#include "gravity/newton.h"
#include "gravity/passes.h"

// Source leaves are summed BATCH at a time, and kept only if single precision sufficed.
enum { BATCH = 24, ROWS = 4, PARTS = LEAF / FLOATS };
// In length units: r^6 must stay within single precision.
static const double SHORTEST = 1e-5, LONGEST = 1e5;

typedef struct {
    const Cell *cell;
    uint32_t count; // sources are taken whole, with their massless padding
    double (*pull)[LEAF];
} Leaf;

// A target leaf's grains, from its centre in length units, and what they have gathered so far.
typedef struct {
    Floats pull[3][LEAF];
    Floats virial;  // the sum of position . force, which for 1 / r is the energy
    Floats closest; // squared
    float at[3][LEAF], mass[LEAF];
    double scale;
} Target;

typedef struct {
    _Alignas(Floats) float pull[3][LEAF];
} Reaction;

// newton().pull between ROWS targets and a vector of sources, as the processor's estimate of
// 1 / sqrt(r^6), refined unless `rough`. The rows advance together, to hide each other's latency.
INLINE UNCHECKED void find_pulls(bool rough, const Floats squared[ROWS], Floats pulls[ROWS])
{
    Floats sixth[ROWS], guess[ROWS];
    FOR_RANGE (row, 0, ROWS - 1)
        sixth[row] = floats_now(squared[row] * squared[row]);
    FOR_RANGE (row, 0, ROWS - 1)
        sixth[row] = floats_now(sixth[row] * squared[row]);
    FOR_RANGE (row, 0, ROWS - 1)
        guess[row] = floats_now(floats_rough_inverse_sqrt(sixth[row]));
    FOR_RANGE (row, 0, rough ? -1 : ROWS - 1)
        sixth[row] = floats_now(sixth[row] * guess[row]);
    FOR_RANGE (row, 0, ROWS - 1)
        pulls[row] = rough ? guess[row] : guess[row] * (3 - sixth[row] * guess[row]);
}

// What find_pulls() leaves out of its Newton step.
INLINE double pull_scale(bool rough)
{
    return rough ? 1 : 0.5;
}

// Within a leaf, `place` holds each source's place, and only later ones count.
KERNEL void find_column(int dim, bool rough, Target *target, uint32_t count, const Floats at[3],
                        const Floats *place, Floats pulls[LEAF])
{
    Floats closest = target->closest;
    NOT_UNROLLED
    for (size_t first = 0; first < count; first += ROWS) {
        Floats squared[ROWS];
        FOR_AXES (axis, dim)
            FOR_RANGE (row, 0, ROWS - 1) {
                Floats offset = at[axis] - target->at[axis][first + row];
                squared[row] = floats_now(axis ? squared[row] + offset * offset : offset * offset);
            }
        FloatMask later[ROWS];
        FOR_RANGE (row, 0, place ? ROWS - 1 : -1) {
            later[row] = *place - (float)(int)first > (float)row;
            squared[row] = floats_select(later[row], squared[row], floats_all(INFINITY));
        }
        FOR_RANGE (row, 0, ROWS - 1)
            closest = floats_min_positive(closest, squared[row]);
        find_pulls(rough, squared, pulls + first);
        FOR_RANGE (row, 0, place ? ROWS - 1 : -1)
            pulls[first + row] = floats_keep(later[row], pulls[first + row]);
    }
    target->closest = closest;
}

// For two vectors of sources.
KERNEL void apply_pulls(int dim, Target *target, uint32_t count, Floats at[2][3],
                        const Floats mass[2], Floats pulls[2][LEAF], Floats reaction[2][3])
{
    NOT_UNROLLED
    for (size_t i = 0; i < count; i++) {
        Floats forth[2], back[2];
        FOR_RANGE (part, 0, 1) {
            forth[part] = floats_now(pulls[part][i] * mass[part]);
            back[part] = floats_now(pulls[part][i] * target->mass[i]);
        }
        FOR_AXES (axis, dim) {
            Floats sum = target->pull[axis][i], here = floats_all(target->at[axis][i]);
            FOR_RANGE (part, 0, 1) {
                Floats offset = here - at[part][axis];
                reaction[part][axis] += back[part] * offset;
                sum -= forth[part] * offset;
            }
            target->pull[axis][i] = sum;
        }
    }
}

// Pulls are found and applied in separate loops, since one long chain would stall the processor.
INLINE void attract_leaf(int dim, bool rough, const Tree *tree, Target *target, Leaf own,
                         const Cell *source, bool itself, Reaction *out)
{
    float(*grains)[LEAF] = tree_grains(tree, dim, source);
    FloatQuad shift = cell_from(source, own.cell, target->scale);
    for (int start = 0; start < LEAF; start += 2 * FLOATS) {
        Floats at[2][3], mass[2], pulls[2][LEAF], reaction[2][3] = {{{0}}};
        FOR_RANGE (part, 0, 1) {
            int first = start + part * FLOATS;
            mass[part] = floats_load(grains[dim] + first);
            Floats place = floats_keep(mass[part] > 0, floats_ramp() + (float)first);
            FOR_AXES (axis, dim)
                at[part][axis] = floats_load(grains[axis] + first) * shift[3] + shift[axis];
            find_column(dim, rough, target, own.count, at[part], itself ? &place : NULL,
                        pulls[part]);
        }
        apply_pulls(dim, target, own.count, at, mass, pulls, reaction);
        FOR_RANGE (part, 0, 1) {
            Floats virial = {0};
            FOR_AXES (axis, dim) {
                virial += at[part][axis] * reaction[part][axis];
                memcpy(out->pull[axis] + start + part * FLOATS, &reaction[part][axis],
                       sizeof(Floats));
            }
            target->virial += mass[part] * virial;
        }
    }
}

INLINE void add_row(double sum[LEAF], double scale, const float row[LEAF])
{
    UNROLLED
    for (int k = 0; k < LEAF; k += LANES)
        lanes_store(sum + k, lanes_load(sum + k) + scale * lanes_widen(row + k));
}

INLINE void aim(int dim, const Tree *tree, const Cell *leaf, Target *target)
{
    float(*grains)[LEAF] = tree_grains(tree, dim, leaf);
    target->scale = 1 / tree->length_unit;
    target->virial = (Floats){0};
    target->closest = floats_all(INFINITY);
    float radius = (float)(leaf->radius * target->scale);
    memcpy(target->mass, grains[dim], sizeof target->mass);
    FOR_AXES (axis, dim)
        FOR_RANGE (part, 0, PARTS - 1) {
            Floats at = floats_load(grains[axis] + part * FLOATS) * radius;
            memcpy(target->at[axis] + part * FLOATS, &at, sizeof at);
            FOR_RANGE (lane, 0, FLOATS - 1)
                target->pull[axis][part * FLOATS + lane] = (Floats){0};
        }
}

// Returns the binding.
INLINE double commit_target(int dim, double scale, const Target *target, Leaf own)
{
    FloatQuad virial = {0};
    FOR_AXES (axis, dim) {
        float action[LEAF];
        FOR_RANGE (quad, 0, LEAF / 4 - 1) {
            FloatQuad pull = floats_sums(target->pull[axis] + 4 * quad);
            virial += pull * float_quad_load(target->at[axis] + 4 * quad) *
                      float_quad_load(target->mass + 4 * quad);
            float_quad_store(action + 4 * quad, pull);
        }
        add_row(own.pull[axis], scale, action);
    }
    float sum = 0;
    FOR_RANGE (lane, 0, FLOATS - 1)
        sum += target->virial[lane];
    return -scale * (sum + (virial[0] + virial[1]) + (virial[2] + virial[3]));
}

// Adds to the slots and to `binding`, or changes nothing and returns false.
INLINE bool attract_singly(int dim, bool rough, const Job *job, Leaf own, const Leaf *sources,
                           size_t count, double *binding)
{
    const Tree *tree = job->tree;
    Target target;
    Reaction reactions[BATCH];
    aim(dim, tree, own.cell, &target);
    double widest = 0;
    for (size_t k = 0; k < count; k++)
        widest = sources[k].cell->radius > widest ? sources[k].cell->radius : widest;
    double span = (own.cell->radius + widest) * target.scale;
    if (!(span < LONGEST) || job->closest >= 1)
        return false;

    for (size_t k = 0; k < count; k++) {
        if (sources[k].cell == own.cell)
            attract_leaf(dim, rough, tree, &target, own, own.cell, true, &reactions[k]);
        else
            attract_leaf(dim, rough, tree, &target, own, sources[k].cell, false, &reactions[k]);
    }

    double closest = span * job->closest + SHORTEST;
    FloatMask finite = (target.virial < INFINITY) & (target.virial > -INFINITY);
    if (floats_bits(~finite | (target.closest < (float)(closest * closest))))
        return false;
    *binding += commit_target(dim, pull_scale(rough), &target, own);
    for (size_t k = 0; k < count; k++)
        FOR_AXES (axis, dim)
            add_row(sources[k].pull[axis], pull_scale(rough), reactions[k].pull[axis]);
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
    return (Leaf){&tree->cells[cell], LEAF, tree_pulls(tree, dim, slot)};
}

INLINE double attract_list(int dim, const Job *job, const Group *group, uint32_t index)
{
    const Tree *tree = job->tree;
    Span near = tree->links[index].near;
    Leaf own = leaf_at(dim, tree, index, tree->cells[index].leaf), batch[BATCH];
    double binding = 0;
    own.count = tree->links[index].count;
    batch[0] = own;
    for (size_t count = 1; count > 0 || near.begin < near.end; count = 0) {
        for (; count < BATCH && near.begin < near.end; near.begin++)
            batch[count++] =
                leaf_at(dim, tree, group->near.items[near.begin], group->slots.items[near.begin]);
        bool done = job->rough ? attract_singly(dim, true, job, own, batch, count, &binding)
                               : attract_singly(dim, false, job, own, batch, count, &binding);
        if (!done)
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
