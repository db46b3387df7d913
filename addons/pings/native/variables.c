#include "variables.h"

#include <string.h>

Indices index_of;

static bool look_up(const GdVariant *indices, const char *name, int64_t *index) {
    GdVariant key;
    godot_set_text(&key, (Bytes){name, strlen(name)});
    GdVariant found = values_at(indices, &key);
    gd.variant_destroy(&key);
    *index = value_of(&found)->as.whole;
    return value_of(&found)->type == GD_TYPE_INT;
}

bool variables_learn(const GdVariant *indices) {
    Indices found;
#define LOOK_UP(script, name) \
    if (!look_up(indices, #script "." #name, &found.script##_##name)) return false;
    VARIABLES(LOOK_UP)
#undef LOOK_UP
    index_of = found;
    return true;
}
