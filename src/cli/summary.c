#include "cli/summary.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cli/gauges.h"

enum { EXACT_DIGITS = 17, READABLE_DIGITS = 6 };

static void add_entry(Summary *summary, const char *name, double number)
{
    if (summary->count < MOST_ENTRIES)
        summary->entries[summary->count++] = (Entry){name, number, ""};
}

void summary_init(Summary *summary)
{
    summary->count = 0;
    for (size_t m = 0; rubble_measure_name(m); m++) {
        add_entry(summary, rubble_measure_name(m), NAN);
        if (strcmp(rubble_measure_name(m), "gamma") == 0)
            add_entry(summary, "integrator", NAN);
    }
}

rubble_status summary_take(rubble_sim *sim, Summary *summary)
{
    summary_init(summary);
    rubble_status status = RUBBLE_OK;
    for (size_t e = 0; e < summary->count && status == RUBBLE_OK; e++) {
        Entry *entry = &summary->entries[e];
        if (strcmp(entry->name, "integrator") == 0)
            snprintf(entry->word, ENTRY_SIZE, "%s", rubble_get(sim, "time.integrator"));
        else
            status = rubble_measure(sim, entry->name, &entry->number);
    }
    return status;
}

void summary_add_timing(rubble_sim *sim, Summary *summary)
{
    add_entry(summary, "step_seconds", gauge(sim, "step_seconds"));
}

// Counts are written in full, and other numbers in the fewest digits that read back exactly, or
// `most_digits`. A number that is not finite is "".
static const char *entry_text(const Entry *entry, int most_digits, char text[ENTRY_SIZE])
{
    double number = entry->number;
    if (!isfinite(number))
        return entry->word;
    bool is_count = number == floor(number) && fabs(number) < 1e15;
    int digits = is_count || most_digits > 15 ? 15 : most_digits;
    do
        snprintf(text, ENTRY_SIZE, "%.*g", digits, number);
    while (digits++ < most_digits && strtod(text, NULL) != number);
    return text;
}

static void join(const Summary *summary, bool names, char line[ROW_SIZE])
{
    size_t length = 0;
    for (size_t e = 0; e < summary->count && length < ROW_SIZE; e++) {
        const Entry *entry = &summary->entries[e];
        char text[ENTRY_SIZE];
        length += (size_t)snprintf(line + length, ROW_SIZE - length, "%s%c",
                                   names ? entry->name : entry_text(entry, EXACT_DIGITS, text),
                                   e + 1 < summary->count ? ',' : '\n');
    }
}

void summary_header(const Summary *summary, char line[ROW_SIZE])
{
    join(summary, true, line);
}

void summary_row(const Summary *summary, char line[ROW_SIZE])
{
    join(summary, false, line);
}

// One measure: a single entry, or the three parts of a vector.
typedef struct {
    char name[ENTRY_SIZE];
    size_t parts;
} Quantity;

static Quantity quantity_at(const Entry *entry)
{
    int length = (int)strlen(entry->name);
    Quantity quantity = {.parts =
                             length > 2 && strcmp(entry->name + length - 2, "_x") == 0 ? 3 : 1};
    snprintf(quantity.name, ENTRY_SIZE, "%.*s", quantity.parts > 1 ? length - 2 : length,
             entry->name);
    return quantity;
}

void summary_print_json(const Summary *summary)
{
    for (size_t e = 0; e < summary->count;) {
        Quantity quantity = quantity_at(&summary->entries[e]);
        printf("%s\"%s\": %s", e ? ", " : "{", quantity.name, quantity.parts > 1 ? "[" : "");
        for (size_t part = 0; part < quantity.parts; part++, e++) {
            char buffer[ENTRY_SIZE];
            const char *text = entry_text(&summary->entries[e], EXACT_DIGITS, buffer);
            const char *quote = *summary->entries[e].word ? "\"" : "";
            printf("%s%s%s%s", part ? ", " : "", quote, *text ? text : "null", quote);
        }
        fputs(quantity.parts > 1 ? "]" : "", stdout);
    }
    puts("}");
}

static bool among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static const char *unit_of(const char *name, rubble_sim *sim)
{
    static const char *const keys[][2] = {
        {"time", "time.dt"},        {"dt", "time.dt"},          {"k", "contact.k"},
        {"gamma", "contact.gamma"}, {"spin_period", "time.dt"}, {"bulk_density", "grains.density"}};
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++)
        if (strcmp(keys[k][0], name) == 0)
            return rubble_key_info(sim, keys[k][1], "unit");
    bool si = strcmp(rubble_get(sim, "world.units"), "si") == 0;
    if (among(name,
              (const char *[]){"kinetic", "potential", "elastic", "dissipated", "work", NULL}))
        return si ? "J" : "t m2/h2";
    if (among(name, (const char *[]){"largest_mass", "bound_mass", NULL}))
        return si ? "kg" : "t";
    if (strcmp(name, "momentum") == 0)
        return si ? "kg m/s" : "t m/h";
    if (strcmp(name, "angular_momentum") == 0)
        return si ? "kg m2/s" : "t m2/h";
    return "";
}

void summary_print_text(const Summary *summary, rubble_sim *sim)
{
    for (size_t e = 0; e < summary->count;) {
        Quantity quantity = quantity_at(&summary->entries[e]);
        printf("%-19s", quantity.name);
        for (size_t part = 0; part < quantity.parts; part++, e++) {
            char text[ENTRY_SIZE];
            printf(" %s", entry_text(&summary->entries[e], READABLE_DIGITS, text));
        }
        const char *unit = unit_of(quantity.name, sim);
        printf("%s%s\n", *unit ? " " : "", unit);
    }
}
