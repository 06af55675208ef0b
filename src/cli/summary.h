// The measures of one state, as text, JSON or a row of the log.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "rubble/rubble.h"

enum { MOST_ENTRIES = 128, ENTRY_SIZE = 32, ROW_SIZE = MOST_ENTRIES * ENTRY_SIZE };

typedef struct {
    const char *name;
    double number;
    char word[ENTRY_SIZE]; // "" for a number
} Entry;

typedef struct {
    Entry entries[MOST_ENTRIES];
    size_t count;
} Summary;

rubble_status summary_take(rubble_sim *sim, Summary *summary);
// Adds what the log leaves out.
void summary_add_timing(rubble_sim *sim, Summary *summary);

// A finite number in the fewest digits that read back exactly.
const char *exact_text(double number, char text[ENTRY_SIZE]);
// One line of CSV each, with its line break.
void summary_header(char line[ROW_SIZE]);
void summary_row(const Summary *summary, char line[ROW_SIZE]);

void summary_print_json(const Summary *summary);
// `sim` gives the units. Measures of bonds and heat are left out of a run that has none.
void summary_print_text(const Summary *summary, rubble_sim *sim);

#endif
