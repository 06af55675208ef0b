#include "viewer/run/knobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double SLIDER_REACH = 100, WHOLE_REACH = 16; // times the starting value, each way

static Label fact(rubble_sim *sim, const char *key, const char *name)
{
    const char *text = rubble_key_info(sim, key, name);
    return label("%s", text ? text : "");
}

static double bound(rubble_sim *sim, const char *key, const char *name, double otherwise)
{
    Label text = fact(sim, key, name);
    return *text.text ? strtod(text.text, NULL) : otherwise;
}

static void range_slider(Knob *knob)
{
    double min = knob->min, max = knob->max;
    double times = knob->whole ? WHOLE_REACH : SLIDER_REACH;
    bool narrow = min > 0 ? max <= times * min : max - min <= times;
    knob->logarithmic = !narrow && min >= 0 && (knob->value > 0 || min > 0);
    if (knob->logarithmic) {
        double middle = knob->value > 0 ? knob->value : min;
        knob->low = fmax(min, middle / times);
        knob->high = fmin(max, middle * times);
    } else {
        double reach = fmax(1, 2 * fabs(knob->value));
        knob->low = narrow ? min : fmax(min, -reach);
        knob->high = narrow ? max : fmin(max, reach);
    }
}

static void refresh(Knob *knob, rubble_sim *sim)
{
    knob->text = label("%s", rubble_get(sim, knob->key.text));
    knob->value = knob->numeric ? key_number(sim, knob->key.text) : NAN;
}

void knobs_list(Knobs *knobs, rubble_sim *sim)
{
    const char *key;
    knobs->count = 0;
    for (size_t index = 0; (key = rubble_key_name(index)) && knobs->count < KNOBS_MAX; index++) {
        if (strcmp(fact(sim, key, "live").text, "yes") != 0 || !strncmp(key, "hand.", 5) ||
            !rubble_get(sim, key))
            continue;
        Knob *knob = &knobs->rows[knobs->count++];
        *knob = (Knob){.key = label("%s", key)};
        knob->unit = unit_label(fact(sim, key, "unit").text);
        knob->choices = fact(sim, key, "choices");
        snprintf(knob->help, sizeof knob->help, "%s", rubble_key_info(sim, key, "help"));
        knob->whole = !strcmp(fact(sim, key, "type").text, "integer");
        knob->numeric = knob->whole || !strcmp(fact(sim, key, "type").text, "number");
        knob->can_be_auto = !strcmp(fact(sim, key, "auto").text, "yes");
        refresh(knob, sim);
        knob->start = knob->text;
        knob->min = bound(sim, key, "min", -INFINITY);
        knob->max = bound(sim, key, "max", INFINITY);
        range_slider(knob);
    }
}

void knobs_refresh(Knobs *knobs, rubble_sim *sim)
{
    for (size_t index = 0; index < knobs->count; index++)
        refresh(&knobs->rows[index], sim);
}

const Knob *knob_named(const Knobs *knobs, const char *key)
{
    for (size_t index = 0; index < knobs->count; index++)
        if (!strcmp(knobs->rows[index].key.text, key))
            return &knobs->rows[index];
    return NULL;
}

double knob_place(const Knob *knob, double value)
{
    return clamp(knob->logarithmic ? log(value / knob->low) / log(knob->high / knob->low)
                                   : (value - knob->low) / (knob->high - knob->low),
                 0, 1);
}

double knob_value_at(const Knob *knob, double place)
{
    double value = knob->logarithmic ? knob->low * pow(knob->high / knob->low, place)
                                     : knob->low + (knob->high - knob->low) * place;
    value = knob->whole ? round(value) : strtod(label("%.3g", value).text, NULL);
    return clamp(value, knob->whole ? ceil(knob->low) : knob->low,
                 knob->whole ? floor(knob->high) : knob->high);
}
