// Turns a cloud into the shapes to draw, far ones first. What is off screen, cut away or wholly
// hidden is left out, and grains smaller than a pixel become dust.
#ifndef VIEWER_DRAW_SPRITES_H
#define VIEWER_DRAW_SPRITES_H

#include "viewer/draw/dust.h"
#include "viewer/draw/light.h"
#include "viewer/draw/mask.h"
#include "viewer/draw/palette.h"
#include "viewer/draw/ranking.h"

// All that is within `radius` of a core: a point for a grain, a line for a bond and a square for a
// fixed grain. It is laid out as shaders/grain.vert reads it.
typedef struct {
    float x, y, radius;
    Point reach;   // from the core's middle to its end
    float breadth; // and to its side
    float sun, sky;
    Colour colour;
} Sprite;

typedef struct {
    const Cloud *cloud;
    const Palette *palette;
    Lens lens; // in pixels
    int dim, width, height;
    float exposure;
} Sitting;

typedef struct {
    const Sprite *first;
    size_t count;
    float mean_radius;
    bool cored; // some may be other than circles
    Dust dust;

    // What they were made from.
    Sitting sitting;
    uint64_t captures;
    Ranges ranges;

    Sprite *room;
    Ranked *ranked;
    size_t room_capacity, ranked_capacity;
    Mask mask;
    Light light;
} Sprites;

// Returns whether they differ from the last ones. Without memory there are none.
bool sprites_make(Sprites *sprites, const Sitting *sitting);
void sprites_free(Sprites *sprites);

#endif
