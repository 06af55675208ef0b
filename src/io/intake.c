#include "io/intake.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/decimal.h"
#include "base/memory.h"

#define ZERO_CELSIUS 273.15

bool parse_count(const char *text, int64_t *count)
{
    double value = 0;
    const char *end = decimal_read(skip_blanks(text), &value);
    if (!end || *skip_blanks(end) || !(value >= 0 && value < 0x1p62) || value != floor(value))
        return false;
    *count = (int64_t)value;
    return true;
}

void intake_offer(Intake *intake, int column, ColumnName name)
{
    if (!name.claim)
        return;
    Source *source = &intake->sources[name.field];
    if (name.claim > source->name.claim) {
        *source = (Source){.name = name, .column = column, .twin = -1};
    } else if (name.claim == source->name.claim) {
        source->twin = column;
        source->twin_name = name;
    }
}

void intake_set_units(Intake *intake, Cell style)
{
    static const struct {
        const char *style, *units[3];
    } styles[] = {{"si", {"kg", "m", "s"}}, {"t-m-h", {"t", "m", "h"}}, {"cgs", {"g", "cm", "s"}}};
    for (size_t i = 0; i < COUNT_OF(styles); i++)
        if (cell_is(style, styles[i].style))
            memcpy(intake->file_units, styles[i].units, sizeof intake->file_units);
}

static Status column_factor(const Intake *intake, const ColumnName *name, double *factor,
                            Error *error)
{
    const FieldInfo *field = &field_table[name->field];
    const char *const *base = intake->file_units;
    char unit[CELL_SIZE];
    if (is_celsius_for(name->field, name->unit))
        snprintf(unit, sizeof unit, "K");
    else if (*name->unit || !base[0])
        snprintf(unit, sizeof unit, "%s", name->unit);
    else
        snprintf(unit, sizeof unit, "%s^%g %s^%g %s^%g K^%g", base[0], field->dimension.mass,
                 base[1], field->dimension.length, base[2], field->dimension.time,
                 field->dimension.temperature);
    Status status = unit_factor(unit, field->dimension, intake->system, factor, error);
    if (status != RUBBLE_OK)
        error_prefix(error, "column %s: ", field->name);
    *factor *= name->scale;
    return status;
}

Status intake_begin(Intake *intake, Error *error)
{
    intake->used_count = 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Source *source = &intake->sources[field];
        if (!source->name.claim && (field == FIELD_X || field == FIELD_Y))
            return BAD_INPUT(error, "there is no %s column; grains need at least x and y",
                             field_table[field].name);
        if (!source->name.claim)
            continue;
        TRY(column_factor(intake, &source->name, &source->factor, error));
        if (source->twin >= 0)
            TRY(column_factor(intake, &source->twin_name, &source->twin_factor, error));
        TRY(grains_add_field(intake->grains, field, error));
        intake->used[intake->used_count++] = field;
    }
    return RUBBLE_OK;
}

Status intake_expect(Intake *intake, int64_t count, Error *error)
{
    if (count > MAX_GRAINS)
        return BAD_INPUT(error, "%" PRId64 " grains are more than the limit of %d; use fewer",
                         count, MAX_GRAINS);
    if ((size_t)count * (size_t)intake->used_count * sizeof(double) > memory_limit())
        return FAIL(error, RUBBLE_NO_MEMORY,
                    "%" PRId64 " grains need more than the %zu MiB of memory that there is; use "
                    "fewer",
                    count, memory_limit() >> 20);
    return RUBBLE_OK;
}

// ---- Values ----

static void note_mark(Intake *intake, Cell cell, const CellNumber *number)
{
    Sighting *sighting = &(number->doubtful ? intake->doubtful : intake->sure)[number->mark];
    intake->grouped |= number->grouped;
    if (sighting->line == 0) {
        sighting->line = intake->text.number;
        cell_copy(cell, sighting->text);
    }
}

// A cell may carry its own unit, or a comment.
static bool own_unit(const Intake *intake, const ColumnName *name, Cell rest, double *factor,
                     bool *celsius)
{
    char text[CELL_SIZE];
    Error unused;
    if (*skip_blanks(rest.text) == '#' && is_blank(*rest.text))
        return true;
    if (!cell_copy(rest, text))
        return false;
    *celsius = is_celsius_for(name->field, text);
    if (unit_factor(*celsius ? "K" : text, field_table[name->field].dimension, intake->system,
                    factor, &unused) != RUBBLE_OK)
        return false;
    *factor *= name->scale;
    return true;
}

static Status read_flag(const char *field, Cell cell, double *value, Error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "f", "t", "n", "y"};
    CellNumber number;
    if (cell_lone_number(cell, &number) && (number.value == 0 || number.value == 1)) {
        *value = fabs(number.value);
        return RUBBLE_OK;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = (double)(i % 2);
        if (cell_is(cell, words[i]))
            return RUBBLE_OK;
    }
    return BAD_INPUT(error, "%s is \"%.*s\"; give 0 or 1, false or true, or no or yes", field,
                     cell_shown(cell), cell.text);
}

static Status read_value(Intake *intake, const ColumnName *name, double factor, Cell cell,
                         double *value, Error *error)
{
    const char *field = field_table[name->field].name;
    if (cell.length == 0)
        return BAD_INPUT(error, "%s is empty; give every grain a value, or remove the column",
                         field);
    if (name->field == FIELD_FIXED)
        return read_flag(field, cell, value, error);
    bool celsius = is_celsius_for(name->field, name->unit);
    CellNumber number;
    const char *end = cell.text + cell.length;
    if (!cell_number(cell, &number) ||
        (number.rest < end &&
         !own_unit(intake, name, (Cell){number.rest, (int)(end - number.rest)}, &factor, &celsius)))
        return BAD_INPUT(error, "%s is \"%.*s\", which is not a number; write one like 0.5 or 2e3",
                         field, cell_shown(cell), cell.text);
    if (number.doubtful && number.mark == intake->thousands)
        number.value = round(1000 * number.value);
    else
        note_mark(intake, cell, &number);
    *value = celsius ? number.value + ZERO_CELSIUS : number.value * factor;
    if (!isfinite(*value))
        return BAD_INPUT(error, "%s is %.*s, which is too large; numbers go up to 1e308", field,
                         cell_shown(cell), cell.text);
    return RUBBLE_OK;
}

Status intake_value(Intake *intake, Field field, Cell cell, double *value, Error *error)
{
    const Source *source = &intake->sources[field];
    TRY(read_value(intake, &source->name, source->factor, cell, value, error));
    if ((field == FIELD_RADIUS || field == FIELD_MASS) && !(*value > 0))
        return BAD_INPUT(error, "%s is %.*s; give a number above 0", field_table[field].name,
                         cell_shown(cell), cell.text);
    if (field == FIELD_TEMPERATURE && *value < 0)
        return BAD_INPUT(error,
                         "temperature is %.*s, which is below absolute zero; give kelvin, "
                         "or head the column temperature (C)",
                         cell_shown(cell), cell.text);
    if (!(field_table[field].flags & FIELD_WHOLE))
        return RUBBLE_OK;
    if (!is_whole_count(*value))
        return BAD_INPUT(error, "%s is %.*s; give a whole number from 0 to %.0f",
                         field_table[field].name, cell_shown(cell), cell.text, MAX_ID);
    *value = fabs(*value);
    return RUBBLE_OK;
}

static Status check_twin(Intake *intake, const Source *source, double value, Error *error)
{
    double other = 0;
    TRY(read_value(intake, &source->twin_name, source->twin_factor,
                   cell_at(&intake->cells, source->twin), &other, error));
    if (fabs(other - value) > 1e-12 * fabs(value))
        return BAD_INPUT(error, "columns %d and %d both give %s, and differ; rename one of them",
                         source->column + 1, source->twin + 1,
                         field_table[source->name.field].name);
    return RUBBLE_OK;
}

Status intake_add_row(Intake *intake, Error *error)
{
    Grains *grains = intake->grains;
    if (grains->count == grains->capacity || grains->count == MAX_GRAINS) {
        TRY(intake_expect(intake, (int64_t)grains->count + 1, error));
        TRY(grains_reserve(grains, grains->count + 1, error));
    }
    for (int i = 0; i < intake->used_count; i++) {
        Field field = intake->used[i];
        const Source *source = &intake->sources[field];
        double *value = &grains->field[field][grains->count];
        TRY(intake_value(intake, field, cell_at(&intake->cells, source->column), value, error));
        if (source->twin >= 0)
            TRY(check_twin(intake, source, *value, error));
    }
    grains->count++;
    return RUBBLE_OK;
}

// ---- The whole file ----

bool intake_settle_thousands(Intake *intake)
{
    DecimalMark mark = intake->sure[MARK_POINT].line ? MARK_COMMA : MARK_POINT;
    if (!intake->grouped || intake->sure[mark].line || !intake->doubtful[mark].line)
        return false;
    intake->thousands = mark;
    intake->doubtful[mark].line = 0;
    return true;
}

// "1,500" is one and a half only if nothing in the file speaks for decimal points, and the reverse.
static Status check_marks(Intake *intake, bool comma_locale, Error *error)
{
    const Sighting *sure = intake->sure;
    const Sighting *comma = &intake->doubtful[MARK_COMMA];
    const Sighting *point = &intake->doubtful[MARK_POINT];
    const Sighting *unsettled = NULL;
    if (comma->line &&
        (sure[MARK_POINT].line || point->line || !(comma_locale || sure[MARK_COMMA].line)))
        unsettled = comma;
    if (point->line && sure[MARK_COMMA].line)
        unsettled = point;
    if (!unsettled)
        return RUBBLE_OK;
    intake->text.number = unsettled->line;
    return BAD_INPUT(
        error,
        "\"%s\" is ambiguous, since its %s could mark decimals or thousands; write all "
        "numbers with a decimal point and no thousands marks",
        unsettled->text, unsettled == comma ? "comma" : "point");
}

static Status check_ids(const Grains *grains, Error *error)
{
    double id = NAN;
    TRY(grains_find_repeated_id(grains, &id, error));
    if (isnan(id))
        return RUBBLE_OK;
    size_t rows[2] = {0, 0};
    for (size_t i = 0, found = 0; i < grains->count && found < 2; i++)
        if (grains->field[FIELD_ID][i] == id)
            rows[found++] = i + 1;
    return BAD_INPUT(error,
                     "the id %.0f is in both row %zu and row %zu of the grains; give each grain "
                     "its own, or remove the id column",
                     id, rows[0], rows[1]);
}

static bool any_nonzero(const Grains *grains, Field field)
{
    for (size_t i = 0; grains->field[field] && i < grains->count; i++)
        if (grains->field[field][i] != 0)
            return true;
    return false;
}

Status intake_finish(Intake *intake, bool comma_locale, Error *error)
{
    Grains *grains = intake->grains;
    TRY(check_marks(intake, comma_locale, error));
    intake->text.number = 0;
    if (grains->count == 0)
        return BAD_INPUT(error, "the file has no grains; add a row for each under the header");
    grains->dim = 2;
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (field_is(field, FIELD_3D, 3) && any_nonzero(grains, field))
            grains->dim = 3;
    // Every CSV that rubble writes has the column, and a run with no fixed grain should not pay.
    if (!any_nonzero(grains, FIELD_FIXED))
        grains_drop_field(grains, FIELD_FIXED);
    return check_ids(grains, error);
}
