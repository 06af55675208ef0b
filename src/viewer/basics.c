#include "viewer/basics.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Box cut_top(Box *box, float height)
{
    box->y += height;
    box->h -= height;
    return (Box){box->x, box->y - height, box->w, height};
}

Box cut_bottom(Box *box, float height)
{
    box->h -= height;
    return (Box){box->x, box->y + box->h, box->w, height};
}

Box cut_left(Box *box, float width)
{
    box->x += width;
    box->w -= width;
    return (Box){box->x - width, box->y, width, box->h};
}

Box cut_right(Box *box, float width)
{
    box->w -= width;
    return (Box){box->x + box->w, box->y, width, box->h};
}

bool array_fit(void *pointer, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return true;
    size_t wanted = count > *capacity + *capacity / 2 ? count : *capacity + *capacity / 2;
    void *items;
    memcpy(&items, pointer, sizeof items);
    items = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    if (!items)
        return false;
    memcpy(pointer, &items, sizeof items);
    *capacity = wanted;
    return true;
}

double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void message_write(Message *message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}

Message numbers_text(const double *numbers, int count)
{
    Message written = {""};
    for (int index = 0; index < count; index++) {
        Message before = written;
        message_write(&written, "%s%s%.12g", before.text, index ? " " : "", numbers[index]);
    }
    return written;
}

void parse_vector(const char *text, double vector[3])
{
    bool automatic = !strcmp(text, "auto");
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        double value = strtod(text, &end);
        vector[axis] = automatic ? NAN : value;
        text = end;
    }
}

void report(const char *text)
{
    fprintf(stderr, "rubble: %s\n", text);
}
