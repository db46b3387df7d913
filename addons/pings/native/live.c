#include "live.h"

#include "constants.h"

static const Variables *table_of(const Variables *live) {
    return layout_variables_in(VARIABLE(live, table));
}

bool live_has_room(const Variables *live, int64_t limit) {
    const Variables *table = table_of(live);
    int64_t count = *int_in(VARIABLE(table, count));
    int64_t taken = count + *int_in(VARIABLE(table, held));
    return count < limit && values_item(VARIABLE(table, _pings), taken);
}

void live_add(const Variables *live, const GdVariant *ping_variant) {
    const Variables *table = table_of(live), *ping = layout_variables_in(ping_variant);
    int64_t *ids = values_packed_item(VARIABLE(table, _ids), 0);
    int64_t *places = values_packed_item(VARIABLE(table, _places), 0);
    int64_t place = (*int_in(VARIABLE(table, count)))++;
    int64_t free = place + *int_in(VARIABLE(table, held)), index = ids[free] & INDEX_MASK;
    ids[free] = ids[place];
    ids[place] = ++*int_in(VARIABLE(table, serial)) << INDEX_BITS | index;
    places[index] = place;
    gd.variant_new_copy(values_item(VARIABLE(table, _pings), index), ping_variant);
    *int_in(VARIABLE(ping, _id)) = ids[place];
}

GdVariant *live_find(const Variables *live, int64_t id) {
    const Variables *table = table_of(live);
    GdVariant *found = values_item(VARIABLE(table, _pings), id & INDEX_MASK);
    const Variables *ping = found ? layout_variables_in(found) : NULL;
    return ping && *int_in(VARIABLE(ping, _id)) == id ? found : NULL;
}

bool live_end(const Variables *live, int64_t id) {
    GdVariant *found = live_find(live, id);
    if (!found || layout_has_signals(object_in(found))) return false;
    const Variables *table = table_of(live), *ping = layout_variables_in(found);
    int64_t *ids = values_packed_item(VARIABLE(table, _ids), 0);
    int64_t *places = values_packed_item(VARIABLE(table, _places), 0);
    int64_t place = places[id & INDEX_MASK];
    int64_t last = --*int_in(VARIABLE(table, count));
    ++*int_in(VARIABLE(table, held));
    ids[place] = ids[last];
    places[ids[place] & INDEX_MASK] = place;
    ids[last] = id;
    *int_in(VARIABLE(ping, _id)) = -id;
    values_assign(found, &(GdVariant){{0}});
    return true;
}
