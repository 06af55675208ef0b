// A cell is cut across the middle of its longest side, which keeps cells compact and parts distant
// groups at once. The cut is then nudged so that one half fills its leaves exactly.
#include "gravity/split.h"

#include <float.h>

#include "gravity/floats.h"

// A nudge may move the cut by this share of the side. More would drag grains across a gap.
static const float LONGEST_NUDGE = 0.3F;
// A leaf is direct-summed with all that lies near it, so one that spans more than this many of an
// ancestor's mean spacings, as stragglers beside a pile do, is cut further.
static const float WIDEST_LEAF[] = {[2] = 24, [3] = 12};
// The frame is renewed when a cell is this small beside its distance from the frame's origin.
static const float FINEST_SIDE = 0x1p-12F;

// Larger cells are not nudged: a leaf or two half empty among so many costs less.
enum { LARGEST_NUDGED = 1024, MOST_NUDGED = LEAF / 2 };

_Static_assert(sizeof(Point) == sizeof(Floats) && MOST_NUDGED == 2 * FLOATS, "four lanes");

typedef struct {
    Floats corner;
    int axis;
    float middle, side;
    bool blurred;
} Cut;

INLINE Floats point_lanes(const Point *point)
{
    Floats lanes;
    memcpy(&lanes, point, sizeof lanes);
    return lanes;
}

INLINE Cut middle_cut(const Point *points, size_t count)
{
    Floats least = point_lanes(&points[count - 1]), most = least;
    for (size_t i = 1; i < count; i += 2) {
        Floats a = point_lanes(&points[i - 1]), b = point_lanes(&points[i]);
        least = floats_min(least, floats_min(a, b));
        most = floats_max(most, floats_max(a, b));
    }
    least[3] = most[3] = 0;
    Floats reach = floats_max(most, -least), sides = most - least;
    int axis = sides[1] > sides[0];
    axis += (2 - axis) * (sides[2] > sides[axis]);
    float side = sides[axis];
    bool blurred = !(side > FINEST_SIDE * (reach[0] + reach[1] + reach[2]) + FLT_MIN);
    return (Cut){least, axis, least[axis] + side / 2, side, blurred};
}

void split_focus(const Splitter *splitter, Node *node)
{
    const Masses *masses = splitter->masses;
    Point *points = split_points(splitter, node);
    const double *x = masses->position[0], *y = masses->position[1];
    // In 2D, a z that never varies.
    const double *z = masses->dim == 3 ? masses->position[2] : x;
    double depth = masses->dim == 3;
    uint32_t middle = points[node->count / 2].grain;
    double origin[3] = {x[middle], y[middle], z[middle]}, reach = DBL_MIN;
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t grain = points[i].grain;
        double distance =
            fabs(x[grain] - origin[0]) + fabs(y[grain] - origin[1]) + fabs(z[grain] - origin[2]);
        reach = distance > reach ? distance : reach;
    }
    double scale = 1 / reach;
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t grain = points[i].grain;
        points[i].at[0] = (float)((x[grain] - origin[0]) * scale);
        points[i].at[1] = (float)((y[grain] - origin[1]) * scale);
        points[i].at[2] = (float)((z[grain] - origin[2]) * (scale * depth));
    }
    node->spacing = FLT_MAX;
}

// Without branches, which would be mispredicted half the time. Returns the count below the cut.
static uint32_t partition(const Point *from, Point *to, size_t count, Cut cut)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        Point point = from[i];
        to[below] = point;
        to[count - 1 - i + below] = point;
        below += from[i].at[cut.axis] < cut.middle;
    }
    return (uint32_t)below;
}

// The places of the MOST_NUDGED points nearest the cut, nearest first. Each rides in the last bits
// of its distance, through an insertion sort that has no branches.
static void find_nearest(const Point *start, ptrdiff_t step, uint32_t count, Cut cut,
                         uint32_t places[MOST_NUDGED])
{
    // The cut leans a little, so that a lattice's row is taken from one end and not at random.
    const float lean = 0x1p-7F, sign = (float)step;
    int next = (cut.axis + 1) % 3, last = (cut.axis + 2) % 3;
    float zero =
        cut.middle + lean * (cut.corner[next] + cut.corner[last]) - sign * 4 * lean * cut.side;
    Floats low = floats_all(FLT_MAX), high = low;
    for (uint32_t i = 0; i < count; i++) {
        const float *at = start[i * step].at;
        Floats key = floats_all(fabsf(at[cut.axis] + lean * (at[next] + at[last]) - zero));
        key = (Floats)(((FloatMask)key & -LARGEST_NUDGED) | (int32_t)i);
        high = floats_min(high, floats_max(key, (Floats){low[3], high[0], high[1], high[2]}));
        low = floats_min(low, floats_max(key, (Floats){0, low[0], low[1], low[2]}));
    }
    FloatMask sorted[2] = {(FloatMask)low & (LARGEST_NUDGED - 1),
                           (FloatMask)high & (LARGEST_NUDGED - 1)};
    memcpy(places, sorted, sizeof sorted);
}

// Brings the `wanted` points nearest the cut to the start of a half, unless that is too long a
// nudge. The half runs from `start` in the direction of `step`, which is 1 or -1.
static bool nudge(Point *start, ptrdiff_t step, uint32_t count, uint32_t wanted, Cut cut)
{
    uint32_t places[MOST_NUDGED], vacant = ~0U;
    find_nearest(start, step, count, cut, places);
    if (fabsf(start[places[wanted - 1] * step].at[cut.axis] - cut.middle) >
        LONGEST_NUDGE * cut.side)
        return false;
    for (uint32_t k = 0; k < wanted; k++)
        vacant &= ~((uint32_t)(places[k] < wanted) << places[k] % LEAF);
    for (uint32_t k = 0; k < wanted; k++) {
        uint32_t moves = places[k] >= wanted;
        Point *from = &start[places[k] * step];
        Point *to = &start[(moves ? (uint32_t)__builtin_ctz(vacant) : places[k]) * step],
              displaced = *to;
        vacant &= vacant - moves;
        *to = *from;
        *from = displaced;
    }
    return true;
}

static uint32_t cut_at_whole_leaves(const Point *from, Point *to, uint32_t count, Cut cut)
{
    uint32_t below = partition(from, to, count, cut);
    uint32_t whole = (below + LEAF / 2) / LEAF * LEAF;
    if (count > LARGEST_NUDGED || whole == below || whole == 0 || whole >= count)
        return below;
    bool up = whole > below;
    bool nudged = nudge(to + below - !up, up ? 1 : -1, up ? count - below : below,
                        up ? whole - below : below - whole, cut);
    return nudged ? whole : below;
}

static float mean_spacing(int dim, uint32_t count, float side)
{
    if (count < 8 * LEAF)
        return FLT_MAX;
    return side / (dim == 2 ? sqrtf((float)count) : cbrtf((float)count));
}

bool split_node(const Splitter *splitter, Node node, Node halves[2])
{
    int dim = splitter->masses->dim;
    const Point *from = split_points(splitter, &node);
    bool deep = node.depth >= DEEPEST_FREE_CUT;
    Cut cut = middle_cut(from, node.count);
    if (node.count <= LEAF && (deep || cut.blurred || cut.side / WIDEST_LEAF[dim] <= node.spacing))
        return false;
    if (cut.blurred) {
        split_focus(splitter, &node);
        cut = middle_cut(from, node.count);
    }
    float spacing = mean_spacing(dim, node.count, cut.side);
    Node half = {node.begin, node.count / 2, 0, node.depth + 1,
                 spacing < node.spacing ? spacing : node.spacing};
    Point *to = split_points(splitter, &half);
    if (deep || cut.blurred)
        memcpy(to, from, node.count * sizeof *to);
    else
        half.count = cut_at_whole_leaves(from, to, node.count, cut);
    halves[0] = halves[1] = half;
    halves[1].begin += half.count;
    halves[1].count = node.count - half.count;
    return true;
}
