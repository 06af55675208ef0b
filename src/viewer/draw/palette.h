// Every colour of the viewer.
#ifndef VIEWER_DRAW_PALETTE_H
#define VIEWER_DRAW_PALETTE_H

#include "viewer/run/cloud.h"

typedef uint32_t Colour; // 0xRRGGBBAA

#define INK 0xe6eaf2ffU
#define INK_SOFT 0x9aa5b8ffU
#define INK_FAINT 0x6c778bffU
#define INK_DARK 0x10141dffU
#define NIGHT 0x060811ffU
#define GROUND 0x11151effU
#define SUNKEN 0x0a0d14ffU
#define CARD 0x0d1119e8U
#define CARD_SOLID 0x1d2433ffU
#define CONTROL 0x232b3bffU
#define CONTROL_HOT 0x343f55ffU
#define RULE 0x2a3345ffU
#define ACCENT 0xf0b45affU
#define ALARM 0xff6b5effU
#define STEEL 0xc3cedfffU
#define TRAIL 0x8fc3ffffU

// Okabe and Ito's set, which colour-blind readers can tell apart.
#define ORANGE 0xe69f00ffU
#define SKY_BLUE 0x56b4e9ffU
#define GREEN 0x009e73ffU
#define YELLOW 0xf0e442ffU
#define BLUE 0x0072b2ffU
#define PURPLE 0xcc79a7ffU
#define LONE_GREY 0x737b88ffU

enum { SCALE_STEPS = 256 };

// The values at the ends of the scales.
typedef struct {
    double low, high;
    double bond_reach[BOND_SHOWINGS];
} Ranges;

typedef struct {
    Colouring colouring;
    Ranges ranges;
    Colour steps[SCALE_STEPS], bond_steps[SCALE_STEPS];
} Palette;

Colour colour_mix(Colour from, Colour to, float share);
Colour colour_faded(Colour colour, float opacity);
// The colour at `place`, from 0 to 1, on a colouring's scale. Lightness rises along each.
Colour scale_colour(Colouring colouring, float place);
// The same for bonds: blue when squeezed, grey at the middle and orange when stretched.
Colour bond_scale_colour(float place);

void palette_choose(Palette *palette, Colouring colouring);
// In place of opacity, the last byte is a number that stays with the grain.
Colour palette_colour(const Palette *palette, const Cloud *cloud, const float *grain);
Colour palette_bond_colour(const Palette *palette, const Bond *bond);

static inline Colour integrator_colour(bool rk4)
{
    return rk4 ? SKY_BLUE : ACCENT;
}

// Well-mixed bits.
static inline uint32_t scramble(uint32_t number)
{
    number = (number + 1) * 0x9e3779b1U;
    number = (number ^ number >> 15) * 0x85ebca6bU;
    return number ^ number >> 13;
}

#endif
