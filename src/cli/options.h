// The command line, read but not yet held against a scene.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "viewer/viewer.h"

typedef enum {
    ACTION_WINDOW,
    ACTION_RUN,
    ACTION_SCENES,
    ACTION_PARAMS,
    ACTION_HELP,
    ACTION_VERSION
} Action;

typedef struct {
    const char *key, *value;
} Assignment;

// Text points into the arguments, and is NULL if not given. Times stay text until the scene's units
// are known.
typedef struct {
    Action action;
    const char *scene;
    Assignment *assignments;
    size_t assignment_count;
    const char **saves;
    size_t save_count;
    int64_t steps; // -1 if not given
    const char *until, *log, *log_every, *trajectory, *trajectory_every, *checkpoint;
    double checkpoint_every; // 0 if not given
    PictureOptions picture;
    bool json;
} Options;

// May cut the arguments in place. Call options_free() whatever the outcome.
Outcome options_read(char **arguments, size_t count, Options *options);
void options_free(Options *options);
void options_print_help(void);

#endif
