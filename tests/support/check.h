// cmocka, with assertions for doubles and messages.
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_below(value, bound) check_below(value, bound, #value, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

// NaN fails each of these.
void check_near(double value, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_below(double value, double bound, const char *what, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
