#include "columns.h"

#include "places.h"

#define NAMES(X) X(by_object) X(id) X(put) X(set) X(source) X(space)
DEFINE_NAMES(NAMES, columns_open, columns_close)

bool columns_have_room(const GdVariant *emits_variant) {
    const Variables *emits = layout_variables_in(emits_variant);
    return values_packed_item(VARIABLE(emits, ids), *int_in(VARIABLE(emits, size)));
}

static void put(const GdVariant *emits_variant, const GdVariant *name, const GdVariant *value) {
    const Variables *emits = layout_variables_in(emits_variant);
    GdVariant column = values_at(VARIABLE(emits, optional), name);
    GdVariant row = int_variant(*int_in(VARIABLE(emits, size)) - 1);
    if (value_of(&column)->type == GD_TYPE_NIL) {
        values_call(emits_variant, &names.put, (const GdVariant *[]){name, value}, 2);
    } else {
        values_call(&column, &names.set, (const GdVariant *[]){&row, value}, 2);
    }
    gd.variant_destroy(&column);
}

static void put_int(const GdVariant *emits, GdStringName *name, int64_t whole) {
    GdVariant key, value = int_variant(whole);
    gd.to_variant[GD_TYPE_STRING_NAME](&key, name);
    put(emits, &key, &value);
    gd.variant_destroy(&key);
}

void columns_add(const GdVariant *emits_variant, const GdVariant *ping_variant, int64_t type_id,
                 int64_t field_bits) {
    const Variables *emits = layout_variables_in(emits_variant);
    const Variables *ping = layout_variables_in(ping_variant);
    int64_t row = (*int_in(VARIABLE(emits, size)))++;
    *(int64_t *)values_packed_item(VARIABLE(emits, ids), row) = *int_in(VARIABLE(ping, _id));
    *(int64_t *)values_packed_item(VARIABLE(emits, type_ids), row) = type_id;
    *(GdVector3 *)values_packed_item(VARIABLE(emits, positions), row) =
        value_of(VARIABLE(ping, position))->as.vector;
    *(float *)values_packed_item(VARIABLE(emits, radii), row) =
        (float)value_of(VARIABLE(ping, radius))->as.real;
    for (; field_bits; field_bits &= field_bits - 1) {
        GdVariant bit = int_variant(field_bits & -field_bits);
        GdVariant name = values_at(VARIABLE(emits, field_of_bit), &bit);
        GdVariant value = values_at(ping_variant, &name);
        put(emits_variant, &name, &value);
        gd.variant_destroy(&value);
        gd.variant_destroy(&name);
    }
}

/* Zero if the object has no anchor yet. */
static int64_t anchor_id_of(const GdVariant *anchors, const GdVariant *object) {
    GdVariant by_object, id = {{0}}, key = int_variant((int64_t)id_in(object));
    values_get(anchors, &names.by_object, GD_TYPE_DICTIONARY, &by_object);
    GdVariant anchor = values_at(&by_object, &key);
    bool is_found = object_in(&anchor) && values_get(&anchor, &names.id, GD_TYPE_INT, &id);
    gd.variant_destroy(&anchor);
    gd.variant_destroy(&by_object);
    return is_found ? *int_in(&id) : 0;
}

bool columns_put_source(const GdVariant *emits_variant, const GdVariant *source) {
    const Variables *emits = layout_variables_in(emits_variant);
    void *node = places_node_in(source);
    int64_t anchor_id = node ? anchor_id_of(VARIABLE(emits, _anchors), source) : 0;
    if (!anchor_id) return false;
    put_int(emits_variant, &names.source, anchor_id);
    put_int(emits_variant, &names.space, places_space_of(node));
    return true;
}
