#include "viewer/draw/rods.h"

// Between small nodes a bond would be a hair, so its length gives it a radius too, up to a share of
// the picture's height.
static const float OF_LENGTH = 1.0f / 16, OF_PICTURE = 1.0f / 240;
static const float THINNEST = 0.6f; // pixels
static const float SUNK = 0.9f;     // radii from a grain's centre, where its round end is centred

static bool find_end(const Lens *lens, const float *grain, const float *other, float length,
                     Spot *spot)
{
    float share = fminf(0.5f, SUNK * grain[GRAIN_RADIUS] / length), place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = grain[axis] + share * (other[axis] - grain[axis]);
    return !lens_cuts(lens, grain) && lens_project(lens, place, spot);
}

bool rod_find(const Lens *lens, const Cloud *cloud, const Bond *bond, Rod *rod)
{
    const float *a = cloud_grain(cloud, bond->ends[0]), *b = cloud_grain(cloud, bond->ends[1]);
    float way[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]}, length = sqrtf(dot3(way, way));
    Spot from, to;
    if (!find_end(lens, a, b, length, &from) || !find_end(lens, b, a, length, &to))
        return false;
    for (int axis = 0; axis < 3; axis++)
        rod->sphere[axis] = (a[axis] + b[axis]) / 2;
    rod->sphere[GRAIN_RADIUS] = bond->radius;

    Spot spot = {(from.x + to.x) / 2, (from.y + to.y) / 2, 0, (from.scale + to.scale) / 2};
    float slender = clampf(OF_LENGTH * length * spot.scale, THINNEST,
                           fmaxf(THINNEST, OF_PICTURE * lens->box.h));
    rod->middle = (Point){spot.x, spot.y};
    rod->reach = (Point){to.x - spot.x, to.y - spot.y};
    rod->radius = fmaxf(rod->sphere[GRAIN_RADIUS] * spot.scale, slender);
    rod->extent = sqrtf(rod->reach.x * rod->reach.x + rod->reach.y * rod->reach.y) + rod->radius;
    return lens_shows(lens, &spot, rod->extent + 1);
}
