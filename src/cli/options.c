#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/paths.h"
#include "cli/typing.h"

#define MOST_STEPS 1e15
enum { MOST_FPS = 240, LONGEST_VIDEO_HOURS = 24 };

typedef enum {
    ANY_USE,
    SHAPING, // it decides what a run writes, and is not a key
    FOR_SWEEP,
    FOR_PARAMS
} Role;

typedef struct Option Option;
typedef Outcome Taker(const Option *option, char *value, Options *options);

struct Option {
    const char *name, *value; // `value` is NULL for a switch
    Taker *take;
    size_t offset;
    Role role;
    const char *help; // for a key's short form, the key
};

static void *member(const Option *option, Options *options)
{
    return (char *)options + option->offset;
}

static Outcome take_text(const Option *option, char *value, Options *options)
{
    *(const char **)member(option, options) = value;
    return OUTCOME_DONE;
}

static Outcome take_once(const Option *option, char *value, Options *options)
{
    const char *earlier = *(const char **)member(option, options);
    if (earlier)
        return REFUSE("%s is given twice (%s and %s); keep one", option->name, earlier, value);
    return take_text(option, value, options);
}

static Outcome take_ids(const Option *option, char *value, Options *options)
{
    if (!paths_list_is_valid(value))
        return REFUSE("%s needs grain ids such as 3,7,10..12, not \"%s\"", option->name, value);
    return take_once(option, value, options);
}

static Outcome take_save(const Option *option, char *value, Options *options)
{
    (void)option;
    options->saves[options->save_count++] = value;
    return OUTCOME_DONE;
}

static void add(Assignments *list, const char *key, const char *value)
{
    list->at[list->count++] = (Assignment){key, value};
}

static void add_by_name(Assignments *list, const char *key, const char *value)
{
    size_t place = list->count++;
    for (; place > 0 && strcmp(list->at[place - 1].key, key) > 0; place--)
        list->at[place] = list->at[place - 1];
    list->at[place] = (Assignment){key, value};
}

static Outcome take_key(const Option *option, char *value, Options *options)
{
    add(&options->settings, option->help, value);
    return OUTCOME_DONE;
}

static Outcome take_assignment(const Option *option, char *value, Options *options)
{
    char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return REFUSE("%s needs %s, such as contact.k=2e4, not \"%s\"", option->name, option->value,
                      value);
    *equals = '\0';
    add(member(option, options), strip_spaces(value), strip_spaces(equals + 1));
    return OUTCOME_DONE;
}

static Outcome take_steps(const Option *option, char *value, Options *options)
{
    if (read_whole(value, 0, MOST_STEPS, &options->steps))
        return OUTCOME_DONE;
    return REFUSE("%s needs a whole number from 0 to %g, not \"%s\"", option->name, MOST_STEPS,
                  value);
}

static Outcome take_count(const Option *option, const char *value, int most, Options *options)
{
    int64_t count;
    if (!read_whole(value, 1, most, &count))
        return REFUSE("%s needs a whole number from 1 to %d, not \"%s\"", option->name, most,
                      value);
    *(int *)member(option, options) = (int)count;
    return OUTCOME_DONE;
}

static Outcome take_fps(const Option *option, char *value, Options *options)
{
    return take_count(option, value, MOST_FPS, options);
}

static Outcome take_jobs(const Option *option, char *value, Options *options)
{
    return take_count(option, value, MOST_JOBS, options);
}

static Outcome take_seconds(const Option *option, char *value, Options *options)
{
    if (read_seconds(value, member(option, options)))
        return OUTCOME_DONE;
    return REFUSE("%s needs a number of seconds above 0, such as 2.5, not \"%s\"", option->name,
                  value);
}

static Outcome take_duration(const Option *option, char *value, Options *options)
{
    REQUIRE(take_seconds(option, value, options));
    if (options->picture.duration > LONGEST_VIDEO_HOURS * 3600)
        return REFUSE("%s can be at most %d h, not \"%s\"", option->name, LONGEST_VIDEO_HOURS,
                      value);
    return OUTCOME_DONE;
}

static Outcome take_size(const Option *option, char *value, Options *options)
{
    char first[32];
    size_t length = strcspn(value, "xX");
    int64_t width, height;
    snprintf(first, sizeof first, "%.*s", (int)length, value);
    if (!value[length] || !read_whole(first, PICTURE_MIN_SIDE, PICTURE_MAX_SIDE, &width) ||
        !read_whole(value + length + 1, PICTURE_MIN_SIDE, PICTURE_MAX_SIDE, &height))
        return REFUSE("%s needs a size such as 1280x720, each side from %d to %d, not \"%s\"",
                      option->name, PICTURE_MIN_SIDE, PICTURE_MAX_SIDE, value);
    options->picture.width = (int)width;
    options->picture.height = (int)height;
    return OUTCOME_DONE;
}

static Outcome take_switch(const Option *option, char *value, Options *options)
{
    (void)value;
    *(bool *)member(option, options) = true;
    return OUTCOME_DONE;
}

static Outcome take_question(const Option *option, char *value, Options *options)
{
    (void)value;
    options->action = strcmp(option->name, "--version") == 0 ? ACTION_VERSION : ACTION_HELP;
    return OUTCOME_DONE;
}

#define AT(name) offsetof(Options, name)

static const Option table[] = {
    {"--set", "KEY=VALUE", take_assignment, AT(settings), ANY_USE,
     "Any key of `rubble params`. Repeatable."},
    {"-n", "COUNT", take_key, 0, ANY_USE, "grains.count"},
    {"--k", "K", take_key, 0, ANY_USE, "contact.k"},
    {"--gamma", "GAMMA", take_key, 0, ANY_USE, "contact.gamma"},
    {"--dt", "TIME", take_key, 0, ANY_USE, "time.dt"},
    {"--integrator", "verlet|rk4", take_key, 0, ANY_USE, "time.integrator"},
    {"--dim", "2|3", take_key, 0, ANY_USE, "world.dim"},
    {"--seed", "N", take_key, 0, ANY_USE, "world.seed"},
    {"--threads", "N", take_key, 0, ANY_USE, "world.threads"},
    {"--steps", "N", take_steps, 0, SHAPING, "Stop after N more steps."},
    {"--until", "TIME", take_text, AT(until), SHAPING,
     "Stop at the step nearest this simulated time."},
    {"--save", "FILE", take_save, 0, SHAPING,
     "The last state: .csv .xyz .dump .vtp .rubble .ini .clumps.csv"},
    {"--log", "FILE.csv", take_once, AT(series[SERIES_LOG].path), SHAPING,
     "The measures over time."},
    {"--log-every", "TIME", take_text, AT(series[SERIES_LOG].every), SHAPING,
     "Simulated time between rows."},
    {"--trajectory", "FILE", take_once, AT(series[SERIES_TRAJECTORY].path), SHAPING,
     "States over time: .xyz .dump .pvd"},
    {"--trajectory-every", "TIME", take_text, AT(series[SERIES_TRAJECTORY].every), SHAPING,
     "Simulated time between states."},
    {"--paths", "FILE.csv", take_once, AT(series[SERIES_PATHS].path), SHAPING,
     "Chosen grains' places and velocities over time."},
    {"--paths-of", "IDS", take_ids, AT(series[SERIES_PATHS].ids), SHAPING,
     "Which grains, as in 3,7,10..12."},
    {"--paths-every", "TIME", take_text, AT(series[SERIES_PATHS].every), SHAPING,
     "Simulated time between a grain's rows."},
    {"--checkpoint", "FILE.rubble", take_once, AT(checkpoint), SHAPING,
     "Checkpoints to resume from."},
    {"--checkpoint-every", "SECONDS", take_seconds, AT(checkpoint_every), ANY_USE,
     "Real time between checkpoints."},
    {"--record", "FILE", take_once, AT(picture.record), SHAPING, "A video: .mp4 .webm .gif"},
    {"--size", "WxH", take_size, 0, SHAPING, "Pixels of the window, video and screenshot."},
    {"--fps", "N", take_fps, AT(picture.fps), SHAPING, "Frames a second of the video."},
    {"--duration", "SECONDS", take_duration, AT(picture.duration), SHAPING,
     "Fit the run into a video this long."},
    {"--screenshot", "FILE.png", take_once, AT(picture.screenshot), SHAPING, "The last frame."},
    {"--json", NULL, take_switch, AT(json), ANY_USE, "Print the summary as one JSON object."},
    {"--vary", "KEY=VALUES", take_assignment, AT(varied), FOR_SWEEP,
     "A sweep's values: A,B,C or 1..20 or 0..1:0.25. Repeatable."},
    {"--out", "DIR", take_once, AT(out), FOR_SWEEP,
     "A sweep's folder. Run again, it does what is missing."},
    {"--jobs", "N", take_jobs, AT(jobs), FOR_SWEEP, "How many cases of a sweep run at once."},
    {"--markdown", NULL, take_switch, AT(markdown), FOR_PARAMS,
     "Print `rubble params` as a page of tables."},
    {"--help", NULL, take_question, 0, ANY_USE, "Print this."},
    {"--version", NULL, take_question, 0, ANY_USE, "Print the version."},
    {0},
};

static const char *const commands[] = {
    [ACTION_RUN] = "run",       [ACTION_SWEEP] = "sweep", [ACTION_SCENES] = "scenes",
    [ACTION_PARAMS] = "params", [ACTION_HELP] = "help",
};

static const Option *find_option(const char *name)
{
    for (const Option *option = table; option->name; option++)
        if (strcmp(option->name, strcmp(name, "-h") == 0 ? "--help" : name) == 0)
            return option;
    return NULL;
}

static Outcome unknown_option(const char *name)
{
    const char *bare = name + strspn(name, "-");
    for (size_t k = 0; rubble_key_name(k); k++) {
        const char *key = rubble_key_name(k), *last_part = strchr(key, '.') + 1;
        bool has_option = false;
        for (const Option *option = table; option->name; option++)
            has_option |= strcmp(option->name + strspn(option->name, "-"), bare) == 0;
        if (!has_option && (strcmp(key, bare) == 0 || strcmp(last_part, bare) == 0))
            return REFUSE("unknown option \"%s\"; did you mean \"--set %s=...\"?", name, key);
    }
    const Option *best = NULL;
    Likeness likest = UNLIKE;
    for (const Option *option = table; option->name; option++) {
        Likeness like = likeness(bare, option->name + strspn(option->name, "-"));
        if (like > likest)
            best = option, likest = like;
    }
    if (best)
        return REFUSE("unknown option \"%s\"; did you mean \"%s\"?", name, best->name);
    return REFUSE("unknown option \"%s\"; `rubble --help` lists them", name);
}

// Takes the option at `*next` with its value, and moves past them.
static Outcome take_option(char ***next, bool *given, Options *options)
{
    char *name = *(*next)++, *value = strchr(name, '=');
    if (name[1] == 'n' && name[2] >= '0' && name[2] <= '9')
        return take_key(find_option("-n"), name + 2, options);
    if (value)
        *value++ = '\0';
    const Option *option = find_option(name);
    if (!option)
        return unknown_option(name);
    if (!option->value && value)
        return REFUSE("%s takes no value; remove \"=%s\"", name, value);
    if (option->value && !value && **next && strncmp(**next, "--", 2) != 0)
        value = *(*next)++;
    if (option->value && (!value || !*value))
        return REFUSE("%s needs a value, as in %s %s", name, name, option->value);
    if (option->role == SHAPING)
        add_by_name(&options->shaping, option->name, value);
    given[option - table] = true;
    return option->take(option, value, options);
}

static Outcome take_scene(const char *word, Options *options)
{
    if (!*word)
        return REFUSE("an argument is empty; name a scene, or leave it out");
    if (options->scene)
        return REFUSE("two scenes are named, \"%s\" and \"%s\"; name one, and put quotes round a "
                      "value that has spaces",
                      options->scene, word);
    options->scene = word;
    return OUTCOME_DONE;
}

static Outcome take_word(const char *word, Options *options)
{
    if (options->action != ACTION_WINDOW || options->scene)
        return take_scene(word, options);
    for (Action action = ACTION_RUN; action <= ACTION_HELP; action++) {
        if (strcmp(word, commands[action]) == 0) {
            options->action = action;
            return OUTCOME_DONE;
        }
        if (likeness(word, commands[action]) >= ONE_SLIP && access(word, F_OK) != 0)
            return REFUSE("unknown command \"%s\"; did you mean \"%s\"?", word, commands[action]);
    }
    return take_scene(word, options);
}

static Outcome check_company(const Options *options, const bool *given)
{
    for (const Option *option = table; option->name; option++) {
        Action needed = option->role == FOR_SWEEP ? ACTION_SWEEP : ACTION_PARAMS;
        if (given[option - table] && option->role >= FOR_SWEEP && options->action != needed)
            return REFUSE("%s is for `rubble %s`; use that command, or leave the option out",
                          option->name, commands[needed]);
    }
    if (options->series[SERIES_PATHS].path && !options->series[SERIES_PATHS].ids)
        return REFUSE("--paths needs to know which grains, as in --paths-of 3,7,10..12");
    if (options->action == ACTION_SWEEP && options->varied.count == 0)
        return REFUSE("a sweep needs a key to vary, as in --vary world.seed=1..20");
    if (options->action == ACTION_SWEEP && !options->out)
        return REFUSE("a sweep needs a folder for its results, as in --out seeds");
    return OUTCOME_DONE;
}

static void warn_of_idle_options(const Options *options)
{
    const PictureOptions *picture = &options->picture;
    bool unseen = options->action != ACTION_WINDOW;
    const SeriesOptions *log = &options->series[SERIES_LOG],
                        *paths = &options->series[SERIES_PATHS];
    const SeriesOptions *trajectory = &options->series[SERIES_TRAJECTORY];
    const struct {
        bool idle;
        const char *name, *needs;
    } pairs[] = {
        {log->every && !log->path, "--log-every", "--log"},
        {trajectory->every && !trajectory->path, "--trajectory-every", "--trajectory"},
        {paths->ids && !paths->path, "--paths-of", "--paths"},
        {paths->every && !paths->path, "--paths-every", "--paths"},
        {options->checkpoint_every > 0 && !options->checkpoint, "--checkpoint-every",
         "--checkpoint"},
        {picture->duration > 0 && !picture->record, "--duration", "--record"},
        {unseen && picture->fps && !picture->record, "--fps", "--record"},
        {unseen && picture->width && !picture->record && !picture->screenshot, "--size",
         "--record or --screenshot"},
    };
    for (size_t p = 0; p < sizeof pairs / sizeof *pairs; p++)
        if (pairs[p].idle)
            say("warning: %s does nothing without %s", pairs[p].name, pairs[p].needs);
}

Outcome options_read(char **arguments, size_t count, Options *options)
{
    *options = (Options){.settings.at = calloc(count + 1, sizeof(Assignment)),
                         .varied.at = calloc(count + 1, sizeof(Assignment)),
                         .shaping.at = calloc(count + 1, sizeof(Assignment)),
                         .saves = calloc(count + 1, sizeof(const char *)),
                         .steps = -1};
    if (!options->settings.at || !options->varied.at || !options->shaping.at || !options->saves)
        return NO_MEMORY();
    bool only_scenes = false, given[sizeof table / sizeof *table] = {0};
    for (char **next = arguments; *next && options->action < ACTION_HELP;) {
        if (only_scenes)
            REQUIRE(take_scene(*next++, options));
        else if (strcmp(*next, "--") == 0)
            only_scenes = true, next++;
        else if (**next == '-')
            REQUIRE(take_option(&next, given, options));
        else
            REQUIRE(take_word(*next++, options));
    }
    if (options->action == ACTION_SCENES && count > 1)
        return REFUSE("`rubble scenes` takes no arguments");
    if (options->action >= ACTION_HELP)
        return OUTCOME_DONE;
    REQUIRE(check_company(options, given));
    warn_of_idle_options(options);
    return OUTCOME_DONE;
}

void options_free(Options *options)
{
    free(options->settings.at);
    free(options->varied.at);
    free(options->shaping.at);
    free((void *)options->saves);
}

const char *const *options_output(const Options *options, size_t index)
{
    if (index < SERIES_COUNT)
        return &options->series[index].path;
    const char *const *const others[] = {&options->checkpoint, &options->picture.record,
                                         &options->picture.screenshot};
    index -= SERIES_COUNT;
    if (index < sizeof others / sizeof *others)
        return others[index];
    index -= sizeof others / sizeof *others;
    return index < options->save_count ? &options->saves[index] : NULL;
}

void options_print_help(void)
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
    for (const Option *option = table; option->name; option++)
        printf("  %s %-*s %s%s%s\n", option->name, 26 - (int)strlen(option->name),
               option->value ? option->value : "", option->take == take_key ? "Sets " : "",
               option->help, option->take == take_key ? "." : "");
    puts("\nA bare number is in the scene's units: tonnes, metres and hours by default.\n"
         "It may carry a unit, as in --until \"90 min\".\n\n"
         "Exit status: 0 done, 1 the run, a case or a write failed, 2 bad usage or input,\n"
         "128 + N after signal N.");
}
