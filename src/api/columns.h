// Fields as callers name them.
#ifndef API_COLUMNS_H
#define API_COLUMNS_H

#include "model/grains.h"

enum { MOST_COLUMNS = 64 };

// The fields of a caller's table, which has a row for each grain.
typedef struct {
    Field field[MOST_COLUMNS];
    size_t count;
} Columns;

// `names` is one or more names, separated by spaces.
Status columns_named(const char *names, Columns *columns, Error *error);
// Refuses a table that has not a row for each grain.
Status check_row_count(const Grains *grains, size_t count, Error *error);

#endif
