// Reading grains, contacts and measures.
#include <stdio.h>
#include <string.h>

#include "api/handle.h"
#include "base/spelling.h"
#include "sim/findings.h"
#include "sim/measures.h"
#include "sim/survey.h"

enum { MOST_FIELDS = 32, FLOATS_A_CONTACT = 7, GRAINS_A_BATCH = 512 };

// A NULL array reads as 0, as z does in 2D.
typedef struct {
    Field field[MOST_FIELDS];
    const double *values[MOST_FIELDS];
    size_t count;
} Columns;

static Status find_field(const char *name, Field *field, Error *error)
{
    *field = field_named(name);
    if (*field != FIELD_COUNT && !(field_table[*field].flags & FIELD_PRIVATE))
        return RUBBLE_OK;
    Guess guess = {.typed = name};
    for (Field known = 0; known < FIELD_COUNT; known++)
        if (!(field_table[known].flags & FIELD_PRIVATE))
            guess_consider(&guess, field_table[known].name);
    if (guess.best)
        return BAD_INPUT(error, "unknown field \"%s\"; did you mean \"%s\"?", name, guess.best);
    return BAD_INPUT(error, "unknown field \"%s\"; rubble.h lists the fields", name);
}

static Status find_columns(Sim *sim, const char *names, Columns *columns, Error *error)
{
    TRY(sim_ready(sim, error));
    for (columns->count = 0; *(names += strspn(names, " ")); columns->count++) {
        char name[KEY_NAME_SIZE];
        size_t length = strcspn(names, " ");
        if (columns->count == MOST_FIELDS)
            return BAD_INPUT(error, "read at most %d fields at once", MOST_FIELDS);
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        names += length;
        Field *field = &columns->field[columns->count];
        TRY(find_field(name, field, error));
        TRY(sim_find_field(sim, *field, error));
        columns->values[columns->count] = sim->grains.field[*field];
    }
    return RUBBLE_OK;
}

static Status check_count(const Sim *sim, size_t count, Error *error)
{
    if (count != sim->grains.count)
        return BAD_INPUT(error, "there are %zu grains, not %zu; pass rubble_count()",
                         sim->grains.count, count);
    return RUBBLE_OK;
}

size_t rubble_count(const rubble_sim *sim)
{
    return sim->sim.grains.count;
}

static Status read_field(Sim *sim, const char *name, double *values, size_t count, Error *error)
{
    Field field = FIELD_COUNT;
    TRY(find_field(name, &field, error));
    TRY(sim_find_field(sim, field, error));
    TRY(check_count(sim, count, error));
    const double *from = sim->grains.field[field], *rank = sim->grains.field[FIELD_RANK];
    for (size_t i = 0; i < count; i++)
        values[(size_t)rank[i]] = from ? from[i] : 0;
    return RUBBLE_OK;
}

rubble_status rubble_read(rubble_sim *sim, const char *field, double *values, size_t count)
{
    return IN_C_LOCALE(sim, read_field(&sim->sim, field, values, count, &sim->error));
}

static Status read_grain(Sim *sim, size_t row, const char *names, double *values, Error *error)
{
    Columns columns;
    TRY(find_columns(sim, names, &columns, error));
    size_t i = grains_find(&sim->grains, FIELD_RANK, (double)row);
    if (i == sim->grains.count)
        return BAD_INPUT(error, "there is no row %zu among %zu grains", row, sim->grains.count);
    for (size_t c = 0; c < columns.count; c++)
        values[c] = columns.values[c] ? columns.values[c][i] : 0;
    return RUBBLE_OK;
}

rubble_status rubble_read_grain(rubble_sim *sim, size_t row, const char *fields, double *values)
{
    return IN_C_LOCALE(sim, read_grain(&sim->sim, row, fields, values, &sim->error));
}

static Status read_floats(Sim *sim, const char *names, const double origin[3], float *values,
                          size_t count, Error *error)
{
    Columns columns;
    TRY(find_columns(sim, names, &columns, error));
    TRY(check_count(sim, count, error));
    // In batches, so that the output is still in cache when its next column is written.
    for (size_t first = 0; first < count; first += GRAINS_A_BATCH) {
        size_t end = first + GRAINS_A_BATCH < count ? first + GRAINS_A_BATCH : count;
        for (size_t c = 0; c < columns.count; c++) {
            const double *from = columns.values[c];
            double shift = columns.field[c] <= FIELD_Z ? origin[columns.field[c] - FIELD_X] : 0;
            for (size_t i = first; i < end; i++)
                values[i * columns.count + c] = from ? (float)(from[i] - shift) : 0;
        }
    }
    return RUBBLE_OK;
}

rubble_status rubble_read_floats(rubble_sim *sim, const char *fields, const double origin[3],
                                 float *values, size_t count)
{
    return IN_C_LOCALE(sim, read_floats(&sim->sim, fields, origin, values, count, &sim->error));
}

typedef struct {
    const Grains *grains;
    Vector origin;
    float *values;
    size_t capacity, count;
} ContactCopy;

static void copy_contact(void *context, size_t i, size_t j, Vector force)
{
    ContactCopy *copy = context;
    if (j == A_WALL || copy->count++ >= copy->capacity)
        return;
    float *values = copy->values + (copy->count - 1) * FLOATS_A_CONTACT;
    Vector first = vector_subtract(grains_get(copy->grains, FIELD_X, i), copy->origin);
    Vector second = vector_subtract(grains_get(copy->grains, FIELD_X, j), copy->origin);
    for (int axis = 0; axis < 3; axis++) {
        values[axis] = (float)first.at[axis];
        values[3 + axis] = (float)second.at[axis];
    }
    values[6] = (float)vector_length(force);
}

rubble_status rubble_read_contacts(rubble_sim *sim, const double origin[3], float *values,
                                   size_t capacity, size_t *count)
{
    ContactCopy copy = {&sim->sim.grains, {{origin[0], origin[1], origin[2]}}, values, capacity, 0};
    TRY(IN_C_LOCALE(sim, sim_visit_contacts(&sim->sim, copy_contact, &copy, &sim->error)));
    *count = copy.count;
    return RUBBLE_OK;
}

int rubble_wall(const rubble_sim *sim, size_t index, double point[3], double normal[3])
{
    const Surroundings *surroundings = &sim->sim.forces.settings.surroundings;
    if (index >= surroundings->wall_count)
        return 0;
    memcpy(point, surroundings->walls[index].point.at, sizeof(Vector));
    memcpy(normal, surroundings->walls[index].normal.at, sizeof(Vector));
    return 1;
}

const char *rubble_measure_name(size_t index)
{
    return summary_measure(index);
}

rubble_status rubble_measure(rubble_sim *sim, const char *name, double *value)
{
    return IN_C_LOCALE(sim, sim_measure(&sim->sim, name, value, &sim->error));
}

const char *rubble_measure_unit(rubble_sim *sim, const char *name)
{
    UnitSystem units = scene_units(&sim->sim.scene);
    return IN_C_LOCALE(sim, measure_unit(name, units, sim->text, &sim->error)) ? NULL : sim->text;
}
