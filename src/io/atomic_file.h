// A file that appears whole or not at all: written beside its target, synced, then renamed.
#ifndef IO_ATOMIC_FILE_H
#define IO_ATOMIC_FILE_H

#include <stdio.h>

#include "base/error.h"

// Stream errors need no checking here: they are found when the file is closed.
typedef Status FileWriter(FILE *stream, const void *context, Error *error);

Status write_atomically(const char *path, FileWriter *writer, const void *context, Error *error);

#endif
