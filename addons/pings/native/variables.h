/* The variables of the addon's scripts that the library reaches in place, through layout.h. */
#ifndef PINGS_VARIABLES_H
#define PINGS_VARIABLES_H

#include "layout.h"

/* The name that host/timing/emitting.gd gives a script, and a variable of it. Its `end` comes
 * after the last, where the variables of a script that extends it begin. */
#define VARIABLES(X) \
    X(ping, radius) X(ping, position) X(ping, peer_id) X(ping, _id) X(ping, _marks) \
    X(ping, _source_id) X(ping, _admission) X(ping, end) \
    X(emitting, live) X(emitting, presets) X(emitting, limit) \
    X(live, table) X(live, emits) X(live, admission) X(live, has_news) X(live, cause_id) \
    X(live, announces) X(live, describers) X(live, _by_source) \
    X(table, count) X(table, serial) X(table, held) X(table, _ids) X(table, _pings) \
    X(table, _places) \
    X(emits, id_of_type) X(emits, size) X(emits, ids) X(emits, type_ids) X(emits, positions) \
    X(emits, radii) X(emits, optional) X(emits, field_of_bit) X(emits, _anchors) \
    X(presets, pools) \
    X(pool, names) X(pool, stamp) X(pool, blank) X(pool, spares) X(pool, spare_count)

typedef struct {
#define DECLARE(script, name) int64_t script##_##name;
    VARIABLES(DECLARE)
#undef DECLARE
} Indices;

extern Indices index_of;

/* A variable, given all those of an instance of that script. */
#define VARIABLE_IN(variables, script, name) layout_at(variables, index_of.script##_##name)
/* The same, where the instance's variables go by their script's name. */
#define VARIABLE(script, name) VARIABLE_IN(script, script, name)

/* False unless the Dictionary has the index of each "script.name". */
bool variables_learn(const GdVariant *indices);

#endif
