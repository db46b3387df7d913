/* Calls the handlers of a delivery table. Its twin is `run_pulse` in host/stepping/delivery.gd,
 * which gets each answer but NONE, and the rest of any pulse that needs more than plain calls. */
#include "constants.h"
#include "links.h"
#include "live.h"

/* One handler's numbers in `targets` of host/planning/handlers.gd. */
typedef struct {
    uint64_t object_id;
    GdStringName method; /* borrowed from its callable, once that is seen to be a name */
    Addresses addresses;
} Target;

enum { AHEAD = 3, TARGET_SIZE = sizeof(Target) / sizeof(int64_t) };
/* A new ping's many allocations mostly follow it, and freeing it visits them all. */
enum { PING_BYTES = 4096 };
/* The delivery's own, and this loop's. Any further one means that a script kept the locality. */
enum { OWN_REFERENCES = 2 };

#define NAMES(X) \
    X(answered) X(attenuation) X(call) X(callables) X(cancellations) X(cause_id) \
    X(distance_squared) X(end) X(find) X(locality) X(origin) X(position) X(run_pulse) \
    X(table) X(targets) X(_forwarder_id)
DEFINE_NAMES(NAMES, deliver_open, deliver_close)

typedef struct {
    const GdVariant *delivery, *live, *handlers;
    Column handler, distance_squared, attenuation, origin, link;
    Target *target_items;
    int64_t target_count;
    const int64_t *cancellation_count;
    Links links;
    GdVariant callables, targets, cancellations, locality;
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

/* Again whenever GDScript has taken over, since there may then be new ones. */
static bool hold_locality_and_targets(Run *run) {
    gd.variant_destroy(&run->targets);
    bool has_targets =
        values_get(run->handlers, &names.targets, GD_TYPE_PACKED_INT64_ARRAY, &run->targets);
    Column targets = has_targets ? godot_column_of(&run->targets) : (Column){0};
    run->target_items = (Target *)(uintptr_t)targets.data;
    run->target_count = targets.size / TARGET_SIZE;
    return values_get(run->delivery, &names.locality, GD_TYPE_OBJECT, &run->locality);
}

/* Calls the delivery's `method(pulse, row, centre)`, with the ping and the answer if it has one. */
static bool hand_over(Run *run, const GdStringName *method, int64_t pulse, int64_t row,
                      const GdVariant *ping, const GdVariant *answer) {
    GdVariant pulse_value = int_variant(pulse), row_value = int_variant(row), centre;
    gd.to_variant[GD_TYPE_VECTOR3](&centre, &run->centre);
    const GdVariant *arguments[] = {&pulse_value, &row_value, &centre, ping, answer};
    gd.variant_destroy(&run->locality); /* or GDScript would count it as kept */
    bool result = call(run->delivery, method, arguments, answer ? 5 : 3);
    hold_locality_and_targets(run);
    return result;
}

static Target *target_of_row(const Run *run, int64_t row) {
    int64_t index = row < run->handler.size ? ((const int32_t *)run->handler.data)[row] : -1;
    return index >= 0 && index < run->target_count ? &run->target_items[index] : NULL;
}

static bool is_locality_kept(const Run *run) {
    void *locality = object_in(&run->locality);
    return !locality || layout_reference_count(locality) != OWN_REFERENCES;
}

static bool is_none(const GdVariant *answer) {
    const Value *value = value_of(answer);
    return value->type == GD_TYPE_NIL || (value->type == GD_TYPE_INT && value->as.whole == 0);
}

/* In stages, since each needs what the one before has asked for. */
static void look_ahead(const Run *run, int64_t row) {
    const Target *coming = target_of_row(run, row + 3 * AHEAD);
    if (coming) prefetch_span(coming, sizeof *coming);
    const Target *target = target_of_row(run, row + AHEAD);
    if (target) layout_prefetch(&target->addresses);
}

/* Every field, for every row, since the last handler may have changed any. */
static void fill_locality(const Run *run, int64_t row) {
    const GdVariant *locality = &run->locality;
    double distance_squared = ((const double *)run->distance_squared.data)[row];
    double attenuation = ((const double *)run->attenuation.data)[row];
    const GdVector3 *origin =
        run->origin.size ? (const GdVector3 *)run->origin.data + row : &run->centre;
    if (!layout_fill_locality(locality, distance_squared, attenuation, origin)) {
        set(locality, &names.distance_squared, GD_TYPE_FLOAT, &distance_squared);
        set(locality, &names.attenuation, GD_TYPE_FLOAT, &attenuation);
        set(locality, &names.origin, GD_TYPE_VECTOR3, origin);
    }
}

static void call_handler(const Run *run, Target *target, void *object, const GdVariant *ping,
                         GdVariant *answer, GdCallError *error) {
    const GdVariant *arguments[] = {ping, &run->locality};
    const GdVariant *offered =
        target->method.opaque[0] ? NULL : values_item(&run->callables, target - run->target_items);
    if (offered && value_of(offered)->type == GD_TYPE_CALLABLE) {
        GdVariant callable; /* a copy, since the handler may remove itself */
        gd.variant_new_copy(&callable, offered);
        gd.variant_call(&callable, &names.call, arguments, 2, answer, error);
        gd.variant_destroy(&callable);
        return;
    }
    if (offered) target->method = *(const GdStringName *)gd.inside[GD_TYPE_STRING_NAME](offered);
    gd.object_call_script_method(object, &target->method, arguments, 2, answer, error);
}

/* False, with nothing called and no `answer` made, if the row is not a plain call. */
static bool call_row(const Run *run, int64_t row, const GdVariant *ping, GdVariant *answer) {
    look_ahead(run, row);
    Target *target = target_of_row(run, row);
    void *object =
        target && target->object_id ? gd.object_get_instance_from_id(target->object_id) : NULL;
    if (!object) return false;
    if (target->addresses.object != (uintptr_t)object) {
        target->addresses = layout_addresses_of(object);
    }

    if (run->link.size) {
        int64_t forwarder_id;
        int32_t link = ((const int32_t *)run->link.data)[row];
        if (!links_cross(&run->links, link, &forwarder_id)) return false;
        set(&run->locality, &names._forwarder_id, GD_TYPE_INT, &forwarder_id);
    }
    fill_locality(run, row);
    GdCallError error;
    call_handler(run, target, object, ping, answer, &error);
    /* Godot refuses wrong arguments before it runs anything. GDScript will try again, and log. */
    if (error.error) gd.variant_destroy(answer);
    return !error.error;
}

/* False if GDScript has finished the pulse. */
static bool run_rows(Run *run, int64_t pulse, const GdVariant *ping, int64_t start, int64_t end) {
    for (int64_t row = start; row < end; row++) {
        GdVariant answer;
        int64_t before = *run->cancellation_count;
        if (!call_row(run, row, ping, &answer)) {
            hand_over(run, &names.run_pulse, pulse, row, NULL, NULL);
            return false;
        }
        bool has_cancelled = *run->cancellation_count != before;
        if (is_none(&answer) && !is_locality_kept(run) && !has_cancelled) continue;
        bool goes_on = hand_over(run, &names.answered, pulse, row, ping, &answer);
        gd.variant_destroy(&answer);
        if (!goes_on) return false;
    }
    return true;
}

/* NULL where they can't be reached in place. */
static const Variables *live_of(const Run *run) {
    return index_of.ping_end ? layout_variables_in(run->live) : NULL;
}

/* Notes the pulse's cause and its centre. Returns its ping, for the caller to destroy; or null. */
static GdVariant begin_pulse(Run *run, int64_t id) {
    GdVariant ping = {{0}}, position = {{0}};
    const Variables *live = live_of(run);
    const GdVariant *found = live ? live_find(live, id) : NULL;
    if (found) {
        prefetch(object_in(found), PING_BYTES);
        gd.variant_new_copy(&ping, found);
        *int_in(VARIABLE(live, cause_id)) = id;
        values_assign(&position, VARIABLE_IN(layout_variables_in(found), ping, position));
    } else {
        GdVariant table, key = int_variant(id);
        values_get(run->live, &names.table, GD_TYPE_OBJECT, &table);
        ping = values_call(&table, &names.find, &(const GdVariant *){&key}, 1);
        gd.variant_destroy(&table);
        set(run->live, &names.cause_id, GD_TYPE_INT, &id);
        values_get(&ping, &names.position, GD_TYPE_VECTOR3, &position);
    }
    run->centre = value_of(&position)->as.vector;
    return ping;
}

static void end_ping(const Run *run, int64_t id) {
    const Variables *live = live_of(run);
    GdVariant key = int_variant(id);
    if (!live || !live_end(live, id)) call(run->live, &names.end, &(const GdVariant *){&key}, 1);
}

static void run_pulses(Run *run, Column ids, const int32_t *ends, const uint8_t *last) {
    for (int64_t pulse = 0; pulse < ids.size; pulse++) {
        int64_t id = ((const int64_t *)ids.data)[pulse], start = pulse ? ends[pulse - 1] : 0;
        if (start == ends[pulse] && !last[pulse]) continue;
        GdVariant ping = begin_pulse(run, id);
        if (!object_in(&ping)) {
            hand_over(run, &names.run_pulse, pulse, start, NULL, NULL);
        } else if (run_rows(run, pulse, &ping, start, ends[pulse]) && last[pulse]) {
            end_ping(run, id);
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
        .handlers = arguments[2],
        .handler = godot_column_of(arguments[6]),
        .distance_squared = godot_column_of(arguments[7]),
        .attenuation = godot_column_of(arguments[8]),
        .origin = godot_column_of(arguments[9]),
        .link = godot_column_of(arguments[10]),
    };
    Column ids = godot_column_of(arguments[3]);
    Column ends = godot_column_of(arguments[4]), last = godot_column_of(arguments[5]);
    bool can_run = is_sound(&run, ids, ends, last);
    can_run &= hold_locality_and_targets(&run);
    can_run &= values_get(arguments[2], &names.callables, GD_TYPE_ARRAY, &run.callables);
    can_run &=
        values_get(run.live, &names.cancellations, GD_TYPE_PACKED_INT64_ARRAY, &run.cancellations);
    can_run &= links_read(&run.links, arguments[11], run.link.size);
    if (can_run) {
        run.cancellation_count = godot_column_of(&run.cancellations).data;
        run_pulses(&run, ids, ends.data, last.data);
    }
    links_release(&run.links);
    gd.variant_destroy(&run.cancellations);
    gd.variant_destroy(&run.targets);
    gd.variant_destroy(&run.callables);
    gd.variant_destroy(&run.locality);
    godot_set_int(result, can_run);
}
