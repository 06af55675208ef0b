#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"

enum { MAX_PATHS = 4096, PATH_SIZE = 256, OPEN_FOLDERS = 8 };

static char folder[] = "/tmp/rubble-test-XXXXXX";
static char paths[MAX_PATHS][PATH_SIZE];
static int used;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (used == 0) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    assert_true(used < MAX_PATHS);
    snprintf(paths[used], PATH_SIZE, "%s/%s", folder, name);
    return paths[used++];
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
    return path;
}
