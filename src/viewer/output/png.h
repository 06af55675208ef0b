#ifndef VIEWER_OUTPUT_PNG_H
#define VIEWER_OUTPUT_PNG_H

#include "viewer/basics.h"

// Four bytes a pixel, of which the last is unused, with the bottom row first as OpenGL gives it.
typedef struct {
    uint8_t *bytes;
    int width, height;
} Pixels;

bool png_write(const char *path, const Pixels *pixels, Message *why);

#endif
