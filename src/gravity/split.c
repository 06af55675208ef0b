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

typedef struct {
    int axis;
    float middle, side;
} Cut;

static Cut middle_cut(const Point *points, uint32_t count, bool *blurred)
{
    Floats first;
    memcpy(&first, points, sizeof first);
    Floats low[2] = {first, first}, high[2] = {first, first};
    for (uint32_t i = 0; i < count; i += 2)
        for (uint32_t k = 0; k < 2; k++) {
            Floats at;
            memcpy(&at, &points[i + k < count ? i + k : i], sizeof at);
            low[k] = floats_min(low[k], at);
            high[k] = floats_max(high[k], at);
        }
    Floats least = floats_min(low[0], low[1]), most = floats_max(high[0], high[1]);
    Floats reach = floats_max(most, -least);
    float x = most[0] - least[0], y = most[1] - least[1], z = most[2] - least[2];
    int axis = y > x;
    axis = z > (y > x ? y : x) ? 2 : axis;
    float side = most[axis] - least[axis];
    *blurred = side < FINEST_SIDE * (reach[0] + reach[1] + reach[2]) + FLT_MIN;
    return (Cut){axis, least[axis] + side / 2, side};
}

void split_focus(const Masses *masses, Point *points, Node *node)
{
    points += node->begin;
    double origin[3] = {0}, reach = DBL_MIN;
    for (int axis = 0; axis < masses->dim; axis++) {
        const double *position = masses->position[axis];
        origin[axis] = position[points[node->count / 2].grain];
        for (uint32_t i = 0; i < node->count; i++) {
            double distance = fabs(position[points[i].grain] - origin[axis]);
            reach = distance > reach ? distance : reach;
        }
    }
    double scale = 1 / reach;
    for (uint32_t i = 0; i < node->count; i++)
        for (int axis = 0; axis < masses->dim; axis++)
            points[i].at[axis] =
                (float)((masses->position[axis][points[i].grain] - origin[axis]) * scale);
    node->spacing = FLT_MAX;
}

// Without branches, which would be mispredicted half the time. Returns the count below the cut.
static uint32_t partition(Point *points, uint32_t count, Cut cut)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        size_t is_below = points[i].at[cut.axis] < cut.middle;
        Point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += is_below;
    }
    return (uint32_t)below;
}

// Brings the `wanted` points nearest the cut to the start of a half, unless that is too long a
// nudge. The half runs from `start` in the direction of `step`, which is 1 or -1.
static bool nudge(Point *start, int step, uint32_t count, uint32_t wanted, Cut cut)
{
    // The cut leans a little, so that a lattice's row is taken from one end and not at random.
    const float lean = 0x1p-8F;
    int next = (cut.axis + 1) % 3, last = (cut.axis + 2) % 3;
    float keys[LEAF], sign = (float)step;
    Point *nearest[LEAF];
    for (uint32_t k = 0; k < wanted; k++) {
        keys[k] = INFINITY;
        nearest[k] = start;
    }
    Point *point = start;
    for (uint32_t i = 0; i < count; i++) {
        point = start + (ptrdiff_t)i * step;
        float key = sign * (point->at[cut.axis] + lean * point->at[next] + lean * point->at[last]);
        if (key >= keys[wanted - 1])
            continue;
        uint32_t k = wanted - 1;
        for (; k > 0 && keys[k - 1] > key; k--) {
            keys[k] = keys[k - 1];
            nearest[k] = nearest[k - 1];
        }
        keys[k] = key;
        nearest[k] = point;
    }
    if (fabsf(nearest[wanted - 1]->at[cut.axis] - cut.middle) > LONGEST_NUDGE * cut.side)
        return false;
    for (uint32_t k = 0; k < wanted; k++) {
        Point *place = start + (ptrdiff_t)k * step, displaced = *place;
        *place = *nearest[k];
        *nearest[k] = displaced;
        for (uint32_t later = k + 1; later < wanted; later++)
            nearest[later] = nearest[later] == place ? nearest[k] : nearest[later];
    }
    return true;
}

static uint32_t cut_at_whole_leaves(Point *points, uint32_t count, Cut cut)
{
    uint32_t below = partition(points, count, cut);
    uint32_t whole = (below + LEAF / 2) / LEAF * LEAF;
    whole = whole == 0 ? LEAF : whole >= count ? whole - LEAF : whole;
    if (count <= LEAF || whole == below)
        return below;
    bool nudged = whole > below ? nudge(points + below, 1, count - below, whole - below, cut)
                                : nudge(points + below - 1, -1, below, below - whole, cut);
    return nudged ? whole : below;
}

bool split_node(const Masses *masses, Point *points, Node node, Node halves[2])
{
    Point *own = points + node.begin;
    bool blurred = false, deep = node.depth >= DEEPEST_FREE_CUT;
    Cut cut = middle_cut(own, node.count, &blurred);
    if (node.count <= LEAF &&
        (deep || blurred || cut.side / WIDEST_LEAF[masses->dim] <= node.spacing))
        return false;
    if (blurred) {
        split_focus(masses, points, &node);
        cut = middle_cut(own, node.count, &blurred);
    }
    uint32_t below = deep || blurred ? node.count / 2 : cut_at_whole_leaves(own, node.count, cut);

    float count = (float)node.count;
    float spacing = node.count < 8 * LEAF
                        ? FLT_MAX
                        : cut.side / (masses->dim == 2 ? sqrtf(count) : cbrtf(count));
    spacing = spacing < node.spacing ? spacing : node.spacing;
    halves[0] = (Node){node.begin, below, 0, node.depth + 1, spacing};
    halves[1] = (Node){node.begin + below, node.count - below, 0, node.depth + 1, spacing};
    return true;
}
