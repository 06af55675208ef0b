// Small things that the whole viewer uses: screen geometry, memory, the clock and messages.
#ifndef VIEWER_BASICS_H
#define VIEWER_BASICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "viewer/labels.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { PATH_SIZE = 4096, MESSAGE_SIZE = 768 };

// On screen, y grows downwards.
typedef struct {
    float x, y;
} Point;

typedef struct {
    float x, y, w, h;
} Box;

typedef struct {
    char text[MESSAGE_SIZE];
} Message;

// NaN goes to `low`.
static inline double clamp(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline float clampf(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline double length3(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static inline bool box_holds(Box box, Point point)
{
    return point.x >= box.x && point.x < box.x + box.w && point.y >= box.y &&
           point.y < box.y + box.h;
}

static inline Point box_middle(Box box)
{
    return (Point){box.x + box.w / 2, box.y + box.h / 2};
}

static inline Box box_inset(Box box, float across, float down)
{
    return (Box){box.x + across, box.y + down, box.w - 2 * across, box.h - 2 * down};
}

static inline Box box_scaled(Box box, float scale)
{
    return (Box){box.x * scale, box.y * scale, box.w * scale, box.h * scale};
}

// Each takes a strip off one side of `box` and returns it.
Box cut_top(Box *box, float height);
Box cut_bottom(Box *box, float height);
Box cut_left(Box *box, float width);
Box cut_right(Box *box, float width);

// Makes room for `count` items in the array that `pointer` points to. False without memory, and the
// array is then unchanged.
bool array_fit(void *pointer, size_t *capacity, size_t count, size_t item_size);

double wall_seconds(void);

void message_write(Message *message, const char *format, ...) PRINTF_LIKE(2, 3);
// Says why, and is false.
#define FAIL(why, ...) (message_write(why, __VA_ARGS__), false)
// Numbers as a key takes them, and back. "auto" is read as NaN.
Message numbers_text(const double *numbers, int count);
void parse_vector(const char *text, double vector[3]);
// One line on standard error.
void report(const char *text);

#endif
