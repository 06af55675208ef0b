// Finds what a misspelt name was meant to be.
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *best; // NULL until a candidate is near enough
    size_t distance;
} Guess;

void guess_consider(Guess *guess, const char *candidate);

#endif
