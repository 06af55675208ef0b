// Signals that ask the program to stop: SIGINT, SIGTERM, SIGHUP and SIGXCPU.
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

enum { SIGNAL_EXIT_BASE = 128 };

// From now on such a signal ends the program at once, and a closed pipe or a file that is too large
// is a failed write.
void signals_catch(void);
// From now on there are outputs to finish, so a signal is only noted.
void signals_defer(void);
// For a helper process, which must outlast such a signal.
void signals_ignore(void);
// The first signal noted, or 0. For any thread.
int signal_caught(void);

#endif
