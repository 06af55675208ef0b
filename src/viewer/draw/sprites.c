#include "viewer/draw/sprites.h"

#include <stdlib.h>
#include <string.h>

// What shaders/grain.frag makes of full sun and sky, over a whole disc.
static const float MEAN_SUN = 0.6f, MEAN_SKY = 0.09f;
// Deep shadow would falsify a colour scale, so those get less of it and more light from the sky.
static const float SCALE_SUN = 0.6f, SCALE_SHADOW = 0.8f, SCALE_SKY = 3.0f;
static const float SHARED_LIGHT = 4; // pixels
static const float CREVICE = 0.85f;  // the light that a wholly hidden grain loses

static inline bool find_spot(const Sitting *sitting, const float *grain, Spot *spot)
{
    const Lens *lens = &sitting->lens;
    return lens_project(lens, grain, spot) &&
           lens_shows(lens, spot, grain[GRAIN_RADIUS] * spot->scale + 1) && !lens_cuts(lens, grain);
}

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
// eye.
static size_t rank(Sprites *sprites, const Sitting *sitting)
{
    const Cloud *cloud = sitting->cloud;
    const Lens *lens = &sitting->lens;
    size_t count = 0;
    for (size_t index = 0; index < cloud->count; index++) {
        const float *grain = cloud_grain(cloud, index);
        Spot spot;
        if (!find_spot(sitting, grain, &spot))
            continue;
        float tangent = -grain[GRAIN_RADIUS] * grain[GRAIN_RADIUS];
        for (int axis = 0; axis < 3; axis++) {
            float from_eye = grain[axis] - lens->centre[axis] - lens->back[axis] / lens->nearness;
            tangent += from_eye * from_eye;
        }
        if (!(tangent > 0))
            continue;
        sprites->ranked[count].index = (uint32_t)index;
        memcpy(&sprites->ranked[count++].distance, &tangent, sizeof tangent);
    }
    sort_by_distance(sprites->ranked, sprites->ranked + cloud->count, count);
    return count;
}

typedef struct {
    float sun, sky;
} Lighting;

static Lighting light_up(const Sprites *sprites, const Sitting *sitting, const float *grain,
                         float openness)
{
    Lighting lighting = {1, 1};
    bool rock = sitting->palette->colouring == BY_ROCK;
    if (rock || sitting->dim == 3)
        light_at(&sprites->light, grain, &lighting.sun, &lighting.sky);
    if (!rock)
        lighting = (Lighting){SCALE_SUN * (1 - SCALE_SHADOW * (1 - lighting.sun)),
                              SCALE_SKY * lighting.sky};
    return (Lighting){lighting.sun * openness * sitting->exposure,
                      lighting.sky * openness * sitting->exposure};
}

// Each grain goes behind the one before, so the room is filled from its end.
static inline void add(Sprites *sprites, const Spot *spot, float radius, Colour colour,
                       Lighting lighting)
{
    if (radius >= DUST_RADIUS) {
        sprites->room[sprites->room_capacity - ++sprites->count] =
            (Sprite){spot->x, spot->y, radius, lighting.sun, lighting.sky, colour};
        sprites->mean_radius += radius;
        return;
    }
    float light = sqrtf(MEAN_SUN * lighting.sun + MEAN_SKY * lighting.sky) * (1.0f / 255);
    DustPixel lit = {light * (float)(colour >> 24), light * (float)(colour >> 16 & 255),
                     light * (float)(colour >> 8 & 255), 1};
    dust_add(&sprites->dust, spot->x, spot->y, radius, lit);
}

static void add_flat(Sprites *sprites, const Sitting *sitting)
{
    Point lit = {INFINITY, INFINITY};
    Lighting lighting = {1, 1};
    for (size_t index = 0; index < sitting->cloud->count; index++) {
        const float *grain = cloud_grain(sitting->cloud, index);
        Spot spot;
        if (!find_spot(sitting, grain, &spot))
            continue;
        // Grains come in spatial order, so those of a few pixels can share their light.
        if (fabsf(spot.x - lit.x) + fabsf(spot.y - lit.y) > SHARED_LIGHT) {
            lighting = light_up(sprites, sitting, grain, 1);
            lit = (Point){spot.x, spot.y};
        }
        add(sprites, &spot, grain[GRAIN_RADIUS] * spot.scale,
            palette_colour(sitting->palette, grain), lighting);
    }
}

static void add_in_depth(Sprites *sprites, const Sitting *sitting)
{
    const Cloud *cloud = sitting->cloud;
    if (!array_fit(&sprites->ranked, &sprites->ranked_capacity, 2 * cloud->count, sizeof(Ranked)) ||
        !mask_begin(&sprites->mask, sitting->width, sitting->height))
        return;
    size_t count = rank(sprites, sitting);
    for (size_t place = 0; place < count; place++) {
        if (place + 8 < count)
            __builtin_prefetch(cloud_grain(cloud, sprites->ranked[place + 8].index));
        const float *grain = cloud_grain(cloud, sprites->ranked[place].index);
        Spot spot;
        lens_project(&sitting->lens, grain, &spot);
        float radius = grain[GRAIN_RADIUS] * spot.scale;
        if (dust_is_opaque_at(&sprites->dust, spot.x, spot.y) && radius < 2 * DUST_RADIUS)
            continue;
        if (sprites->count && mask_hides(&sprites->mask, spot.x, spot.y, radius))
            continue;
        // A grain that is seen through a gap lies in a crevice.
        float hidden =
            radius < DUST_RADIUS ? 0 : mask_cover(&sprites->mask, spot.x, spot.y, radius);
        Lighting lighting =
            light_up(sprites, sitting, grain, 1 - CREVICE * hidden * hidden * (2 - hidden));
        add(sprites, &spot, radius, palette_colour(sitting->palette, grain), lighting);
    }
}

static void remake(Sprites *sprites, const Sitting *sitting)
{
    const Cloud *cloud = sitting->cloud;
    sprites->count = 0;
    sprites->mean_radius = 0;
    if (!dust_begin(&sprites->dust, sitting->width, sitting->height) || !cloud->count ||
        !array_fit(&sprites->room, &sprites->room_capacity, cloud->count, sizeof(Sprite)))
        return;
    light_cast(&sprites->light, cloud, &sitting->lens, sitting->dim);
    if (sitting->dim == 3)
        add_in_depth(sprites, sitting);
    else
        add_flat(sprites, sitting);
    sprites->first = sprites->room + sprites->room_capacity - sprites->count;
    sprites->mean_radius /= sprites->count ? (float)sprites->count : 1;
}

bool sprites_make(Sprites *sprites, const Sitting *sitting)
{
    // Pointing at a control redraws the window, and must not cost a pass over a million grains.
    if (!memcmp((const char *)sitting, (const char *)&sprites->sitting, sizeof *sitting) &&
        sprites->captures == sitting->cloud->captures &&
        sprites->steps_a_unit == sitting->palette->steps_a_unit)
        return false;
    sprites->sitting = *sitting;
    sprites->captures = sitting->cloud->captures;
    sprites->steps_a_unit = sitting->palette->steps_a_unit;
    remake(sprites, sitting);
    return true;
}

void sprites_free(Sprites *sprites)
{
    free(sprites->room);
    free(sprites->ranked);
    free(sprites->mask.words);
    dust_free(&sprites->dust);
}
