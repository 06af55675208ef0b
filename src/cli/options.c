#include "cli/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/typing.h"

#define MOST_STEPS 1e15
enum { MOST_FPS = 240, LONGEST_VIDEO_HOURS = 24 };

typedef struct Option Option;
typedef Outcome Taker(const Option *option, char *value, Options *options);

struct Option {
    const char *name, *value; // `value` is NULL for a switch
    Taker *take;
    const char *help; // for a key's short form, the key
    size_t offset;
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

static Outcome take_path(const Option *option, char *value, Options *options)
{
    const char *earlier = *(const char **)member(option, options);
    if (earlier)
        return REFUSE("%s is given twice (%s and %s); keep one", option->name, earlier, value);
    return take_text(option, value, options);
}

static Outcome take_save(const Option *option, char *value, Options *options)
{
    (void)option;
    options->saves[options->save_count++] = value;
    return OUTCOME_DONE;
}

static Outcome take_key(const Option *option, char *value, Options *options)
{
    options->assignments[options->assignment_count++] = (Assignment){option->help, value};
    return OUTCOME_DONE;
}

static Outcome take_assignment(const Option *option, char *value, Options *options)
{
    char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return REFUSE("%s needs KEY=VALUE, such as contact.k=2e4, not \"%s\"", option->name, value);
    *equals = '\0';
    options->assignments[options->assignment_count++] =
        (Assignment){strip_spaces(value), strip_spaces(equals + 1)};
    return OUTCOME_DONE;
}

static Outcome take_steps(const Option *option, char *value, Options *options)
{
    if (read_whole(value, 0, MOST_STEPS, &options->steps))
        return OUTCOME_DONE;
    return REFUSE("%s needs a whole number from 0 to %g, not \"%s\"", option->name, MOST_STEPS,
                  value);
}

static Outcome take_fps(const Option *option, char *value, Options *options)
{
    int64_t fps;
    if (!read_whole(value, 1, MOST_FPS, &fps))
        return REFUSE("%s needs a whole number from 1 to %d, not \"%s\"", option->name, MOST_FPS,
                      value);
    options->picture.fps = (int)fps;
    return OUTCOME_DONE;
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

static Outcome take_json(const Option *option, char *value, Options *options)
{
    (void)option, (void)value;
    options->json = true;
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
    {"--set", "KEY=VALUE", take_assignment, "Any key of `rubble params`. Repeatable.", 0},
    {"-n", "COUNT", take_key, "grains.count", 0},
    {"--k", "K", take_key, "contact.k", 0},
    {"--gamma", "GAMMA", take_key, "contact.gamma", 0},
    {"--dt", "TIME", take_key, "time.dt", 0},
    {"--integrator", "verlet|rk4", take_key, "time.integrator", 0},
    {"--dim", "2|3", take_key, "world.dim", 0},
    {"--seed", "N", take_key, "world.seed", 0},
    {"--threads", "N", take_key, "world.threads", 0},
    {"--steps", "N", take_steps, "Stop after N more steps.", 0},
    {"--until", "TIME", take_text, "Stop at the step nearest this simulated time.", AT(until)},
    {"--save", "FILE", take_save, "The last state: .csv .xyz .dump .vtp .rubble .ini .clumps.csv",
     0},
    {"--log", "FILE.csv", take_path, "The measures over time.", AT(log)},
    {"--log-every", "TIME", take_text, "Simulated time between rows.", AT(log_every)},
    {"--trajectory", "FILE", take_path, "States over time: .xyz .dump .pvd", AT(trajectory)},
    {"--trajectory-every", "TIME", take_text, "Simulated time between states.",
     AT(trajectory_every)},
    {"--checkpoint", "FILE.rubble", take_path, "Checkpoints to resume from.", AT(checkpoint)},
    {"--checkpoint-every", "SECONDS", take_seconds, "Real time between checkpoints.",
     AT(checkpoint_every)},
    {"--record", "FILE", take_path, "A video: .mp4 .webm .gif", AT(picture.record)},
    {"--size", "WxH", take_size, "Pixels of the window, video and screenshot.", 0},
    {"--fps", "N", take_fps, "Frames a second of the video.", 0},
    {"--duration", "SECONDS", take_duration, "Fit the run into a video this long.",
     AT(picture.duration)},
    {"--screenshot", "FILE.png", take_path, "The last frame.", AT(picture.screenshot)},
    {"--json", NULL, take_json, "Print the summary as one JSON object.", 0},
    {"--help", NULL, take_question, "Print this.", 0},
    {"--version", NULL, take_question, "Print the version.", 0},
    {0},
};

static const char *const commands[] = {
    [ACTION_RUN] = "run",
    [ACTION_SCENES] = "scenes",
    [ACTION_PARAMS] = "params",
    [ACTION_HELP] = "help",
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
static Outcome take_option(char ***next, Options *options)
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

static void warn_of_idle_options(const Options *options)
{
    const PictureOptions *picture = &options->picture;
    bool unseen = options->action == ACTION_RUN;
    const struct {
        bool idle;
        const char *name, *needs;
    } pairs[] = {
        {options->log_every && !options->log, "--log-every", "--log"},
        {options->trajectory_every && !options->trajectory, "--trajectory-every", "--trajectory"},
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
    *options = (Options){.assignments = calloc(count + 1, sizeof(Assignment)),
                         .saves = calloc(count + 1, sizeof(const char *)),
                         .steps = -1};
    if (!options->assignments || !options->saves)
        return FAILURE("there is no memory to start");
    bool only_scenes = false;
    for (char **next = arguments; *next && options->action < ACTION_HELP;) {
        if (only_scenes)
            REQUIRE(take_scene(*next++, options));
        else if (strcmp(*next, "--") == 0)
            only_scenes = true, next++;
        else if (**next == '-')
            REQUIRE(take_option(&next, options));
        else
            REQUIRE(take_word(*next++, options));
    }
    if (options->action == ACTION_SCENES && count > 1)
        return REFUSE("`rubble scenes` takes no arguments");
    if (options->action < ACTION_HELP)
        warn_of_idle_options(options);
    return OUTCOME_DONE;
}

void options_free(Options *options)
{
    free(options->assignments);
    free((void *)options->saves);
}

void options_print_help(void)
{
    puts("Grains gather under their own gravity into an asteroid.\n\n"
         "Usage:\n"
         "  rubble [SCENE] [OPTIONS]        Open the window. H there lists the keys.\n"
         "  rubble run [SCENE] [OPTIONS]    Run with no window.\n"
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
         "Exit status: 0 done, 1 the run or a write failed, 2 bad usage or input,\n"
         "128 + N after signal N.");
}
