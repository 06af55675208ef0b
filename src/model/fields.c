#include "model/fields.h"

#include <string.h>

#define FIELD_INFO(NAME, name, dimension, flags) {name, DIM_##dimension, flags},
const FieldInfo field_table[FIELD_COUNT] = {FIELD_TABLE(FIELD_INFO)};

Field field_named(const char *name)
{
    Field field = 0;
    while (field < FIELD_COUNT && strcmp(field_table[field].name, name) != 0)
        field++;
    return field;
}

bool field_is(Field field, unsigned flags, int dim)
{
    unsigned has = field_table[field].flags;
    return (has & flags) == flags && (dim == 3 || !(has & FIELD_3D));
}
