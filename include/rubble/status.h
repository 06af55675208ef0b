// What every rubble function that can fail returns.
#ifndef RUBBLE_STATUS_H
#define RUBBLE_STATUS_H

#if defined(__GNUC__)
#define RUBBLE_API __attribute__((visibility("default")))
#else
#define RUBBLE_API
#endif

typedef enum {
    RUBBLE_OK = 0,
    RUBBLE_BAD_INPUT = 1,    // a wrong key, value, unit, argument or input file
    RUBBLE_WRITE_FAILED = 2, // an output could not be written; an existing file is untouched
    RUBBLE_NO_MEMORY = 3,
    RUBBLE_UNSTABLE = 4 // the run blew up, and stands at its last good state
} rubble_status;

#endif
