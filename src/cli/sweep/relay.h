// What passes between `rubble` and `rubble-mpi`, which carries its letters to the other ranks.
//
// `rubble` starts the relay with a socket of packets as its standard input. The relay speaks first,
// with a Greeting. After that each packet is a letter, which starts with a rank as an int: where it
// goes on the way out, and where it is from on the way in. A letter to NO_RANK ends the relay.
#ifndef CLI_SWEEP_RELAY_H
#define CLI_SWEEP_RELAY_H

enum { NO_RANK = -1, LONGEST_LETTER = 1 << 14 };

typedef struct {
    int rank, count;
} Greeting;

#endif
