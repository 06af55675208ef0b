#include "io/scene_start.h"

#include <string.h>

#include "base/memory.h"
#include "io/checkpoint.h"
#include "io/grain_reader.h"
#include "io/mesh_reader.h"
#include "sim/start.h"

static Status convert_units(Grains *grains, UnitSystem from, UnitSystem to, Error *error)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        char unit[UNIT_NAME_SIZE];
        double factor = 1;
        if (!grains->field[field])
            continue;
        unit_name(field_table[field].dimension, from, unit);
        TRY(unit_factor(unit, field_table[field].dimension, to, &factor, error));
        for (size_t i = 0; i < grains->count; i++)
            grains->field[field][i] *= factor;
    }
    return RUBBLE_OK;
}

static Status read_checkpoint_grains(const char *path, UnitSystem units, Grains *grains,
                                     Error *error)
{
    Sim *saved = ALLOCATE(Sim, 1);
    if (!saved)
        return NO_MEMORY(error);
    Status status = checkpoint_read(path, saved, error);
    if (status == RUBBLE_OK)
        status = grains_copy(&saved->grains, FIELD_INPUT, grains, error);
    if (status == RUBBLE_OK)
        status = convert_units(grains, saved->params.world_units, units, error);
    sim_free(saved);
    free(saved);
    return status;
}

static Status read_mesh(const Scene *scene, Group *group, Error *error)
{
    if (!group->params.mesh || group->params.shape != SHAPE_MESH)
        return RUBBLE_OK;
    Status status = mesh_file_read(group->params.mesh, &group->mesh, error);
    if (status != RUBBLE_OK)
        scene_blame(scene, "grains.mesh", group->label, error);
    return status;
}

static Status read_group(const Scene *scene, Group *group, Error *error)
{
    TRY(scene_group_params(scene, group->label, &group->params, error));
    TRY(read_mesh(scene, group, error));
    const char *file = group->params.file;
    KeyRef count = key_named("grains.count", group->label);
    if (!file)
        return RUBBLE_OK;
    if (scene_find(scene, &count)) {
        error_set(error, "the grains come from %s, so they take no count; remove one of the two",
                  file);
        scene_blame(scene, "grains.count", group->label, error);
        return RUBBLE_BAD_INPUT;
    }
    Status status =
        is_checkpoint(file)
            ? read_checkpoint_grains(file, scene_units(scene), &group->grains, error)
            : grain_file_read(file, group->params.frame, scene_units(scene), &group->grains, error);
    if (status != RUBBLE_OK)
        scene_blame(scene, "grains.file", group->label, error);
    return status;
}

static void warn_of_version(Sim *sim)
{
    const char *version = sim->params.world_version;
    if (version && strcmp(version, RUBBLE_VERSION) != 0)
        warn(&sim->warnings,
             "the scene was written by rubble %.40s and this is %s, so the run may round "
             "differently",
             version, RUBBLE_VERSION);
}

Status start_from_scene(Sim *sim, Error *error)
{
    const char *labels[MAX_GROUPS];
    size_t count = scene_groups(&sim->scene, labels);
    Group *groups = ALLOCATE(Group, count);
    if (!groups)
        return NO_MEMORY(error);
    Status status = RUBBLE_OK;
    for (size_t g = 0; g < count && status == RUBBLE_OK; g++) {
        groups[g].label = labels[g];
        status = read_group(&sim->scene, &groups[g], error);
    }
    if (status == RUBBLE_OK)
        status = sim_start(sim, groups, count, error);
    if (status == RUBBLE_OK)
        warn_of_version(sim);
    for (size_t g = 0; g < count; g++) {
        grains_free(&groups[g].grains);
        mesh_free(&groups[g].mesh);
    }
    free(groups);
    return status;
}
