// What the text above an accelerogram's numbers says about them.
#ifndef IO_ACCELEROGRAM_HEADER_H
#define IO_ACCELEROGRAM_HEADER_H

#include "io/cells.h"

typedef enum {
    QUANTITY_UNKNOWN,
    QUANTITY_TIME,
    QUANTITY_ACCELERATION,
    QUANTITY_VELOCITY,
    QUANTITY_DISPLACEMENT,
    QUANTITY_SPECTRUM,
    QUANTITY_INDEX
} Quantity;

// Starts as {0}. A header that gives two different values has given none.
typedef struct {
    double value; // 0 if not stated
    bool unclear;
} Stated;

typedef struct {
    Stated unit, step;  // in m/s2 and s
    double count;       // 0 if not stated
    bool count_is_firm; // from a label such as NPTS, and not from prose
    Quantity quantity;
} RecordHeader;

typedef struct {
    Quantity quantity;
    Stated unit; // in s or m/s2
} Heading;

void state(Stated *stated, double value);

// The size in m/s2 of a unit such as "g", "Gal" or "cm/sec/sec", or 0 if it is none.
double acceleration_unit(const char *text);

// Returns whether the line gave a step or a count.
bool record_header_read(RecordHeader *header, const char *line);

// What a column's name, or the unit under it, says.
Heading heading_of(Cell cell);

#endif
