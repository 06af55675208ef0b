#include "viewer/output/png.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/output/paths.h"

static void append(void *stream, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, stream);
}

static bool encode(FILE *stream, const Pixels *pixels)
{
    size_t width = (size_t)pixels->width, height = (size_t)pixels->height;
    uint8_t *rgb = malloc(3 * width * height);
    if (!rgb)
        return false;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            memcpy(rgb + 3 * (y * width + x), pixels->bytes + 4 * ((height - 1 - y) * width + x),
                   3);
    bool encoded = stbi_write_png_to_func(append, stream, pixels->width, pixels->height, 3, rgb, 0);
    free(rgb);
    return encoded && !ferror(stream);
}

bool png_write(const char *path, const Pixels *pixels, Message *why)
{
    Draft draft;
    if (!draft_begin(&draft, path, why))
        return false;
    FILE *stream = fopen(draft.partial.text, "wb");
    bool written = stream && encode(stream, pixels);
    if (stream && fclose(stream))
        written = false;
    return written ? draft_commit(&draft, why) : draft_abandon(&draft, why);
}
