// Walks the tree against itself. Each target cell sorts the sources that its parent left undecided.
// Every test gives the same bits with target and source swapped, so the lists mirror each other:
// no pair is lost or counted twice, and momentum is conserved.
#include "base/lanes.h"
#include "base/memory.h"
#include "gravity/passes.h"

// Expansions between cells closer than this many length units would overflow single precision.
static const double NEAREST = 1e-10;
// Lists are read and written in whole vectors, this far past their ends at most.
enum { OVERRUN = 8 };

// Two neighbouring doubles of each lane's cell.
INLINE void gather_two(const Cell *const cells[LANES], size_t offset, Lanes *first, Lanes *second)
{
    const double *at[LANES];
    FOR_LANES (lane)
        at[lane] = (const double *)((const char *)cells[lane] + offset);
#ifdef SIMD_AVX2
    Lanes even = _mm256_loadu2_m128d(at[2], at[0]), odd = _mm256_loadu2_m128d(at[3], at[1]);
    *first = _mm256_unpacklo_pd(even, odd);
    *second = _mm256_unpackhi_pd(even, odd);
#else
    *first = (Lanes){at[0][0], at[1][0]};
    *second = (Lanes){at[0][1], at[1][1]};
#endif
}

typedef struct {
    LaneMask apart;
    Lanes error_squared; // at the target, in the square of its field
} Verdict;

// A series cut at order p errs by about (mass / distance^2) (size / distance)^p.
INLINE Verdict judge(int order, const Job *job, const Cell *target,
                     const Cell *const sources[LANES])
{
    Lanes x, y, z, radius, mass, strictness;
    gather_two(sources, offsetof(Cell, centre[0]), &x, &y);
    gather_two(sources, offsetof(Cell, centre[2]), &z, &radius);
    gather_two(sources, offsetof(Cell, mass), &mass, &strictness);
    x -= target->centre[0];
    y -= target->centre[1];
    z -= target->centre[2];
    Lanes squared = lanes_fma(x, x, lanes_fma(y, y, z * z)), inverse = 1 / squared;
    Lanes sum = radius + target->radius, difference = radius - target->radius;
    Lanes span = sum * sum;
    Lanes ratio = lanes_fma(difference, difference, span) * inverse;
    Lanes ratio2 = ratio * ratio, ratio4 = ratio2 * ratio2, one = lanes_all(1);
    Lanes decay = (order & 1 ? ratio : one) * (order & 2 ? ratio2 : one) *
                  ((order & 4 ? ratio4 : one) * (order & 8 ? ratio4 * ratio4 : one));
    Lanes here = mass * target->strictness * inverse, there = target->mass * strictness * inverse;
    Lanes worse = lanes_max(here, there);

    Criterion criterion = job->criterion;
    double nearest = NEAREST * job->tree->length_unit;
    LaneMask apart = (worse * worse * decay < criterion.allowance * criterion.allowance) &
                     (span + nearest * nearest < criterion.angle * criterion.angle * squared);
    return (Verdict){apart, here * here * decay};
}

static bool make_room(List *list, size_t more)
{
    return RESERVE(list->items, list->capacity, list->count + more + OVERRUN);
}

// Writes the items whose bits are set, and perhaps rubbish after them. Returns the new end.
INLINE uint32_t *append_chosen(uint32_t *end, const uint32_t items[LANES], unsigned bits)
{
#ifdef SIMD_AVX2
    static const _Alignas(16) int32_t packing[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    __m128 packed = _mm_permutevar_ps(_mm_loadu_ps((const float *)items),
                                      _mm_load_si128((const __m128i *)packing[bits]));
    memcpy(end, &packed, sizeof packed);
    return end + __builtin_popcount(bits);
#else
    FOR_LANES (lane) {
        *end = items[lane];
        end += bits >> lane & 1;
    }
    return end;
#endif
}

INLINE unsigned first_lanes(size_t count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

// Sorts the sources in `round` of the queue into the far list, those to `open`, and `undecided`.
INLINE void sort_sources(int order, const Job *job, const Cell *target, const uint32_t *sources,
                         size_t count, uint32_t *ends[3])
{
    const Job local = *job;
    const Cell own = *target, *cells = job->tree->cells;
    uint32_t *far = ends[0], *open = ends[1], *undecided = ends[2];
    for (size_t k = 0; k < count; k += LANES) {
        const Cell *batch[LANES];
        Lanes rank, unused;
        FOR_LANES (lane)
            batch[lane] = &cells[sources[k + lane]];
        gather_two(batch, offsetof(Cell, rank), &rank, &unused);
        unsigned live = first_lanes(count - k), higher = lanes_bits(rank > own.rank);
        unsigned apart = lanes_bits(judge(order, &local, &own, batch).apart);
        far = append_chosen(far, sources + k, live & apart);
        open = append_chosen(open, sources + k, live & ~apart & higher);
        undecided = append_chosen(undecided, sources + k, live & ~apart & ~higher);
    }
    ends[0] = far;
    ends[1] = open;
    ends[2] = undecided;
}

static void sort_round(const Job *job, const Cell *target, const uint32_t *sources, size_t count,
                       uint32_t *ends[3])
{
    sort_sources(job->order, job, target, sources, count, ends);
}

// Pushes on the queue the sources that the target cannot settle: for a leaf, its near leaves.
static bool settle(const Job *job, Group *group, uint32_t target, Span inherited)
{
    const Tree *tree = job->tree;
    List *queue = &group->queue, *round = &group->slots;
    size_t count = inherited.end - inherited.begin;
    round->count = 0;
    if (!make_room(round, count + 1))
        return false;
    memcpy(round->items, queue->items + inherited.begin, count * sizeof(uint32_t));
    // Siblings are adjacent, the first at an odd index.
    round->items[count++] = ((target - 1) ^ 1) + 1;
    while (count > 0) {
        if (!make_room(round, 3 * count + OVERRUN) || !make_room(&group->far, count) ||
            !make_room(queue, count))
            return false;
        memset(round->items + count, 0, LANES * sizeof(uint32_t));
        uint32_t *opened = round->items + 2 * count + LANES;
        uint32_t *ends[3] = {group->far.items + group->far.count, opened,
                             queue->items + queue->count};
        sort_round(job, &tree->cells[target], round->items, count, ends);
        group->far.count = (size_t)(ends[0] - group->far.items);
        queue->count = (size_t)(ends[2] - queue->items);
        for (count = 0; opened < ends[1]; opened++) {
            uint32_t child = tree->cells[*opened].child;
            round->items[count++] = child;
            round->items[count++] = child + 1;
        }
    }
    return true;
}

static bool append_all(List *list, const uint32_t *items, size_t count, Span *span)
{
    if (!make_room(list, count))
        return false;
    memcpy(list->items + list->count, items, count * sizeof *items);
    *span = (Span){(uint32_t)list->count, (uint32_t)(list->count + count)};
    list->count += count;
    return true;
}

// A near pair is summed once, by its later leaf.
static bool keep_near(Group *group, uint32_t target, Span close, Span *near)
{
    List *list = &group->near;
    if (!make_room(list, close.end - close.begin))
        return false;
    size_t count = list->count;
    for (uint32_t k = close.begin; k < close.end; k++) {
        list->items[count] = group->queue.items[k];
        count += group->queue.items[k] < target;
    }
    *near = (Span){(uint32_t)list->count, (uint32_t)count};
    list->count = count;
    return true;
}

static bool visit(const Job *job, Group *group, uint32_t target, Span inherited)
{
    Tree *tree = job->tree;
    Links *links = &tree->links[target];
    uint32_t child = tree->cells[target].child;
    group->queue.count = inherited.end;
    links->far.begin = (uint32_t)group->far.count;
    if (target > 0 && !settle(job, group, target, inherited))
        return false;
    links->far.end = (uint32_t)group->far.count;

    Span left = {inherited.end, (uint32_t)group->queue.count};
    if (!child)
        return keep_near(group, target, left, &links->near);
    if (child >= group->cells.end)
        return append_all(&tree->bequests, group->queue.items + left.begin, left.end - left.begin,
                          &links->near);
    return visit(job, group, child, left) && visit(job, group, child + 1, left);
}

static bool visit_group(const Job *job, Group *group)
{
    Tree *tree = job->tree;
    Span inherited = {0};
    if (!make_room(&group->queue, 0))
        return false;
    if (group == tree->groups) {
        tree->bequests.count = 0;
        return visit(job, group, 0, inherited);
    }
    if (group->cells.begin == group->cells.end)
        return true;
    Span bequest = tree->links[group->root].near;
    return append_all(&group->queue, tree->bequests.items + bequest.begin,
                      bequest.end - bequest.begin, &inherited) &&
           visit(job, group, group->cells.begin, inherited) &&
           visit(job, group, group->cells.begin + 1, inherited);
}

static void list(const Job *job, Group *group)
{
    group->far.count = group->near.count = group->queue.count = 0;
    group->failed = !visit_group(job, group) || !make_room(&group->far, 0);
    if (!group->failed)
        memset(group->far.items + group->far.count, 0, OVERRUN * sizeof(uint32_t));
}

static void review(const Job *job, Group *group)
{
    const Tree *tree = job->tree;
    unsigned broken = 0;
    for (uint32_t index = group->cells.begin; index < group->cells.end && !broken; index++) {
        Span far = tree->links[index].far;
        for (size_t k = far.begin; k < far.end; k += LANES) {
            const Cell *batch[LANES];
            FOR_LANES (lane)
                batch[lane] = &tree->cells[group->far.items[k + lane]];
            Verdict verdict = judge(job->order, job, &tree->cells[index], batch);
            broken |= first_lanes(far.end - k) & ~lanes_bits(verdict.apart);
        }
    }
    group->failed = broken != 0;
}

const WalkPasses ISA_NAME(fmm_walk) = {list, review};
