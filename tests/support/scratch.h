// Files in a temporary folder that goes when the test program ends.
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

// The path of `name` in that folder. It lasts as long as the program.
const char *scratch_path(const char *name);
// Writes the file and returns its path.
const char *scratch_file(const char *name, const char *text);

#endif
