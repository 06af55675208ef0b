// File names, and files that appear whole or not at all.
#ifndef VIEWER_OUTPUT_PATHS_H
#define VIEWER_OUTPUT_PATHS_H

#include "viewer/basics.h"

typedef struct {
    char text[PATH_SIZE];
} Path;

// A file that is written beside its target, and takes its name only when complete.
typedef struct {
    Path target, partial;
} Draft;

// NAME-001.EXTENSION in the working folder, with the lowest number that is free.
Path fresh_path(const char *name, const char *extension);
bool has_extension(const char *path, const char *extension);

// Makes the empty partial file, which shows that the place can be written.
bool draft_begin(Draft *draft, const char *target, Message *why);
// On failure the partial file is gone and the target is as it was.
bool draft_commit(const Draft *draft, Message *why);
void draft_discard(const Draft *draft);
// Discards it, gives errno as the reason, and is false.
bool draft_abandon(const Draft *draft, Message *why);

#endif
