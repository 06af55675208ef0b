// The far field, as functions of a constant dimension and order.
//
// A cell's moments are those of its grains' offsets in radii. Its local expansion holds the
// derivatives of the sum of m / r, each of degree n times radius^(n - 1). So no power of a length
// is ever formed, and single precision serves at any scale.
#ifndef GRAVITY_FAR_H
#define GRAVITY_FAR_H

#include "gravity/passes.h"
#include "gravity/series.h"

// A row of moments holds the mass and then degrees 2 to order - 1, in whole quads.
#define MOMENT_ROW(dim, order) ((TERMS_BELOW(dim, order) - (dim) + 3) / 4 * 4)
#define LOCAL_ROW(dim, order) ((TERMS_BELOW(dim, (order) + 1) + 3) / 4 * 4)

// Offsets are capped at this many length units, where their squares still fit and pull nothing.
static const float FARTHEST = 1e18F;

INLINE void load_columns(const float *const rows[FLOATS], int first, Floats columns[4])
{
    FloatQuad quads[FLOATS];
    FOR_RANGE (lane, 0, FLOATS - 1)
        quads[lane] = float_quad_load(rows[lane] + first);
    floats_from_rows(quads, columns);
}

INLINE void load_rows(const float *table, int row, const uint32_t cells[FLOATS], Floats *columns)
{
    const float *rows[FLOATS];
    FOR_RANGE (lane, 0, FLOATS - 1)
        rows[lane] = table + (size_t)cells[lane] * (size_t)row;
    for (int first = 0; first < row; first += 4) {
        load_columns(rows, first, columns + first);
        keep_in_memory(columns);
    }
}

INLINE void store_rows(float *table, int row, const uint32_t cells[FLOATS], const Floats *columns)
{
    for (int first = 0; first < row; first += 4) {
        FloatQuad rows[FLOATS];
        floats_to_rows(columns + first, rows);
        FOR_RANGE (lane, 0, FLOATS - 1)
            float_quad_store(table + (size_t)cells[lane] * (size_t)row + first, rows[lane]);
    }
}

INLINE void store_sums(float *row, int length, const Floats *columns)
{
    for (int first = 0; first < length; first += 4)
        float_quad_store(row + first, floats_sums(columns + first));
}

// Each degree n comes times ratio^n.
INLINE void load_moments(int dim, int order, const Job *job, const uint32_t cells[FLOATS],
                         Floats ratio, Floats *moments)
{
    const int row = MOMENT_ROW(dim, order);
    const float *rows[FLOATS];
    Floats factors[HIGHEST_ORDER];
    FOR_RANGE (lane, 0, FLOATS - 1)
        rows[lane] = job->moments + (size_t)cells[lane] * (size_t)row;
    FOR_RANGE (n, 1, order - 1)
        factors[n] = n == 1 ? ratio : factors[n - 1] * ratio;
    FOR_RANGE (quad, 0, row / 4 - 1) {
        Floats columns[4];
        load_columns(rows, 4 * quad, columns);
        FOR_RANGE (k, 0, 3) {
            int term = 4 * quad + k + dim;
            if (term == dim)
                moments[0] = columns[k];
            FOR_RANGE (n, 2, order - 1)
                if (term >= TERMS_BELOW(dim, n) && term < TERMS_BELOW(dim, n + 1))
                    moments[term] = columns[k] * factors[n];
        }
        keep_in_memory(moments);
    }
}

// Each lane's offset from its parent and then its radius, in the parent's radii.
INLINE void place_in_parents(const Tree *tree, const uint32_t cells[FLOATS], Floats place[4])
{
    FloatQuad rows[FLOATS];
    for (int lane = 0; lane < FLOATS; lane++) {
        const Cell *parent = &tree->cells[tree->links[cells[lane]].parent];
        rows[lane] = cell_from(&tree->cells[cells[lane]], parent, 1 / parent->radius);
    }
    floats_from_rows(rows, place);
}

// ---- Upward ----

INLINE void gather_leaf(int dim, int order, const Job *job, uint32_t index)
{
    float(*grains)[LEAF] = tree_grains(job->tree, dim, &job->tree->cells[index]);
    Floats sum[MOST_TERMS], powers[MOST_TERMS];
    FOR_RANGE (k, 0, MOMENT_ROW(dim, order) + dim - 1)
        sum[k] = (Floats){0};
    for (int first = 0; first < LEAF; first += FLOATS) {
        Floats at[3];
        FOR_AXES (axis, dim)
            at[axis] = floats_load(grains[axis] + first);
        series_powers(dim, order - 1, at, floats_load(grains[dim] + first), powers);
        powers[dim] = powers[0];
        FOR_RANGE (k, dim, TERMS_BELOW(dim, order) - 1)
            sum[k] += powers[k];
    }
    store_sums(job->moments + (size_t)index * MOMENT_ROW(dim, order), MOMENT_ROW(dim, order),
               sum + dim);
}

INLINE void gather_branches(int dim, int order, const Job *job, const uint32_t cells[FLOATS])
{
    Floats sum[MOST_TERMS], moments[MOST_TERMS], powers[MOST_TERMS], place[4];
    FOR_RANGE (k, 0, MOMENT_ROW(dim, order) + dim - 1)
        sum[k] = (Floats){0};
    NOT_UNROLLED
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t children[FLOATS];
        for (int lane = 0; lane < FLOATS; lane++)
            children[lane] = job->tree->cells[cells[lane]].child + half;
        place_in_parents(job->tree, children, place);
        load_moments(dim, order, job, children, place[3], moments);
        series_powers(dim, order - 1, place, floats_all(1), powers);
        series_shift(dim, order - 1, moments, powers, sum);
    }
    sum[dim] = sum[0];
    store_rows(job->moments, MOMENT_ROW(dim, order), cells, sum + dim);
}

INLINE void far_gather(int dim, int order, const Job *job, const Group *group)
{
    const Cell *cells = job->tree->cells;
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++)
        if (!cells[index].child)
            gather_leaf(dim, order, job, index);
    // A batch ends before a cell whose children may be in it. Spare lanes repeat the last cell.
    for (uint32_t next = group->cells.end; next > group->cells.begin;) {
        uint32_t batch[FLOATS], count = 0;
        for (; next > group->cells.begin && count < FLOATS; next--) {
            uint32_t child = cells[next - 1].child;
            if (child && count > 0 && child <= batch[0])
                break;
            batch[count] = next - 1;
            count += child != 0;
        }
        if (count == 0)
            break;
        for (; count < FLOATS; count++)
            batch[count] = batch[count - 1];
        gather_branches(dim, order, job, batch);
    }
}

// ---- Across ----

// A target and a source in each lane. Idle lanes have an inverse distance of zero.
typedef struct {
    Floats direction[3], inverse, source_ratio, target_ratio;
    const uint32_t *sources;
    uint32_t target;
    bool last; // of the target's list
} Meeting;

// Meetings are arranged this many ahead, so that their roots and cache misses overlap.
enum { AGENDA = 16 };

INLINE void arrange(int dim, const Job *job, double scale, uint32_t count, Meeting *meeting)
{
    const Cell *cells = job->tree->cells, *target = &cells[meeting->target];
    FloatQuad rows[FLOATS];
    Floats place[4], squared = {0}, cap = floats_all(FARTHEST);
    FOR_RANGE (lane, 0, FLOATS - 1) {
        size_t source = meeting->sources[lane];
        rows[lane] = cell_from(&cells[source], target, scale);
    }
    floats_from_rows(rows, place);
    FOR_AXES (axis, dim) {
        place[axis] = floats_max(-cap, floats_min(place[axis], cap));
        squared += place[axis] * place[axis];
    }
    Floats inverse = floats_keep(floats_ramp() < (float)count, 1 / floats_sqrt(squared));
    meeting->inverse = inverse;
    meeting->source_ratio = floats_min(place[3], cap) * -inverse;
    meeting->target_ratio = floats_min(floats_all((float)(target->radius * scale)), cap) * inverse;
    FOR_AXES (axis, dim)
        meeting->direction[axis] = place[axis] * -inverse;
}

// Adds the sources' fields to `local`.
INLINE void meet(int dim, int order, const Job *job, const Meeting *meeting, Floats *local)
{
    Floats moments[MOST_TERMS];
    Field field;
    load_moments(dim, order, job, meeting->sources, meeting->source_ratio, moments);
    series_derivatives(dim, order, meeting->direction, field.terms);
    series_complete(dim, order, &field);
    keep_in_memory(&field);
    Floats factor = meeting->inverse;
    FOR_RANGE (n, 0, order) {
        Floats terms[2 * HIGHEST_ORDER + 1];
        series_contract(dim, n, order - (n > 0 ? n : 1), true, &field, moments, terms);
        FOR_TERMS (k, dim, n)
            local[TERMS_BELOW(dim, n) + k] += factor * terms[k];
        factor *= n == 0 ? meeting->inverse : meeting->target_ratio;
    }
}

// The sum of m m / r between a cell's grains and its far list.
INLINE double far_binding(int dim, int order, const float *moments, const float *local,
                          double radius)
{
    FloatQuad sums = {0};
    FOR_RANGE (quad, 0, MOMENT_ROW(dim, order) / 4 - 1) {
        FloatQuad products =
            float_quad_load(moments + 4 * quad) * float_quad_load(local + dim + 4 * quad);
        products[0] = quad == 0 ? 0 : products[0];
        sums += products;
    }
    return (double)moments[0] * local[0] + radius * ((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

INLINE void far_translate(int dim, int order, const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    double binding = 0, scale = 1 / tree->length_unit;
    Floats local[MOST_TERMS];
    FOR_RANGE (k, 0, LOCAL_ROW(dim, order) - 1)
        local[k] = (Floats){0};
    for (uint32_t target = group->cells.begin, done = 0; target < group->cells.end;) {
        Meeting agenda[AGENDA];
        size_t count = 0;
        for (; count < AGENDA && target < group->cells.end; count++) {
            Span far = tree->links[target].far;
            uint32_t left = far.end - far.begin - done;
            Meeting *meeting = &agenda[count];
            meeting->sources = group->far.items + far.begin + done;
            meeting->target = target;
            meeting->last = left <= FLOATS;
            arrange(dim, job, scale, left, meeting);
            target += meeting->last;
            done = (done + FLOATS) * !meeting->last;
        }
        for (size_t k = 0; k < count; k++) {
            meet(dim, order, job, &agenda[k], local);
            if (!agenda[k].last)
                continue;
            size_t index = agenda[k].target;
            float *row = job->locals + index * LOCAL_ROW(dim, order);
            store_sums(row, LOCAL_ROW(dim, order), local);
            FOR_RANGE (term, 0, TERMS_BELOW(dim, order + 1) - 1)
                local[term] = (Floats){0};
        }
    }
    for (size_t index = group->cells.begin; index < group->cells.end; index++)
        binding += far_binding(dim, order, job->moments + index * MOMENT_ROW(dim, order),
                               job->locals + index * LOCAL_ROW(dim, order),
                               tree->cells[index].radius * scale);
    // Each pair is in two lists.
    group->sums[1] = binding / 2;
}

// ---- Downward ----

INLINE void inherit(int dim, int order, const Job *job, const uint32_t cells[FLOATS])
{
    Field above;
    Floats own[MOST_TERMS], powers[MOST_TERMS], place[4];
    uint32_t parents[FLOATS];
    for (int lane = 0; lane < FLOATS; lane++)
        parents[lane] = job->tree->links[cells[lane]].parent;
    place_in_parents(job->tree, cells, place);
    load_rows(job->locals, LOCAL_ROW(dim, order), parents, above.terms);
    series_complete(dim, order, &above);
    load_rows(job->locals, LOCAL_ROW(dim, order), cells, own);
    series_powers(dim, order - 1, place, floats_all(1), powers);
    Floats factor = floats_all(1);
    FOR_RANGE (n, 1, order) {
        Floats terms[2 * HIGHEST_ORDER + 1];
        series_contract(dim, n, order - n, false, &above, powers, terms);
        FOR_TERMS (k, dim, n)
            own[TERMS_BELOW(dim, n) + k] += factor * terms[k];
        factor *= place[3];
    }
    store_rows(job->locals, LOCAL_ROW(dim, order), cells, own);
}

INLINE void write_leaf(int dim, const Job *job, uint32_t index, float far[3][LEAF])
{
    const Tree *tree = job->tree;
    uint32_t leaf = tree->cells[index].leaf, slot = leaf, count = tree->links[index].count;
    Lanes sum[3][LEAF / LANES];
    FOR_AXES (axis, dim)
        FOR_RANGE (part, 0, LEAF / LANES - 1)
            sum[axis][part] = lanes_widen(far[axis] + part * LANES);
    do {
        FOR_AXES (axis, dim)
            FOR_RANGE (part, 0, LEAF / LANES - 1)
                sum[axis][part] += lanes_load(tree_pulls(tree, dim, slot)[axis] + part * LANES);
        slot = tree->next_slot.items[slot];
    } while (slot);

    double field[3][LEAF], *out[3];
    FOR_AXES (axis, dim) {
        out[axis] = job->attraction->acceleration[axis];
        FOR_RANGE (part, 0, LEAF / LANES - 1)
            lanes_store(field[axis] + part * LANES, sum[axis][part] * job->field_unit);
    }
    for (uint32_t k = 0; k < count; k++)
        FOR_AXES (axis, dim)
            out[axis][tree->members[leaf][k]] = field[axis][k];
}

INLINE void spread_leaf(int dim, int order, const Job *job, uint32_t index)
{
    float(*grains)[LEAF] = tree_grains(job->tree, dim, &job->tree->cells[index]);
    const float *row = job->locals + (size_t)index * LOCAL_ROW(dim, order);
    float far[3][LEAF];
    Field local;
    FOR_RANGE (k, 1, TERMS_BELOW(dim, order + 1) - 1)
        local.terms[k] = floats_all(row[k]);
    series_complete(dim, order, &local);
    keep_in_memory(&local);
    for (int first = 0; first < LEAF; first += FLOATS) {
        Floats at[3], powers[MOST_TERMS], field[3];
        FOR_AXES (axis, dim)
            at[axis] = floats_load(grains[axis] + first);
        series_powers(dim, order - 1, at, floats_all(1), powers);
        series_contract(dim, 1, order - 1, false, &local, powers, field);
        FOR_AXES (axis, dim)
            memcpy(far[axis] + first, &field[axis], sizeof(Floats));
    }
    write_leaf(dim, job, index, far);
}

INLINE void far_spread(int dim, int order, const Job *job, const Group *group)
{
    const Tree *tree = job->tree;
    // A batch ends before a cell whose parent is in it. Spare lanes repeat the last cell.
    for (uint32_t next = group->cells.begin ? group->cells.begin : 1; next < group->cells.end;) {
        uint32_t batch[FLOATS], first = next;
        for (int lane = 0; lane < FLOATS; lane++) {
            next += next < group->cells.end && tree->links[next].parent < first;
            batch[lane] = next - 1;
        }
        inherit(dim, order, job, batch);
    }
    for (uint32_t index = group->cells.begin; index < group->cells.end; index++)
        if (!tree->cells[index].child)
            spread_leaf(dim, order, job, index);
}

#define DEFINE_FAR_PASSES(dim, order)                           \
    static void gather_##order(const Job *job, Group *group)    \
    {                                                           \
        far_gather(dim, order, job, group);                     \
    }                                                           \
    static void translate_##order(const Job *job, Group *group) \
    {                                                           \
        far_translate(dim, order, job, group);                  \
    }                                                           \
    static void spread_##order(const Job *job, Group *group)    \
    {                                                           \
        far_spread(dim, order, job, group);                     \
    }

#define FAR_PASSES(dim, order)                                                     \
    {                                                                              \
        dim, order, MOMENT_ROW(dim, order), LOCAL_ROW(dim, order), gather_##order, \
            translate_##order, spread_##order                                      \
    }

#endif
