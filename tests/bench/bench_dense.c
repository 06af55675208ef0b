// Times the dense Verlet step for run.py.
//
//     bench_dense N STEPS RHO G K GAMMA DT < (x, v, R) > (x, v, CPU seconds), all as raw doubles
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "rubble/dense.h"

enum { COUNT = 1, STEPS, RHO, GRAVITY, STIFFNESS, DAMPING, DT, ARGUMENTS };

static rubble_status time_steps(size_t n, const double *given, double *x, char *message)
{
    double *v = x + 2 * n, *R = v + 2 * n, *iM = R + n, *sRad = iM + n, *mmG = sRad + n * n;
    rubble_status status =
        rubble_compute_prefactors(n, given[RHO], given[GRAVITY], R, sRad, iM, mmG, message);
    clock_t start = clock();
    for (int step = 0; step < (int)given[STEPS] && status == RUBBLE_OK; step++)
        status = rubble_velocity_verlet(n, x, v, sRad, iM, mmG, given[STIFFNESS], given[DAMPING],
                                        given[DT], message);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    fwrite(x, sizeof *x, 4 * n, stdout);
    fwrite(&seconds, sizeof seconds, 1, stdout);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENTS) {
        fprintf(stderr, "usage: bench_dense N STEPS RHO G K GAMMA DT\n");
        return 2;
    }
    double given[ARGUMENTS] = {0};
    for (int i = 1; i < argc; i++)
        given[i] = strtod(argv[i], NULL);
    size_t n = (size_t)given[COUNT];
    char message[RUBBLE_MESSAGE_SIZE] = "could not read the grains";
    double *arrays = calloc(6 * n + 2 * n * n, sizeof *arrays);
    int done = arrays && fread(arrays, sizeof *arrays, 5 * n, stdin) == 5 * n &&
               time_steps(n, given, arrays, message) == RUBBLE_OK;
    if (!done)
        fprintf(stderr, "bench_dense: %s\n", message);
    free(arrays);
    return !done;
}
