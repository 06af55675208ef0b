#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/option_table.h"

void print_help(void)
{
    puts("Grains gather under their own gravity into an asteroid.\n\n"
         "Usage:\n"
         "  rubble [SCENE] [OPTIONS]        Open the window. H there lists the keys.\n"
         "  rubble run [SCENE] [OPTIONS]    Run with no window.\n"
         "  rubble sweep [SCENE] [OPTIONS]  Run every case of --vary, into the folder --out.\n"
         "  rubble scenes                   List the built-in scenes.\n"
         "  rubble params                   List every key of a scene.\n\n"
         "SCENE is a built-in name (asteroid by default), a scene file (.ini), a grain\n"
         "file, or a checkpoint (.rubble) to resume.\n\n"
         "Options:");
    for (const Option *option = option_table; option->name; option++)
        printf("  %s %-*s %s%s%s\n", option->name, 26 - (int)strlen(option->name),
               option->value ? option->value : "", option->role == FOR_KEY ? "Sets " : "",
               option->help, option->role == FOR_KEY ? "." : "");
    puts("\nA bare number is in the scene's units: tonnes, metres and hours by default.\n"
         "It may carry a unit, as in --until \"90 min\".\n\n"
         "Exit status: 0 done, 1 the run, a case or a write failed, 2 bad usage or input,\n"
         "128 + N after signal N.");
}
