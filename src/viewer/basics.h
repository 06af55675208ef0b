// Small things that the whole viewer uses: screen geometry, memory, clocks and messages.
#ifndef VIEWER_BASICS_H
#define VIEWER_BASICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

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

// A short text returned by value, so that it can stand in an argument list.
typedef struct {
    char text[96];
} Label;

// NaN goes to `low`.
static inline double clamp(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline float clampf(float value, float low, float high)
{
    return value > low ? (value < high ? value : high) : low;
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
// One line on standard error.
void report(const char *text);

Label label(const char *format, ...) PRINTF_LIKE(1, 2);
// Three significant digits, and a dash for what is not a number.
Label number_label(double value);
// From the library's spelling, "t/(m^0.5 h2)", to "t/(√m h²)".
Label unit_label(const char *unit);
Label quantity_label(double value, const char *unit);
Label percent_label(double fraction);
// A whole number with its thousands set apart.
Label count_label(double count);
// The largest of 1, 2 or 5 times a power of ten that is at most `value`.
double round_below(double value);
// The word at `index` in a list separated by spaces; empty past the last.
Label word_at(const char *words, int index);
// The index of `word` in such a list, or -1.
int word_index(const char *words, const char *word);

#endif
