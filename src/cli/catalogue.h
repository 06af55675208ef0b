// `rubble scenes` and `rubble params`.
#ifndef CLI_CATALOGUE_H
#define CLI_CATALOGUE_H

#include "rubble/rubble.h"

void print_scenes(void);
// Units are those of the scene in `sim`.
void print_params(rubble_sim *sim);
// The same in Markdown, as docs/keys.md.
void print_params_page(rubble_sim *sim);

#endif
