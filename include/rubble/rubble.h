// Self-gravitating grains with soft contacts.
//
//     rubble_sim *sim = rubble_create();
//     rubble_load(sim, "asteroid");
//     rubble_set(sim, "grains.count", "1000");
//     rubble_start(sim);
//     rubble_step(sim, 10000);
//     rubble_save(sim, "end.csv");
//     rubble_destroy(sim);
//
// Numbers are in the scene's units (tonnes, metres and hours unless world.units says otherwise).
// A call that fails changes nothing and leaves its reason in rubble_error(). Reading, measuring and
// saving never change the run. A handle serves one thread at a time, and handles share nothing.
// Text that a handle returns is its own, and lasts until the next call on it.
#ifndef RUBBLE_RUBBLE_H
#define RUBBLE_RUBBLE_H

#include <stddef.h>
#include <stdint.h>

#include "rubble/bonds.h"
#include "rubble/status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rubble_sim rubble_sim;

// "MAJOR.MINOR.PATCH".
RUBBLE_API const char *rubble_version(void);

// ---- Handles ----

// A handle whose scene is all defaults, or NULL without memory.
RUBBLE_API rubble_sim *rubble_create(void);
// An independent copy that steps to the same bits, or NULL without memory.
RUBBLE_API rubble_sim *rubble_clone(rubble_sim *sim);
// Accepts NULL.
RUBBLE_API void rubble_destroy(rubble_sim *sim);
// Why the last failed call failed: where, what, and what to do, on one line.
RUBBLE_API const char *rubble_error(const rubble_sim *sim);
// Takes the oldest warning not yet taken, or returns NULL.
RUBBLE_API const char *rubble_next_warning(rubble_sim *sim);

// ---- Scenes and keys ----

// The built-in scenes, from index 0 until NULL, and a line on each.
RUBBLE_API const char *rubble_scene_name(size_t index);
RUBBLE_API const char *rubble_scene_summary(size_t index);

// Replaces the scene with a built-in one, a scene file or a grain file, and ends any run.
// A checkpoint brings its run with it, so it needs no rubble_start().
RUBBLE_API rubble_status rubble_load(rubble_sim *sim, const char *scene);
// The loaded scene's name: a built-in name, or the file's without folder and extension.
RUBBLE_API const char *rubble_name(const rubble_sim *sim);
// The files that the scene reads, itself included, from index 0 until NULL.
RUBBLE_API const char *rubble_input_path(rubble_sim *sim, size_t index);

// Sets a key from text such as "auto", "rk4" or "2000 kg/m3". During a run only live keys are
// accepted, and the edit is kept as a timed change so that the run can be repeated.
RUBBLE_API rubble_status rubble_set(rubble_sim *sim, const char *key, const char *value);
RUBBLE_API rubble_status rubble_set_number(rubble_sim *sim, const char *key, double value);
// A key's value as text that rubble_set() accepts, with "auto" left standing. NULL if unknown.
RUBBLE_API const char *rubble_get(rubble_sim *sim, const char *key);
// The number in force: during a run, what "auto" came to. NaN where there is none yet.
RUBBLE_API rubble_status rubble_get_number(rubble_sim *sim, const char *key, double *value);

// The keys, from index 0 until NULL.
RUBBLE_API const char *rubble_key_name(size_t index);
// One fact about a key, or NULL if either name is unknown:
//   "help", "default", "range"  for people; the range lists "auto" and "none" where they are valid
//   "unit"     in the scene's units; "" for a pure number
//   "type"     "number", "integer", "choice", "range", "vector", "list" or "path"
//   "choices"  separated by spaces
//   "min", "max"  as numbers
//   "live", "auto"  "yes" or "no": whether it can change during a run, and whether it can be "auto"
RUBBLE_API const char *rubble_key_info(rubble_sim *sim, const char *key, const char *fact);

// ---- Running ----

// Makes the scene's grains and starts at time 0, in place of any run. Live edits of parameters
// carry over as starting values; what the hand did is dropped.
RUBBLE_API rubble_status rubble_start(rubble_sim *sim);
// Ends the run and keeps the scene, so that any key can be set before the next rubble_start().
RUBBLE_API void rubble_stop(rubble_sim *sim);
// Whether there is a run: 1 after rubble_start() or loading a checkpoint, else 0.
RUBBLE_API int rubble_started(const rubble_sim *sim);
// Takes `steps` steps. On failure the steps before the failed one stand.
RUBBLE_API rubble_status rubble_step(rubble_sim *sim, int64_t steps);
// Steps to the step nearest `time`, taking at most `max_steps`. Takes none if that step is past.
RUBBLE_API rubble_status rubble_step_until(rubble_sim *sim, double time, int64_t max_steps);
// Whether the run stands at or past the step nearest `time`.
RUBBLE_API int rubble_reached(const rubble_sim *sim, double time);
// Converts text such as "90 min" to the scene's unit of time.
RUBBLE_API rubble_status rubble_parse_time(rubble_sim *sim, const char *text, double *time);

// The run's timed changes in order, past and future; NULL past the last. Returns the key, and gives
// the time through `time`.
RUBBLE_API const char *rubble_change(rubble_sim *sim, size_t index, double *time);

// ---- Grains ----
//
// Fields: "id", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz" (spin), "radius", "mass"; "row"
// (the place in id order); "x0", "y0", "z0" (the starting place); and, computed when asked, "fgx",
// "fgy", "fgz" (gravity), "fcx", "fcy", "fcz" (contact force, walls included), "pressure",
// "contacts" and "clump" (0 is the most massive). What 2D lacks reads as 0.

// 0 before a run starts.
RUBBLE_API size_t rubble_count(const rubble_sim *sim);
// Copies one field in id order. `count` must be rubble_count().
RUBBLE_API rubble_status rubble_read(rubble_sim *sim, const char *field, double *values,
                                     size_t count);
// Copies the fields of the grain in one row. `fields` is names separated by spaces.
RUBBLE_API rubble_status rubble_read_grain(rubble_sim *sim, size_t row, const char *fields,
                                           double *values);
// For drawing: copies `fields` (names separated by spaces) grain after grain, in single precision,
// with `origin` taken from x, y and z. Grains come in spatial order, which changes as they move.
// `count` must be rubble_count(), and `values` holds count x fields floats.
RUBBLE_API rubble_status rubble_read_floats(rubble_sim *sim, const char *fields,
                                            const double origin[3], float *values, size_t count);
// For drawing: copies up to `capacity` contacts as seven floats each (both centres less `origin`,
// then the force), and gives the number that there are through `count`.
RUBBLE_API rubble_status rubble_read_contacts(rubble_sim *sim, const double origin[3],
                                              float *values, size_t capacity, size_t *count);

// Gives a point of one of the run's walls and its unit normal, and returns 1; or 0 past the last.
RUBBLE_API int rubble_wall(const rubble_sim *sim, size_t index, double point[3], double normal[3]);

// ---- Measures ----

// The numeric measures of the summary and the log in order, from index 0 until NULL. A vector's
// parts end in "_x", "_y" and "_z".
RUBBLE_API const char *rubble_measure_name(size_t index);
// One measure of the present state. "potential" and "energy_error" cost a gravity evaluation, and
// those of contacts and clumps about three steps; each is computed once for a state. Also known:
//   "largest_x", "largest_y", "largest_z"  the largest clump's centre of mass
//   "impact_speed", "restitution"          a typical impact, and its rebound at this k and gamma
//   "contact_time", "steps_per_contact", "impact_overlap"  the same of the hardest likely impact
//   "safe_dt"                              what dt = auto would choose
//   "step_seconds"                         wall time in steps, and within it "gravity_seconds"
//                                          (sums), "tree_seconds" and "list_seconds" (rebuilds)
RUBBLE_API rubble_status rubble_measure(rubble_sim *sim, const char *name, double *value);
// A measure's unit in the scene's units, such as "t m2/h2" or "J". "" for a pure number, and NULL
// for an unknown measure. Needs no run.
RUBBLE_API const char *rubble_measure_unit(rubble_sim *sim, const char *name);

// ---- Files ----

// Writes the state as .csv, .xyz, .dump or .vtp, the whole run as a .rubble checkpoint, or the
// resolved scene with its timed changes as .ini. The file appears whole or not at all.
RUBBLE_API rubble_status rubble_save(rubble_sim *sim, const char *path);
// Fails with RUBBLE_BAD_INPUT if rubble_save() does not know the extension of `path`.
RUBBLE_API rubble_status rubble_check_save(rubble_sim *sim, const char *path);

// States over time in one .xyz or .dump file, or a .pvd with a folder of .vtp beside it.
typedef struct rubble_trajectory rubble_trajectory;
// Once the run has taken steps, an existing file is continued: its frames from before the present
// step stay and the rest go. Otherwise it is replaced.
RUBBLE_API rubble_status rubble_trajectory_open(rubble_sim *sim, const char *path,
                                                rubble_trajectory **trajectory);
// Adds the present state, after dropping any frames from the present step on.
RUBBLE_API rubble_status rubble_trajectory_append(rubble_sim *sim, rubble_trajectory *trajectory);
// Frees the trajectory, on failure too. Accepts NULL.
RUBBLE_API rubble_status rubble_trajectory_close(rubble_sim *sim, rubble_trajectory *trajectory);

// ---- Rewind ----

// A run's state in memory.
typedef struct rubble_snapshot rubble_snapshot;
RUBBLE_API rubble_status rubble_snapshot_take(rubble_sim *sim, rubble_snapshot **snapshot);
// Returns to a snapshot of this run. Its later timed changes stay, so stepping on repeats the same
// bits; a live edit drops the later live edits, and snapshots taken after it no longer apply.
RUBBLE_API rubble_status rubble_snapshot_restore(rubble_sim *sim, const rubble_snapshot *snapshot);
RUBBLE_API size_t rubble_snapshot_bytes(const rubble_snapshot *snapshot);
// Accepts NULL.
RUBBLE_API void rubble_snapshot_free(rubble_snapshot *snapshot);

#ifdef __cplusplus
}
#endif

#endif
