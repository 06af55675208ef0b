// What all grain formats share: columns become fields, and cells become checked numbers.
#ifndef IO_INTAKE_H
#define IO_INTAKE_H

#include "io/column_names.h"
#include "io/text.h"
#include "model/grains.h"

// Where a field comes from.
typedef struct {
    ColumnName name; // its claim is CLAIM_NONE if the file lacks the field
    int column;
    int twin; // another column with the same claim, which has to agree; or -1
    ColumnName twin_name;
    double factor, twin_factor;
} Source;

// The first number of some kind, to quote if the file turns out to be ambiguous.
typedef struct {
    size_t line;
    char text[CELL_SIZE];
} Sighting;

typedef struct {
    Text text;
    Cells cells;
    Grains *grains;
    UnitSystem system;
    const char *file_units[3]; // of mass, length and time, if the file states them for all columns
    Source sources[FIELD_COUNT];
    Field used[FIELD_COUNT];
    int used_count;
    Sighting sure[MARK_COUNT], doubtful[MARK_COUNT];
    bool grouped;          // some number shows that the file has thousands marks
    DecimalMark thousands; // which mark that is, once settled
} Intake;

// Offers a column for the field that it names.
void intake_offer(Intake *intake, int column, ColumnName name);
// Sets file_units from a name such as "si". Those of no fixed size, such as "lj", are left unset.
void intake_set_units(Intake *intake, Cell style);
// Call after the last offer. Adds the fields to the grains.
Status intake_begin(Intake *intake, Error *error);
// Refuses a count past the limits, before any time goes into reading it.
Status intake_expect(Intake *intake, int64_t count, Error *error);
// The value of one cell in the scene's units.
Status intake_value(Intake *intake, Field field, Cell cell, double *value, Error *error);
// Adds a grain from `cells`.
Status intake_add_row(Intake *intake, Error *error);
// Returns true if the rows must be read again, because a number such as "1,234.5" has shown that
// others such as "2,500" are thousands.
bool intake_settle_thousands(Intake *intake);
// The checks that need the whole file. `comma_locale` says that "1,500" alone is one and a half.
Status intake_finish(Intake *intake, bool comma_locale, Error *error);

// Reads a line that holds one whole number, not negative.
bool parse_count(const char *text, int64_t *count);

#endif
