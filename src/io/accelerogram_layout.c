#include "io/accelerogram_layout.h"

#include <math.h>
#include <string.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "io/label_columns.h"
#include "io/path.h"
#include "io/table_header.h"

enum {
    MAX_WRAPPED = 10,    // numbers on a line that Fortran writes
    MAX_STRAY_ROWS = 20, // of numbers, in the text round the record

    MAX_COMPONENTS = 3 // more columns than these, with no time, are one record in wrapped lines
};

static const double *numbers_of(const RecordFile *file, size_t row)
{
    return file->all.numbers + file->rows[row].first;
}

static size_t number_count(const RecordFile *file)
{
    const NumberRow *last = &file->rows[file->row_count - 1];
    return last->first + last->width - file->rows->first;
}

size_t record_file_line(const RecordFile *file, const double *number)
{
    size_t row = 0;
    while (row + 1 < file->row_count && numbers_of(file, row + 1) <= number)
        row++;
    return file->rows[row].line;
}

// ---- The record's rows ----

// The record is the longest run of rows with no text between them.
static Status find_rows(RecordFile *file, Error *error)
{
    const NumberRows *all = &file->all;
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        for (end = first + 1; end < all->count && all->rows[end].texts_above == 0;)
            end++;
        if (end - first >= file->row_count + (first > 0 && end - first > 1)) {
            file->run = file->rows = all->rows + first;
            file->row_count = end - first;
        }
    }
    file->text.number = 0;
    if (file->row_count == 0)
        return BAD_INPUT(error, "no line holds numbers alone; give a PEER AT2 file, a column of "
                                "accelerations, or columns of time and acceleration");
    return RUBBLE_OK;
}

static void drop_first_row(RecordFile *file)
{
    file->rows++;
    file->row_count--;
}

static bool is_count(double number)
{
    return number >= 2 && number == floor(number);
}

// A first row such as "4684 0.01" or "4684" gives the count and the step.
static void take_count_row(RecordFile *file)
{
    if (file->row_count < 3 || file->rows->width > 2)
        return;
    const double *first = numbers_of(file, 0), *second = numbers_of(file, 1);
    size_t width = file->rows->width, next_width = file->rows[1].width;
    double numbers = (double)(number_count(file) - width), rows = (double)file->row_count - 1;
    bool swapped = width == 2 && next_width != 2 && !is_count(first[0]);
    double count = first[swapped], step = width == 2 ? first[!swapped] : 0;
    double peak = 0;
    bool fractions = false;
    for (const double *number = second; number < first + number_count(file); number++) {
        peak = fmax(peak, fabs(*number));
        fractions |= *number != floor(*number);
    }
    bool fits = count == numbers || count == rows || (width == 1 && count == numbers - 1);
    // A row like the others is a count only if it cannot well be a point.
    bool apart = width != next_width ||
                 (width == 2 ? fits && count > second[0]
                             : count > (fits && fractions ? 1 : 100) * peak && peak > 0);
    if (!is_count(count) || !apart || (width == 2 && step <= 0))
        return;
    drop_first_row(file);
    if (width == 1 && file->rows->width == 1 && second[0] > 0 &&
        count == (double)number_count(file) - 1) {
        step = second[0];
        drop_first_row(file);
    }
    file->header.count = count;
    file->header.count_is_firm = true;
    if (step > 0)
        state(&file->header.step, step);
}

// Leaves the text at the first line after `row` that is no blank line or comment, if there is one.
static Status read_line_under(RecordFile *file, const NumberRow *row, Error *error)
{
    Text *text = &file->text;
    TRY(text_return(text, file->top, error));
    do
        TRY(text_next(text, error));
    while (text->line && (text->number <= row->line || number_rows_skip(text->line)));
    return RUBBLE_OK;
}

static Status text_between(RecordFile *file, const NumberRow *above, Error *error)
{
    TRY(read_line_under(file, above, error));
    return BAD_INPUT(error,
                     "\"%.60s\" stands between rows of numbers; write it in plain numbers, start "
                     "it with #, or keep one record in the file",
                     file->text.line ? trim(file->text.line) : "");
}

// Numbers in the header or under the record may be a part of it that a faulty line has cut off.
static Status check_stray_rows(RecordFile *file, Error *error)
{
    const NumberRow *top = file->all.rows, *bottom = top + file->all.count;
    const NumberRow *first = file->run, *end = file->rows + file->row_count;
    uint32_t width = file->rows->width;
    bool many = (first - top) + (bottom - end) > MAX_STRAY_ROWS;
    if (!many && file->header.count == (double)file->count)
        return RUBBLE_OK;
    if (first > top && (many || (first->texts_above == 1 && first[-1].width == width)))
        return text_between(file, first - 1, error);
    if (end < bottom && (many || (end->texts_above == 1 && end->width <= width)))
        return text_between(file, end - 1, error);
    for (const NumberRow *row = top; row < bottom; row++)
        if (row->width == width && (row < first || row >= end)) {
            warn(file->warnings,
                 "%s:%u: these numbers stand apart from the record, and are left out", file->path,
                 row->line);
            break;
        }
    return RUBBLE_OK;
}

// In a single column, a blank line may be a cell that has lost its number.
static void check_blank_lines(RecordFile *file)
{
    size_t blanks = 0, last = 0;
    for (size_t i = 1; i < file->row_count; i++) {
        blanks += file->rows[i].blank_above;
        last = file->rows[i].blank_above ? i : last;
    }
    if (blanks > 0 && blanks < file->row_count - 1 && file->rows->width == 1 &&
        file->header.count == 0)
        warn(file->warnings, "%s:%u: the blank line above is not counted as a point", file->path,
             file->rows[last].line);
}

// ---- The text round them ----

// Whether the line has a cell for each column, and no numbers.
static bool split_headings(RecordFile *file, const char *line, char delimiter)
{
    Cells *cells = &file->cells;
    const char *comment = table_comment(line);
    number_rows_split(&file->all, cells, comment ? comment : line, delimiter);
    if (delimiter == BLANKS)
        cells_join_units(cells);
    return cells->count == (int)file->rows->width && cells_count_numbers(cells) == 0;
}

// Returns the delimiter that makes the line a row of names or of units, or 0.
static char read_headings(RecordFile *file, const char *line)
{
    const char delimiters[] = {'\t', ';', '|', ',', BLANKS};
    const Cell *cell = file->cells.cell;
    size_t width = file->rows->width, known = 0;
    // Over one column, more than one word is a title.
    size_t d = width == 1 && !file->all.labels ? COUNT_OF(delimiters) - 1 : 0;
    while (d < COUNT_OF(delimiters) && !split_headings(file, line, delimiters[d]))
        d++;
    if (d == COUNT_OF(delimiters))
        return 0;
    for (size_t i = 0; i < width; i++) {
        file->headings[i] = heading_of(cell[i]);
        known += file->headings[i].quantity != QUANTITY_UNKNOWN;
    }
    Quantity *first = &file->headings->quantity;
    // pandas leaves the heading of its index empty.
    *first = known && cell->length == 0 ? QUANTITY_INDEX : *first;
    // So are words such as "Acceleration record" over two.
    file->headed = known == width || *first == QUANTITY_TIME || *first == QUANTITY_INDEX ||
                   (known && delimiters[d] != BLANKS);
    if (!file->headed)
        memset(file->headings, 0, width * sizeof *file->headings);
    return file->headed ? delimiters[d] : 0;
}

// The last line may have held only units, under a line of names.
static void read_upper_headings(RecordFile *file, const char *line, char delimiter)
{
    if (file->rows->width == 1 || !split_headings(file, line, delimiter))
        return;
    for (size_t i = 0; i < file->rows->width; i++) {
        Heading *heading = &file->headings[i], upper = heading_of(file->cells.cell[i]);
        if (upper.quantity == QUANTITY_SPECTRUM ||
            (heading->quantity == QUANTITY_UNKNOWN && (i > 0 || upper.quantity == QUANTITY_TIME)))
            heading->quantity = upper.quantity;
    }
}

static bool is_failure(Cell cell)
{
    static const char *const words[] = {"nan",       "-nan", "inf", "-inf", "infinity",
                                        "-infinity", "na",   "n/a", "null", "none"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (cell_is(cell, words[i]))
            return true;
    return cell.length == 0 || (*cell.text == '#' && cell.length > 1);
}

// The line of text next to the record may be a faulty row of it.
static Status check_neighbour(RecordFile *file, bool under_headings, Error *error)
{
    const char *line = file->text.line;
    Cells *cells = &file->cells;
    number_rows_split(&file->all, cells, line, file->all.delimiter);
    int numbers = cells_count_numbers(cells), failures = 0;
    for (int i = 0; i < cells->count; i++)
        failures += is_failure(cells->cell[i]);
    if (failures > 0 && numbers + failures == cells->count)
        return BAD_INPUT(error, "a value is missing in \"%.60s\"; give a number for each point",
                         line);
    CellNumber number;
    bool like_a_row =
        cell_number(cell_at(cells, 0), &number) || (numbers > 0 && file->all.delimiter != BLANKS);
    if ((like_a_row && cells->count <= (int)file->rows->width) ||
        (under_headings && strpbrk(line, "0123456789")))
        warn(file->warnings, "%s:%zu: \"%.60s\" is taken as text, and not as part of the record",
             file->path, file->text.number, line);
    return RUBBLE_OK;
}

static Status read_line_at(Text *text, TextMark mark, Error *error)
{
    TRY(text_return(text, mark, error));
    TRY(text_next(text, error));
    return text->line ? RUBBLE_OK
                      : BAD_INPUT(error, "the file changed while it was being read; try again");
}

// The header's last line holds names, or units under names, or neither.
static Status read_last_lines(RecordFile *file, TextMark before, TextMark last, Error *error)
{
    Text *text = &file->text;
    TRY(read_line_at(text, last, error));
    char delimiter = read_headings(file, text->line);
    if (before.number < last.number) {
        TRY(read_line_at(text, before, error));
        if (delimiter)
            read_upper_headings(file, text->line, delimiter);
        else if (before.number + 1 == last.number)
            read_headings(file, text->line);
    }
    TRY(read_line_at(text, last, error));
    if (delimiter || file->run != file->rows || number_rows_skip(text->line))
        return RUBBLE_OK;
    return check_neighbour(file, file->headed, error);
}

static Status read_header(RecordFile *file, Error *error)
{
    Text *text = &file->text;
    TextMark last = {0}, before = {0};
    size_t lines = 0;
    bool facts = false;
    TRY(text_return(text, file->top, error));
    while (text->number + 1 < file->run->line) {
        TextMark start = text_mark(text);
        TRY(read_line_at(text, start, error));
        if (table_is_empty_row(text->line) || table_is_rule(text->line))
            continue;
        facts = record_header_read(&file->header, text->line);
        before = lines++ > 0 ? last : start;
        last = start;
    }
    return lines == 0 || facts ? RUBBLE_OK : read_last_lines(file, before, last, error);
}

static Status read_footer(RecordFile *file, Error *error)
{
    TRY(read_line_under(file, &file->rows[file->row_count - 1], error));
    return file->text.line ? check_neighbour(file, false, error) : RUBBLE_OK;
}

// ---- Columns ----

static Status wrong_quantity(Quantity quantity, Error *error)
{
    return BAD_INPUT(error,
                     "the file holds %s; give the accelerations in time, which PEER keeps in "
                     "the .AT2 file",
                     quantity == QUANTITY_VELOCITY       ? "velocities"
                     : quantity == QUANTITY_DISPLACEMENT ? "displacements"
                     : quantity == QUANTITY_SPECTRUM     ? "a spectrum"
                                                         : "no column of accelerations");
}

static Status several_columns(size_t count, Error *error)
{
    return BAD_INPUT(error,
                     "%zu columns could be the acceleration; keep one and the time, or name them "
                     "in a header such as time,acceleration,velocity",
                     count);
}

// Returns how many columns hold the quantity, and gives the first.
static size_t find_column(const RecordFile *file, Quantity quantity, size_t *column)
{
    size_t found = 0;
    for (size_t i = file->rows->width; i-- > 0;)
        if (file->headings[i].quantity == quantity) {
            *column = i;
            found++;
        }
    return found;
}

static Status choose_columns(RecordFile *file, Error *error)
{
    Heading *headings = file->headings;
    size_t width = file->rows->width, time = 0, value = 0, other = 0;
    if (find_column(file, QUANTITY_SPECTRUM, &other))
        return wrong_quantity(QUANTITY_SPECTRUM, error);
    file->times_named = find_column(file, QUANTITY_TIME, &time) > 0;
    if (width > 1 && !file->times_named && headings->quantity == QUANTITY_UNKNOWN)
        headings->quantity = QUANTITY_TIME;
    size_t times = find_column(file, QUANTITY_TIME, &time);
    size_t unknown = find_column(file, QUANTITY_UNKNOWN, &other);
    size_t named = find_column(file, QUANTITY_ACCELERATION, &value);
    if (named + unknown == 0)
        return wrong_quantity(headings[width - 1].quantity, error);
    if (times > 1)
        return BAD_INPUT(error, "%zu columns could be the time; keep one", times);
    if (named > 1 || (named == 0 && unknown > 1))
        return several_columns(named ? named : unknown, error);
    if (named ? unknown > 0 : file->all.labels > 0)
        warn(file->warnings, "%s: %s", file->path,
             named ? "the column headed as the acceleration is read, and other numbers are left out"
                   : "no heading names the acceleration, so the one column of numbers is read");
    value = named ? value : other;
    if (named)
        file->header.quantity = QUANTITY_ACCELERATION;
    if (headings[value].unit.value > 0)
        state(&file->header.unit, headings[value].unit.value);
    file->header.unit.unclear |= headings[value].unit.unclear;
    file->time_unit = headings[time].unit;
    file->values = numbers_of(file, 0) + value;
    file->times = times ? numbers_of(file, 0) + time : NULL;
    file->count = file->row_count;
    file->stride = width;
    return RUBBLE_OK;
}

static bool rises(const double *numbers, size_t count, size_t stride)
{
    size_t rising = 0;
    for (size_t i = stride; i < count; i += stride)
        rising += numbers[i] > numbers[i - stride];
    // A faulty time or two must not turn a table into something else.
    return count > stride && 10 * rising >= 9 * ((count - 1) / stride);
}

// Values that run along each line and on into the next, as in PEER's files.
static Status take_wrapped(RecordFile *file, Error *error)
{
    const RecordHeader *header = &file->header;
    size_t count = number_count(file), last_row = count - file->rows[file->row_count - 1].width;
    file->values = numbers_of(file, 0);
    // Some programs fill the last line with zeros.
    while (header->count > (double)last_row && (double)count > header->count &&
           file->values[count - 1] == 0)
        count--;
    file->count = count;
    file->stride = 1;
    if (header->count > 0 || file->row_count == 1)
        return RUBBLE_OK;
    if (file->row_count <= MAX_COMPONENTS + 1 && file->rows->width > MAX_WRAPPED &&
        rises(file->values, file->rows->width, 1))
        return BAD_INPUT(error, "the first row looks like times; turn the rows into columns");
    if (file->rows->width <= MAX_COMPONENTS)
        return several_columns(file->rows->width, error);
    warn(file->warnings,
         "%s: the %u numbers on each line are read as successive points; add the line NPTS= %zu "
         "above them to confirm it",
         file->path, file->rows->width, count);
    return RUBBLE_OK;
}

static Status check_widths(RecordFile *file, size_t rows, Error *error)
{
    for (size_t i = 1; i < file->row_count; i++) {
        unsigned width = file->rows[i].width;
        if (width == file->rows->width || (i >= rows && width < file->rows->width))
            continue;
        file->text.number = file->rows[i].line;
        return BAD_INPUT(error, "the row has %u number%s where the first has %u; correct it", width,
                         width == 1 ? "" : "s", file->rows->width);
    }
    return RUBBLE_OK;
}

static Status arrange(RecordFile *file, Error *error)
{
    const double *numbers = numbers_of(file, 0);
    size_t width = file->rows->width, count = number_count(file);
    bool counted = file->header.count == (double)count && width > 1;
    bool pairs = width > 2 && width % 2 == 0 && count % 2 == 0 && file->row_count > 2 &&
                 rises(numbers, count, 2) && !file->headed;
    bool table = width <= 2 || file->headed || file->header.count == (double)file->row_count ||
                 (rises(numbers, count, width) && !file->header.count_is_firm);
    file->text.number = 0;
    if (counted)
        return take_wrapped(file, error);
    TRY(check_widths(file, file->row_count - (pairs || !table), error));
    if (!pairs)
        return table ? choose_columns(file, error) : take_wrapped(file, error);
    file->times = numbers;
    file->values = numbers + 1;
    file->count = count / 2;
    file->stride = 2;
    return RUBBLE_OK;
}

static Status check_count(RecordFile *file, Error *error)
{
    const RecordHeader *header = &file->header;
    file->text.number = 0;
    if (header->count_is_firm && header->count != (double)file->count)
        return BAD_INPUT(error,
                         "the header says %.15g points, but there are %zu; get the whole file, or "
                         "correct the header",
                         header->count, file->count);
    if (file->count < 2)
        return BAD_INPUT(error, "the record has one point; give at least two");
    if (header->count > 0 && header->count != (double)file->count)
        warn(file->warnings, "%s: the header speaks of %.15g points, but there are %zu", file->path,
             header->count, file->count);
    return RUBBLE_OK;
}

static Status check_quantity(const RecordFile *file, Error *error)
{
    Quantity quantity = path_has_extension(file->path, ".vt2")   ? QUANTITY_VELOCITY
                        : path_has_extension(file->path, ".dt2") ? QUANTITY_DISPLACEMENT
                                                                 : file->header.quantity;
    return quantity > QUANTITY_ACCELERATION ? wrong_quantity(quantity, error) : RUBBLE_OK;
}

Status record_file_lay_out(RecordFile *file, Error *error)
{
    file->top = text_mark(&file->text);
    file->text.plain = true;
    TRY(label_columns_find(&file->text, &file->cells, &file->all, error));
    TRY(number_rows_read(&file->text, &file->cells, &file->all, error));
    TRY(find_rows(file, error));
    take_count_row(file);
    TRY(read_header(file, error));
    TRY(read_footer(file, error));
    TRY(arrange(file, error));
    TRY(check_quantity(file, error));
    TRY(check_stray_rows(file, error));
    check_blank_lines(file);
    return check_count(file, error);
}
