/* Emits a ping. Its twins are `emit` in host/timing/emitting.gd and `begin` in live_pings.gd. It
 * has GDScript do whatever most pings don't need, and hands over any emit that may fail or wait. */
#include <stdlib.h>

#include "columns.h"
#include "live.h"
#include "places.h"
#include "pool.h"

#define HASH_OF_GET_PATH 201670096
#define HASH_OF_IS_LOCAL_TO_SCENE 36873697

/* The arguments of `emit`. */
enum { PING, SOURCE, WHERE, AT, ARGUMENTS };
/* Of `Where` in live_pings.gd. */
enum { AT_SOURCE, AT_POINT_3D };
/* Of `_Mark` in runtime/ping.gd. */
enum { FIELDS = (1 << 28) - 1 };

#define NAMES(X) X(annotate) X(emit) X(emit_prepared) X(place_at)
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
    GdVariant key = int_variant((int64_t)id_in(&type));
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
    GdVariant *position = VARIABLE_IN(layout_variables_in(arguments[PING]), ping, position);
    if (value_of(arguments[AT])->type == GD_TYPE_VECTOR3) {
        values_assign(position, arguments[AT]);
    } else if (*int_in(arguments[WHERE]) == AT_SOURCE && object_in(object)) {
        void *node = places_node_in(object);
        GdVector3 point;
        if (!node || !places_position_of(node, &point)) {
            const GdVariant *given[] = {arguments[PING], object};
            return values_call(emitting, &names.place_at, given, 2);
        }
        value_of(position)->as.vector = point;
        return int_variant(AT_POINT_3D);
    }
    return int_variant(*int_in(arguments[WHERE]));
}

/* Whether `annotate` would do no more than note a source. */
static bool is_bare(const Variables *live, const Variables *ping, int64_t where) {
    return where <= AT_POINT_3D && !*int_in(VARIABLE(ping, _id)) &&
           *int_in(VARIABLE(ping, _marks)) <= FIELDS && !*int_in(VARIABLE(live, cause_id)) &&
           !*int_in(VARIABLE(live, describers)) && !value_of(VARIABLE(live, announces))->as.truth;
}

/* Returns whether that left nothing for `annotate`. */
static bool note_source(const Variables *live, const Variables *ping, const GdVariant *source) {
    *int_in(VARIABLE(ping, _source_id)) = (int64_t)id_in(source);
    return !object_in(source) || (!object_in(VARIABLE(live, _by_source)) &&
                                  columns_put_source(VARIABLE(live, emits), source));
}

static void begin(const GdVariant *live_variant, const GdVariant *const *arguments,
                  const GdVariant *where, int64_t type_id) {
    const Variables *live = layout_variables_in(live_variant);
    const Variables *ping = layout_variables_in(arguments[PING]);
    const GdVariant *emits = VARIABLE(live, emits);
    bool was_bare = is_bare(live, ping, *int_in(where));
    live_add(live, arguments[PING]);
    values_assign(VARIABLE(ping, _admission), VARIABLE(live, admission));
    value_of(VARIABLE(live, has_news))->as.truth = true;
    columns_add(emits, arguments[PING], type_id, *int_in(VARIABLE(ping, _marks)) & FIELDS);
    if (!was_bare || !note_source(live, ping, arguments[SOURCE])) {
        const GdVariant *given[] = {arguments[PING], arguments[SOURCE], where, emits};
        values_call(live_variant, &names.annotate, given, 4);
    }
}

/* Returns whether the ping is live. */
static bool emit_prepared(const GdVariant *emitting_variant, const GdVariant *const *arguments) {
    const Variables *emitting = layout_variables_in(emitting_variant);
    const Variables *live = layout_variables_in(VARIABLE(emitting, live));
    const Variables *emits = layout_variables_in(VARIABLE(live, emits));
    GdVariant type_id = by_type(VARIABLE(emits, id_of_type), arguments[PING]);
    if (value_of(&type_id)->type != GD_TYPE_INT ||
        !live_has_room(live, *int_in(VARIABLE(emitting, limit))) ||
        !columns_have_room(VARIABLE(live, emits))) {
        GdVariant emitted =
            values_call(emitting_variant, &names.emit_prepared, arguments, ARGUMENTS);
        bool is_live = object_in(&emitted);
        gd.variant_destroy(&emitted);
        return is_live;
    }
    GdVariant where = place(emitting_variant, arguments);
    if (value_of(&where)->type != GD_TYPE_INT || *int_in(&where) < 0) return false;
    begin(VARIABLE(emitting, live), arguments, &where, *int_in(&type_id));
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
