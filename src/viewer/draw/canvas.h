// A list of draw commands, in points. Making one needs no window.
#ifndef VIEWER_DRAW_CANVAS_H
#define VIEWER_DRAW_CANVAS_H

#include "viewer/draw/font.h"
#include "viewer/draw/palette.h"

typedef enum { DRAW_LAYER, DRAW_BOX, DRAW_LINE, DRAW_TEXT } DrawKind;
typedef enum { ALIGN_LEFT, ALIGN_MIDDLE, ALIGN_RIGHT } Align;

// Font sizes, and the distance between lines over the size.
#define TEXT_SMALL 11.0f
#define TEXT_BODY 12.5f
#define TEXT_LARGE 22.0f
#define LEADING 1.4f

typedef struct {
    DrawKind kind;
    Colour colour;
    Box box;       // a layer's clip; a line's start and its way; what a text covers
    float size;    // a box's corner radius, a line's width, a text's font size
    float outline; // a box's line width, or 0 to fill it
    size_t text;   // a place in the canvas's characters
} Draw;

// Without memory for a command, it is left out.
typedef struct {
    const Font *font;
    Draw *draws;
    size_t count, capacity;
    char *characters;
    size_t character_count, character_capacity;
} Canvas;

void canvas_clear(Canvas *canvas);
void canvas_free(Canvas *canvas);

// Starts a layer over all before it. Within a layer, text lies over the shapes.
void canvas_layer(Canvas *canvas, Box clip);
void canvas_box(Canvas *canvas, Box box, float corner, Colour colour);
void canvas_outline(Canvas *canvas, Box box, float corner, float width, Colour colour);
// An `outline` of 0 fills it.
void canvas_circle(Canvas *canvas, Point centre, float radius, float outline, Colour colour);
void canvas_line(Canvas *canvas, Point from, Point to, float width, Colour colour);
// One line, halfway down `box`, and cut short with an ellipsis if it is too wide.
void canvas_text(Canvas *canvas, Box box, Align align, float size, Colour colour, const char *text);
// Wraps to the width of `box` and returns the height. A colour of 0 only measures.
float canvas_paragraph(Canvas *canvas, Box box, float size, Colour colour, const char *text);

static inline const char *canvas_text_of(const Canvas *canvas, const Draw *draw)
{
    return canvas->characters + draw->text;
}

#endif
