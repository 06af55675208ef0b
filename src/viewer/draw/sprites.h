// Turns a cloud into the circles to draw, far ones first. Grains that are off screen, cut away or
// wholly hidden are left out, and those smaller than a pixel become dust.
#ifndef VIEWER_DRAW_SPRITES_H
#define VIEWER_DRAW_SPRITES_H

#include "viewer/draw/dust.h"
#include "viewer/draw/light.h"
#include "viewer/draw/mask.h"
#include "viewer/draw/palette.h"

// As shaders/grain.vert reads it.
typedef struct {
    float x, y, radius;
    float sun, sky;
    Colour colour;
} Sprite;

typedef struct {
    uint32_t distance; // as bits that sort
    uint32_t index;
} Ranked;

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
    Dust dust;

    // What they were made from.
    Sitting sitting;
    uint64_t captures;
    float steps_a_unit;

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
