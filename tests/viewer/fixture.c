#include "fixture.h"

#include <stdlib.h>

static rubble_status advance(void *context, rubble_sim *sim, double time, int64_t max_steps,
                             bool *ended)
{
    (void)context;
    *ended = false;
    return rubble_step_until(sim, time, max_steps);
}

static void wake(void)
{
}

rubble_sim *started_scene(int count, int dim)
{
    rubble_sim *sim = rubble_create();
    assert_int_equal(rubble_load(sim, "asteroid"), RUBBLE_OK);
    assert_int_equal(rubble_set_number(sim, "grains.count", count), RUBBLE_OK);
    assert_int_equal(rubble_set_number(sim, "world.dim", dim), RUBBLE_OK);
    assert_int_equal(rubble_start(sim), RUBBLE_OK);
    return sim;
}

Fixture *fixture_create(int count, int dim)
{
    Fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture)
        abort();
    fixture->width = 1280;
    fixture->height = 720;
    fixture->font = font_create();
    fixture->driver.advance = advance;
    fixture->runner.sim = started_scene(count, dim);
    fixture->runner.driver = &fixture->driver;
    fixture->runner.link = link_create(wake);
    lab_init(&fixture->lab, fixture->runner.link, fixture->font);
    runner_begin(&fixture->runner, true);
    fixture_settle(fixture);
    return fixture;
}

void fixture_destroy(Fixture *fixture)
{
    runner_free(&fixture->runner);
    rubble_destroy(fixture->runner.sim);
    link_destroy(fixture->runner.link);
    canvas_free(&fixture->lab.ui.canvas);
    free(fixture->font);
    free(fixture);
}

void fixture_settle(Fixture *fixture)
{
    Runner *runner = &fixture->runner;
    Lab *lab = &fixture->lab;
    if (lab->frame)
        lab_pass(lab, fixture->width, fixture->height);
    link_take_wishes(runner->link, &runner->wishes);
    for (Command command; link_take_command(runner->link, &command);)
        runner_obey(runner, &command);
    runner->touched = true;
    runner->snapshots = (Throttle){0};
    runner_greet(runner);
    lab_take_frame(lab, link_take_frame(runner->link));
    lab_ease(lab, 10);
    lab_pass(lab, fixture->width, fixture->height);
}

void fixture_play(Fixture *fixture, int slices, int steps)
{
    for (int slice = 0; slice < slices; slice++) {
        runner_advance(&fixture->runner, INFINITY, steps);
        fixture_settle(fixture);
    }
}

void assert_same_places(rubble_sim *a, rubble_sim *b)
{
    assert_int_equal(rubble_count(a), rubble_count(b));
    for (size_t row = 0; row < rubble_count(a); row++) {
        double in_a[3], in_b[3];
        assert_int_equal(rubble_read_grain(a, row, "x y z", in_a), RUBBLE_OK);
        assert_int_equal(rubble_read_grain(b, row, "x y z", in_b), RUBBLE_OK);
        assert_memory_equal(in_a, in_b, sizeof in_a);
    }
}
