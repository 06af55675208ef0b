#include "viewer/draw/palette.h"

enum { STOPS = 6 };

// Samples of matplotlib's plasma and viridis, without their darkest ends, which the sky would hide.
static const Colour plasma[STOPS] = {0x4c02a1ffU, 0x8f0da4ffU, 0xc5407effU,
                                     0xea7457ffU, 0xfdb130ffU, 0xf0f921ffU};
static const Colour viridis[STOPS] = {0x463480ffU, 0x34618dffU, 0x23898effU,
                                      0x2eb37cffU, 0x8ed645ffU, 0xfde725ffU};
static const Colour rocks[STOPS] = {0x7d7873ffU, 0x9a8b7bffU, 0xa89f96ffU,
                                    0xb59e84ffU, 0xb9aa98ffU, 0xd9cbb6ffU};

Colour colour_mix(Colour from, Colour to, float share)
{
    Colour mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        float a = (float)(from >> shift & 255), b = (float)(to >> shift & 255);
        mixed |= (Colour)(a + (b - a) * share + 0.5f) << shift;
    }
    return mixed;
}

Colour colour_faded(Colour colour, float opacity)
{
    return (colour & ~255U) | (Colour)((float)(colour & 255) * clampf(opacity, 0, 1));
}

Colour scale_colour(Colouring colouring, float place)
{
    const Colour *stops = colouring == BY_ROCK                             ? rocks
                          : colouring == BY_SIZE || colouring == BY_ORIGIN ? viridis
                                                                           : plasma;
    float along = clampf(place, 0, 0.9999f) * (STOPS - 1);
    int stop = (int)along;
    return colour_mix(stops[stop], stops[stop + 1], along - (float)stop);
}

void palette_make(Palette *palette, Colouring colouring, float low, float high)
{
    palette->colouring = colouring;
    palette->low = low;
    palette->steps_a_unit = high > low ? SCALE_STEPS / (high - low) : 0;
    for (int step = 0; step < SCALE_STEPS; step++)
        palette->steps[step] = scale_colour(colouring, (float)step / (SCALE_STEPS - 1));
}

static Colour clump_colour(float clump)
{
    static const Colour others[] = {SKY_BLUE, GREEN, YELLOW, BLUE, PURPLE};
    if (clump < 0)
        return clump == CLUMP_LARGEST ? ORANGE : LONE_GREY;
    return others[scramble((uint32_t)clump) % COUNT_OF(others)];
}

Colour palette_colour(const Palette *palette, const float *grain)
{
    uint32_t own = scramble((uint32_t)grain[GRAIN_ROW]);
    Colour colour;
    if (palette->colouring == BY_ROCK)
        colour = palette->steps[(own >> 8) % SCALE_STEPS];
    else if (palette->colouring == BY_CLUMP)
        colour = clump_colour(grain[GRAIN_VALUE]);
    else
        colour = palette->steps[(int)clampf(
            (grain[GRAIN_VALUE] - palette->low) * palette->steps_a_unit, 0, SCALE_STEPS - 1)];
    return (colour & ~255U) | (own & 255);
}
