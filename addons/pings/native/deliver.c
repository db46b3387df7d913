/* Calls the handlers of a delivery table. Its twin is `run_pulse` in host/stepping/delivery.gd,
 * which gets each answer but NONE, and the rest of any pulse that needs more than plain calls. */
#include "constants.h"
#include "layout.h"
#include "links.h"

/* One handler's numbers in `targets` of host/planning/handlers.gd. */
typedef struct {
    uint64_t object_id;
    Addresses addresses;
} Target;

enum { AHEAD = 3, TARGET_SIZE = sizeof(Target) / sizeof(int64_t) };
/* A new ping's many allocations mostly follow it, and freeing it visits them all. */
enum { PING_BYTES = 4096 };
/* The delivery's own, and this loop's. Any further one means that a script kept the locality. */
enum { OWN_REFERENCES = 2 };

#define NAMES(X) \
    X(answered) X(attenuation) X(by_id) X(call) X(callables) X(cancellations) X(cause_id) \
    X(distance_squared) X(end) X(locality) X(origin) X(position) X(run_pulse) X(targets) \
    X(_forwarder_id)
DEFINE_NAMES(NAMES, deliver_open, deliver_close)

typedef struct {
    const GdVariant *delivery, *live;
    Column handler, distance_squared, attenuation, origin, link;
    Links links;
    GdVariant by_id, callables, targets, cancellations, locality;
    void *callable_array, *target_array, *cancellation_array;
    GdVector3 centre; /* where the ping was when its pulse began */
} Run;

/* For types that own no memory. */
static void set(const GdVariant *object, const GdStringName *name, int32_t type, const void *to) {
    GdVariant value;
    uint8_t found;
    gd.to_variant[type](&value, (void *)to);
    gd.variant_set_named(object, name, &value, &found);
}

static bool call(const GdVariant *object, const GdStringName *method,
                 const GdVariant *const *arguments, int64_t count) {
    GdVariant result = values_call(object, method, arguments, count);
    bool truth = gd.variant_booleanize(&result);
    gd.variant_destroy(&result);
    return truth;
}

/* Calls the delivery's `method(pulse, row, centre)`, with the ping and the answer if it has one. */
static bool hand_over(Run *run, const GdStringName *method, int64_t pulse, int64_t row,
                      const GdVariant *ping, const GdVariant *answer) {
    GdVariant pulse_value = int_variant(pulse), row_value = int_variant(row), centre;
    gd.to_variant[GD_TYPE_VECTOR3](&centre, &run->centre);
    const GdVariant *arguments[] = {&pulse_value, &row_value, &centre, ping, answer};
    gd.variant_destroy(&run->locality); /* or GDScript would count it as kept */
    bool result = call(run->delivery, method, arguments, answer ? 5 : 3);
    values_get(run->delivery, &names.locality, GD_TYPE_OBJECT, &run->locality);
    return result;
}

/* Looked up each time, because a handler may register others and so move both arrays. */
static Target *target_of_row(const Run *run, int64_t row) {
    int64_t index = ((const int32_t *)run->handler.data)[row];
    return gd.packed_int64_array_operator_index(run->target_array, TARGET_SIZE * index);
}

static const GdVariant *callable_of_row(const Run *run, int64_t row) {
    return gd.array_operator_index_const(run->callable_array,
                                         ((const int32_t *)run->handler.data)[row]);
}

static bool is_locality_kept(const Run *run) {
    void *locality = object_in(&run->locality);
    return !locality || values_reference_count(locality) != OWN_REFERENCES;
}

static int64_t cancellations(const Run *run) {
    const int64_t *count = gd.packed_int64_array_operator_index_const(run->cancellation_array, 0);
    return count ? *count : 0;
}

static bool is_none(const GdVariant *answer) {
    const Value *value = value_of(answer);
    return value->type == GD_TYPE_NIL || (value->type == GD_TYPE_INT && value->as.whole == 0);
}

/* In stages, since each needs what the one before has asked for. */
static void look_ahead(const Run *run, int64_t row) {
    if (row + 3 * AHEAD < run->handler.size) {
        const Target *coming = target_of_row(run, row + 3 * AHEAD);
        prefetch(coming, 1);
        if (coming) prefetch(&coming->addresses.members, 1); /* may lie on the next line */
        prefetch(callable_of_row(run, row + 3 * AHEAD), 1);
    }
    const Target *target = row + AHEAD < run->handler.size ? target_of_row(run, row + AHEAD) : NULL;
    if (target) layout_prefetch(&target->addresses);
}

/* Every field, for every row, since the last handler may have changed any. */
static void fill_locality(const Run *run, int64_t row) {
    const GdVariant *locality = &run->locality;
    double distance_squared = ((const double *)run->distance_squared.data)[row];
    double attenuation = ((const double *)run->attenuation.data)[row];
    GdVector3 origin = run->origin.size ? ((const GdVector3 *)run->origin.data)[row] : run->centre;
    if (!layout_fill_locality(locality, distance_squared, attenuation, origin)) {
        set(locality, &names.distance_squared, GD_TYPE_FLOAT, &distance_squared);
        set(locality, &names.attenuation, GD_TYPE_FLOAT, &attenuation);
        set(locality, &names.origin, GD_TYPE_VECTOR3, &origin);
    }
}

/* False, with nothing called and no `answer` made, if the row is not a plain call. */
static bool call_row(const Run *run, int64_t row, const GdVariant *ping, GdVariant *answer) {
    look_ahead(run, row);
    const GdVariant *offered = callable_of_row(run, row);
    int32_t type = offered ? value_of(offered)->type : GD_TYPE_NIL;
    Target *target = type == GD_TYPE_NIL ? NULL : target_of_row(run, row);
    void *object = target ? gd.object_get_instance_from_id(target->object_id) : NULL;
    if (!object) return false;
    target->addresses = layout_addresses_of(object);

    if (run->link.size) {
        int64_t forwarder_id;
        int32_t link = ((const int32_t *)run->link.data)[row];
        if (!links_cross(&run->links, link, &forwarder_id)) return false;
        set(&run->locality, &names._forwarder_id, GD_TYPE_INT, &forwarder_id);
    }
    fill_locality(run, row);
    GdCallError error;
    const GdVariant *arguments[] = {ping, &run->locality};
    /* Both are copied, since the handler may remove itself. Its script keeps a name alive. */
    if (type == GD_TYPE_STRING_NAME) {
        GdStringName method = *(const GdStringName *)gd.inside[type](offered);
        gd.object_call_script_method(object, &method, arguments, 2, answer, &error);
    } else {
        GdVariant callable;
        gd.variant_new_copy(&callable, offered);
        gd.variant_call(&callable, &names.call, arguments, 2, answer, &error);
        gd.variant_destroy(&callable);
    }
    /* Godot refuses wrong arguments before it runs anything. GDScript will try again, and log. */
    if (error.error) gd.variant_destroy(answer);
    return !error.error;
}

/* False if GDScript has finished the pulse. */
static bool run_rows(Run *run, int64_t pulse, const GdVariant *ping, int64_t start, int64_t end) {
    prefetch(object_in(ping), PING_BYTES);
    GdVariant position;
    if (values_get(ping, &names.position, GD_TYPE_VECTOR3, &position)) {
        run->centre = value_of(&position)->as.vector;
    }
    gd.variant_destroy(&position);

    for (int64_t row = start; row < end; row++) {
        GdVariant answer;
        int64_t before = cancellations(run);
        if (!call_row(run, row, ping, &answer)) {
            hand_over(run, &names.run_pulse, pulse, row, NULL, NULL);
            return false;
        }
        if (is_none(&answer) && !is_locality_kept(run) && cancellations(run) == before) continue;
        bool goes_on = hand_over(run, &names.answered, pulse, row, ping, &answer);
        gd.variant_destroy(&answer);
        if (!goes_on) return false;
    }
    return true;
}

static void run_pulses(Run *run, Column ids, const int32_t *ends, const uint8_t *last) {
    for (int64_t pulse = 0; pulse < ids.size; pulse++) {
        int64_t id = ((const int64_t *)ids.data)[pulse], start = pulse ? ends[pulse - 1] : 0;
        if (start == ends[pulse] && !last[pulse]) continue;
        GdVariant key = int_variant(id), ping = values_at(&run->by_id, &key);
        set(run->live, &names.cause_id, GD_TYPE_INT, &id);
        if (!object_in(&ping)) {
            hand_over(run, &names.run_pulse, pulse, start, NULL, NULL);
        } else if (run_rows(run, pulse, &ping, start, ends[pulse]) && last[pulse] &&
                   !emit_end(run->live, &ping)) {
            call(run->live, &names.end, &(const GdVariant *){&ping}, 1);
        }
        gd.variant_destroy(&ping);
    }
}

static bool is_sound(const Run *run, Column ids, Column ends, Column last) {
    int64_t rows = run->handler.size, before = 0;
    for (int64_t pulse = 0; pulse < ends.size; pulse++) {
        int32_t end = ((const int32_t *)ends.data)[pulse];
        if (end < before || end > rows) return false;
        before = end;
    }
    return ends.size == ids.size && last.size == ids.size && run->attenuation.size == rows &&
           run->distance_squared.size == rows && (!run->link.size || run->link.size == rows) &&
           (!run->origin.size || run->origin.size == rows);
}

void deliver(const GdVariant *const *arguments, GdVariant *result) {
    Run run = {
        .delivery = arguments[0],
        .live = arguments[1],
        .handler = godot_column_of(arguments[6]),
        .distance_squared = godot_column_of(arguments[7]),
        .attenuation = godot_column_of(arguments[8]),
        .origin = godot_column_of(arguments[9]),
        .link = godot_column_of(arguments[10]),
    };
    Column ids = godot_column_of(arguments[3]);
    Column ends = godot_column_of(arguments[4]), last = godot_column_of(arguments[5]);
    bool can_run = is_sound(&run, ids, ends, last);
    can_run &= values_get(run.delivery, &names.locality, GD_TYPE_OBJECT, &run.locality);
    can_run &= values_get(run.live, &names.by_id, GD_TYPE_DICTIONARY, &run.by_id);
    can_run &= values_get(arguments[2], &names.callables, GD_TYPE_ARRAY, &run.callables);
    can_run &= values_get(arguments[2], &names.targets, GD_TYPE_PACKED_INT64_ARRAY, &run.targets);
    can_run &=
        values_get(run.live, &names.cancellations, GD_TYPE_PACKED_INT64_ARRAY, &run.cancellations);
    can_run &= links_read(&run.links, arguments[11], run.link.size);
    if (can_run) {
        run.cancellation_array = gd.inside[GD_TYPE_PACKED_INT64_ARRAY](&run.cancellations);
        run.callable_array = gd.inside[GD_TYPE_ARRAY](&run.callables);
        run.target_array = gd.inside[GD_TYPE_PACKED_INT64_ARRAY](&run.targets);
        run_pulses(&run, ids, ends.data, last.data);
    }
    links_release(&run.links);
    gd.variant_destroy(&run.cancellations);
    gd.variant_destroy(&run.targets);
    gd.variant_destroy(&run.callables);
    gd.variant_destroy(&run.by_id);
    gd.variant_destroy(&run.locality);
    godot_set_int(result, can_run);
}
