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

void report(const char *text)
{
    fprintf(stderr, "rubble: %s\n", text);
}

Label label(const char *format, ...)
{
    Label result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Label number_label(double value)
{
    if (!isfinite(value))
        return label("–");
    double size = fabs(value);
    if (size >= 999.5 && size < 99999.5)
        return label("%.0f", value);
    if (size == 0 || (size >= 1e-3 && size < 999.5))
        return label("%.3g", value + 0.0);
    Label printed = label("%.2e", value);
    char *exponent = strchr(printed.text, 'e');
    *exponent = '\0';
    return label("%ge%ld", strtod(printed.text, NULL), strtol(exponent + 1, NULL, 10));
}

Label unit_label(const char *unit)
{
    static const char *const forms[][2] = {
        {"m^0.5", "√m"}, {"m2", "m²"}, {"m3", "m³"}, {"h2", "h²"}, {"s2", "s²"}};
    Label result = label("%s", unit);
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        const char *found = strstr(result.text, forms[form][0]);
        if (found)
            result = label("%.*s%s%s", (int)(found - result.text), result.text, forms[form][1],
                           found + strlen(forms[form][0]));
    }
    return result;
}

Label quantity_label(double value, const char *unit)
{
    return *unit && isfinite(value) ? label("%s %s", number_label(value).text, unit)
                                    : number_label(value);
}

Label percent_label(double fraction)
{
    return isfinite(fraction) ? label("%.1f%%", 100 * fraction) : number_label(fraction);
}

Label count_label(double count)
{
    if (!(count >= 1000 && count < 1e15))
        return isfinite(count) ? label("%.0f", count) : number_label(count);
    count = round(count);
    return label("%s,%03.0f", count_label(floor(count / 1000)).text, fmod(count, 1000));
}

double round_below(double value)
{
    double power = pow(10, floor(log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

Label word_at(const char *words, int index)
{
    for (; index > 0 && *words; index--) {
        words += strcspn(words, " ");
        words += strspn(words, " ");
    }
    return label("%.*s", (int)strcspn(words, " "), words);
}

int word_index(const char *words, const char *word)
{
    for (int index = 0; *word_at(words, index).text; index++)
        if (!strcmp(word_at(words, index).text, word))
            return index;
    return -1;
}
