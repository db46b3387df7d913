/* Emits a ping. Its twins are `emit` in host/timing/emitting.gd and `begin` in live_pings.gd. It
 * has GDScript do whatever most pings don't need, and hands over any emit that may fail or wait. */
#include <stdlib.h>

#include "live.h"
#include "pool.h"

#define HASH_OF_GET_PATH 201670096
#define HASH_OF_IS_LOCAL_TO_SCENE 36873697

/* The arguments of `emit`. */
enum { PING, SOURCE, WHERE, AT, ARGUMENTS };
/* Of `Where` in live_pings.gd. */
enum { AT_SOURCE, AT_POINT_3D };
/* Of `_Mark` in runtime/ping.gd. */
enum { FIELDS = (1 << 28) - 1 };

#define NAMES(X) X(annotate) X(emit) X(emit_prepared) X(place_at) X(put) X(set)
DEFINE_NAMES(NAMES, emit_make_names, emit_close)

static const void *get_path, *is_local_to_scene;
static Destructor destroy_string;

void emit_open(void) {
    emit_make_names();
    get_path = godot_find_method("Resource", "get_path", HASH_OF_GET_PATH);
    is_local_to_scene =
        godot_find_method("Resource", "is_local_to_scene", HASH_OF_IS_LOCAL_TO_SCENE);
    destroy_string = gd.variant_get_ptr_destructor(GD_TYPE_STRING);
}

static GdVariant by_type(const GdVariant *dictionary, const GdVariant *ping) {
    GdVariant type = layout_script_in(ping);
    GdVariant key = int_variant((int64_t)value_of(&type)->as.object.id);
    return values_at(dictionary, &key);
}

static bool is_preset(void *ping) {
    GdString path = {{0}};
    gd.object_method_bind_ptrcall(get_path, ping, NULL, &path);
    const uint32_t *letters = gd.string_operator_index_const(&path, 0);
    uint8_t answer = letters && *letters;
    destroy_string(&path);
    if (!answer) gd.object_method_bind_ptrcall(is_local_to_scene, ping, NULL, &answer);
    return answer;
}

/* The ping itself, or a copy if it is a preset; or null. The caller destroys it. */
static GdVariant prepare(const Variables *emitting, const GdVariant *const *arguments) {
    GdVariant prepared = {{0}};
    const Variables *ping = layout_variables_in(arguments[PING]);
    if (!ping || *int_in(VARIABLE(ping, _id)) > 0 || !values_is_main_thread()) return prepared;
    if (object_in(arguments[AT]) || is_preset(object_in(arguments[PING]))) {
        const Variables *presets = layout_variables_in(VARIABLE(emitting, presets));
        GdVariant pool = by_type(VARIABLE(presets, pools), arguments[PING]);
        prepared = pool_copy(&pool, arguments[PING]);
        gd.variant_destroy(&pool);
    } else {
        gd.variant_new_copy(&prepared, arguments[PING]);
    }
    return prepared;
}

/* Returns a Where, which is negative after an error. */
static GdVariant place(const GdVariant *emitting, const GdVariant *const *arguments) {
    const GdVariant *object = object_in(arguments[AT]) ? arguments[AT] : arguments[SOURCE];
    if (value_of(arguments[AT])->type == GD_TYPE_VECTOR3) {
        const Variables *ping = layout_variables_in(arguments[PING]);
        values_assign(VARIABLE(ping, position), arguments[AT]);
    } else if (*int_in(arguments[WHERE]) == AT_SOURCE && object_in(object)) {
        const GdVariant *given[] = {arguments[PING], object};
        return values_call(emitting, &names.place_at, given, 2);
    }
    return int_variant(*int_in(arguments[WHERE]));
}

static void put_field(const GdVariant *emits_variant, int64_t row, const GdVariant *ping,
                      int64_t bit) {
    const Variables *emits = layout_variables_in(emits_variant);
    GdVariant key = int_variant(bit), index = int_variant(row);
    GdVariant name = values_at(VARIABLE(emits, field_of_bit), &key), value = values_at(ping, &name);
    GdVariant column = values_at(VARIABLE(emits, optional), &name);
    if (value_of(&column)->type == GD_TYPE_NIL) {
        values_call(emits_variant, &names.put, (const GdVariant *[]){&name, &value}, 2);
    } else {
        values_call(&column, &names.set, (const GdVariant *[]){&index, &value}, 2);
    }
    gd.variant_destroy(&column);
    gd.variant_destroy(&value);
    gd.variant_destroy(&name);
}

static void begin(const Variables *live, const GdVariant *ping_variant, int64_t type_id) {
    const Variables *ping = layout_variables_in(ping_variant);
    live_add(live, ping_variant);
    values_assign(VARIABLE(ping, _admission), VARIABLE(live, admission));
    value_of(VARIABLE(live, has_news))->as.truth = true;

    const Variables *emits = layout_variables_in(VARIABLE(live, emits));
    int64_t row = (*int_in(VARIABLE(emits, size)))++;
    *(int64_t *)values_packed_item(VARIABLE(emits, ids), row) = *int_in(VARIABLE(ping, _id));
    *(int64_t *)values_packed_item(VARIABLE(emits, type_ids), row) = type_id;
    *(GdVector3 *)values_packed_item(VARIABLE(emits, positions), row) =
        value_of(VARIABLE(ping, position))->as.vector;
    *(float *)values_packed_item(VARIABLE(emits, radii), row) =
        (float)value_of(VARIABLE(ping, radius))->as.real;
    for (int64_t bits = *int_in(VARIABLE(ping, _marks)) & FIELDS; bits; bits &= bits - 1) {
        put_field(VARIABLE(live, emits), row, ping_variant, bits & -bits);
    }
}

/* Whether `annotate` would do nothing. */
static bool is_bare(const Variables *live, const Variables *ping, const GdVariant *source,
                    int64_t where) {
    return !object_in(source) && where <= AT_POINT_3D && !*int_in(VARIABLE(ping, _id)) &&
           *int_in(VARIABLE(ping, _marks)) <= FIELDS && !*int_in(VARIABLE(live, cause_id)) &&
           !*int_in(VARIABLE(live, describers)) && !value_of(VARIABLE(live, announces))->as.truth;
}

/* Returns whether the ping is live. */
static bool emit_prepared(const GdVariant *emitting_variant, const GdVariant *const *arguments) {
    const Variables *emitting = layout_variables_in(emitting_variant);
    const Variables *live = layout_variables_in(VARIABLE(emitting, live));
    const Variables *emits = layout_variables_in(VARIABLE(live, emits));
    GdVariant type_id = by_type(VARIABLE(emits, id_of_type), arguments[PING]);
    if (value_of(&type_id)->type != GD_TYPE_INT ||
        !live_has_room(live, *int_in(VARIABLE(emitting, limit))) ||
        !values_packed_item(VARIABLE(emits, ids), *int_in(VARIABLE(emits, size)))) {
        GdVariant emitted =
            values_call(emitting_variant, &names.emit_prepared, arguments, ARGUMENTS);
        bool is_live = object_in(&emitted);
        gd.variant_destroy(&emitted);
        return is_live;
    }
    GdVariant where = place(emitting_variant, arguments);
    if (value_of(&where)->type != GD_TYPE_INT || *int_in(&where) < 0) return false;
    bool needs_more =
        !is_bare(live, layout_variables_in(arguments[PING]), arguments[SOURCE], *int_in(&where));
    begin(live, arguments[PING], *int_in(&type_id));
    if (needs_more) {
        const GdVariant *columns = VARIABLE(live, emits);
        const GdVariant *given[] = {arguments[PING], arguments[SOURCE], &where, columns};
        values_call(VARIABLE(emitting, live), &names.annotate, given, 4);
    }
    return true;
}

static void emit(void *emitting, const GdVariant *const *arguments, int64_t count,
                 GdVariant *result, GdCallError *error) {
    *error = (GdCallError){count == ARGUMENTS ? 0 : GD_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, ARGUMENTS};
    if (error->error) return;
    GdVariant ping = prepare(layout_variables_in(emitting), arguments);
    const GdVariant *prepared[] = {&ping, arguments[SOURCE], arguments[WHERE], arguments[AT]};
    if (!object_in(&ping)) {
        ping = values_call(emitting, &names.emit, arguments, ARGUMENTS);
    } else if (!emit_prepared(emitting, prepared)) {
        values_assign(&ping, &(GdVariant){{0}});
    }
    gd.variant_destroy(result);
    *value_of(result) = *value_of(&ping);
}

static void forget(void *emitting) {
    gd.variant_destroy(emitting);
    free(emitting);
}

void emit_callable(const GdVariant *const *arguments, GdVariant *result) {
    if (!layout_variables_in(arguments[0]) || !variables_learn(arguments[1])) return;
    GdVariant *emitting = malloc(sizeof *emitting);
    if (!emitting) return;
    gd.variant_new_copy(emitting, arguments[0]);
    godot_set_callable(result, emit, emitting, forget);
}
