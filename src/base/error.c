#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_message(Error *error, const char *format, va_list arguments)
{
    vsnprintf(error->message, sizeof error->message, format, arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
}

void error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_message(error, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *format, ...)
{
    Error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    write_message(error, format, arguments);
    va_end(arguments);
    strncat(error->message, cause.message, sizeof error->message - strlen(error->message) - 1);
}
