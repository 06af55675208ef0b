#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

void fail(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    abort();
}

const char *put_file(const char *name, const void *bytes, size_t size)
{
    // Emptying a file makes some file systems wait for the disk.
    remove(name);
    FILE *stream = fopen(name, "wb");
    REQUIRE(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
    return name;
}

void exercise(rubble_sim *sim)
{
    rubble_status status = rubble_step(sim, 3);
    REQUIRE(status == RUBBLE_OK || *rubble_error(sim));
    double value = 0;
    for (size_t i = 0; rubble_measure_name(i); i++)
        rubble_measure(sim, rubble_measure_name(i), &value);
    status = rubble_save(sim, "saved.rubble");
    // A state whose measures overflow is refused, since NaN is never written.
    if (status == RUBBLE_UNSTABLE)
        return;
    if (status != RUBBLE_OK || rubble_load(sim, "saved.rubble") != RUBBLE_OK)
        fail(rubble_error(sim), __FILE__, __LINE__);
}
