#include "viewer/draw/dust.h"

#include <stdlib.h>
#include <string.h>

bool dust_begin(Dust *dust, int width, int height)
{
    for (int y = dust->top; y < dust->bottom; y++)
        memset(dust->pixels + y * dust->width + dust->left, 0,
               (size_t)(dust->right - dust->left) * sizeof *dust->pixels);
    size_t count = (size_t)width * (size_t)height;
    if (count > dust->capacity) {
        // Pages that no dust falls on are never touched.
        free(dust->pixels);
        dust->pixels = calloc(count, sizeof *dust->pixels);
        dust->capacity = dust->pixels ? count : 0;
    }
    dust->width = dust->left = dust->pixels ? width : 0;
    dust->height = dust->top = dust->pixels ? height : 0;
    dust->right = dust->bottom = 0;
    return dust->pixels != NULL;
}

void dust_free(Dust *dust)
{
    free(dust->pixels);
}

// The quadratic B-spline over the pixel that holds a point, `part` of the way across, and its
// neighbours.
static void spread(float part, float weights[3])
{
    weights[0] = 0.5f * (1 - part) * (1 - part);
    weights[2] = 0.5f * part * part;
    weights[1] = 1 - weights[0] - weights[2];
}

void dust_add(Dust *dust, float x, float y, float radius, DustPixel colour)
{
    if (!(x >= 1 && x < (float)dust->width - 1 && y >= 1 && y < (float)dust->height - 1))
        return;
    int left = (int)x - 1, top = (int)y - 1;
    dust->left = left < dust->left ? left : dust->left;
    dust->top = top < dust->top ? top : dust->top;
    dust->right = left + 3 > dust->right ? left + 3 : dust->right;
    dust->bottom = top + 3 > dust->bottom ? top + 3 : dust->bottom;

    float across[3], down[3], area = (float)M_PI * radius * radius;
    spread(x - (float)(left + 1), across);
    spread(y - (float)(top + 1), down);
    for (int row = 0; row < 3; row++) {
        DustPixel *pixels = dust->pixels + (top + row) * dust->width + left;
        for (int column = 0; column < 3; column++) {
            float cover = area * down[row] * across[column], room = 1 - pixels[column][3];
            pixels[column] += colour * (cover < room ? cover : room);
        }
    }
}
