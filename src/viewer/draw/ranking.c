#include "viewer/draw/ranking.h"

#include <string.h>

#include "viewer/draw/rods.h"

// Sorts by radix, in an even number of passes, so that the result is back in `items`.
static void sort_by_distance(Ranked *items, Ranked *spare, size_t count)
{
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t index = 0; index < count; index++)
            starts[(items[index].distance >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t index = 0; index < count; index++)
            spare[starts[items[index].distance >> shift & 255]++] = items[index];
        Ranked *sorted = spare;
        spare = items;
        items = sorted;
    }
}

// Spheres that do not overlap hide one another in the order of their tangents' lengths from the
// eye. A rod goes by its middle, which puts it between its grains.
static inline size_t add_rank(Ranked *ranked, const Lens *lens, const float *sphere, size_t index)
{
    float tangent = -sphere[GRAIN_RADIUS] * sphere[GRAIN_RADIUS];
    for (int axis = 0; axis < 3; axis++) {
        float from_eye = sphere[axis] - lens->centre[axis] - lens->back[axis] / lens->nearness;
        tangent += from_eye * from_eye;
    }
    ranked->index = (uint32_t)index;
    memcpy(&ranked->distance, &tangent, sizeof tangent);
    return tangent > 0;
}

size_t rank_by_distance(Ranked *ranked, const Cloud *cloud, const Lens *lens)
{
    size_t count = 0;
    for (size_t index = 0; index < cloud->count; index++) {
        const float *grain = cloud_grain(cloud, index);
        Spot spot;
        if (lens_finds(lens, grain, &spot))
            count += add_rank(ranked + count, lens, grain, index);
    }
    for (size_t index = 0; index < cloud->bond_count; index++) {
        Rod rod;
        if (rod_find(lens, cloud, &cloud->bonds[index], &rod))
            count += add_rank(ranked + count, lens, rod.sphere, cloud->count + index);
    }
    sort_by_distance(ranked, ranked + cloud->count + cloud->bond_count, count);
    return count;
}
