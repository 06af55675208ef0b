// What the libFuzzer harnesses share.
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

#include "rubble/rubble.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))
_Noreturn void fail(const char *what, const char *file, int line);

// Writes a file in the working folder, which run.sh makes a scratch one, and returns `name`.
const char *put_file(const char *name, const void *bytes, size_t size);
// Steps, measures, and checks that the run saves a checkpoint that opens.
void exercise(rubble_sim *sim);

#endif
