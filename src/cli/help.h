// `rubble --help`. The manual page and the completion are made from its layout.
#ifndef CLI_HELP_H
#define CLI_HELP_H

void print_help(void);

#endif
