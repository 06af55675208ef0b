#include "support/check.h"

#include <math.h>
#include <string.h>

void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.17g, not %.17g within %g\n", what, value, expected, tolerance);
    _fail(file, line);
}

void check_below(double value, double bound, const char *what, const char *file, int line)
{
    if (value < bound)
        return;
    print_error("%s is %.17g, not below %.17g\n", what, value, bound);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}
