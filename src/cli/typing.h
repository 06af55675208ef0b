// Words and numbers as people type them.
#ifndef CLI_TYPING_H
#define CLI_TYPING_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { UNLIKE, SAME_START, ONE_SLIP, SAME_LETTERS } Likeness;

// How near `typed` is to `word`, letter case aside. A slip is a letter lost, added or changed, or
// two swapped.
Likeness likeness(const char *typed, const char *word);
// Cuts spaces from both ends, in place.
char *strip_spaces(char *text);
// Accepts "20000" and "2e4".
bool read_whole(const char *text, double min, double max, int64_t *number);
// A real time above 0: "90", "90 s", "1.5 min" or "2h".
bool read_seconds(const char *text, double *seconds);

#endif
