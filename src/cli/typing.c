#include "cli/typing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TELLING_LENGTH = 3 }; // anything is one slip from a shorter word

static bool same(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

// `a` and `b` differ in their first letters.
static bool one_slip_apart(const char *a, const char *b)
{
    if ((*a && same(a + 1, b)) || (*b && same(a, b + 1)))
        return true;
    return *a && *b && (same(a + 1, b + 1) || (a[0] == b[1] && a[1] == b[0] && same(a + 2, b + 2)));
}

Likeness likeness(const char *typed, const char *word)
{
    if (same(typed, word))
        return SAME_LETTERS;
    size_t shared = 0;
    while (typed[shared] && strncasecmp(typed + shared, word + shared, 1) == 0)
        shared++;
    if (strlen(word) >= TELLING_LENGTH && one_slip_apart(typed + shared, word + shared))
        return ONE_SLIP;
    return shared >= TELLING_LENGTH ? SAME_START : UNLIKE;
}

char *strip_spaces(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    return text + strspn(text, " ");
}

bool read_whole(const char *text, double min, double max, int64_t *number)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max) || value != floor(value))
        return false;
    *number = (int64_t)value;
    return true;
}

bool read_seconds(const char *text, double *seconds)
{
    char *unit;
    double value = strtod(text, &unit);
    unit += strspn(unit, " ");
    double scale = !*unit || same(unit, "s") ? 1 : same(unit, "min") ? 60 : same(unit, "h") * 3600;
    *seconds = value * scale;
    return *seconds > 0 && isfinite(*seconds);
}
