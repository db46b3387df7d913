/* Casts rays from one point, and lists their hits. Its twin is `sweep` in
 * host/senses/walls/caster.gd. */
#include <math.h>
#include <string.h>

#include "loops.h"
#include "values.h"

#define HASH_OF_INTERSECT_RAY_3D 3957970750
#define HASH_OF_INTERSECT_RAY_2D 1590275562
#define HASH_OF_VECTOR3_SETTER 3460891852
#define HASH_OF_VECTOR2_SETTER 743155724
#define HASH_OF_SET_EXCLUDE 381264803

/* The fields of a hit. All but the last have a column, after that of the rays. */
enum { COLLIDER, POSITION, NORMAL, BODY, FIELD_COUNT };
static const char *const FIELDS[] = {"collider_id", "position", "normal", "rid"};

typedef struct {
    const void *intersect_ray, *set_from, *set_to, *set_exclude;
} Methods;

typedef struct {
    const Methods *methods;
    const GdVariant *space, *query, *skipped, *solid, *columns;
} Sweep;

static Methods methods_3d, methods_2d;
static GdStringName duplicate;
static GdVariant keys[FIELD_COUNT];

static Methods find_methods(const char *space, const char *query, int64_t cast, int64_t setter) {
    return (Methods){
        godot_find_method(space, "intersect_ray", cast),
        godot_find_method(query, "set_from", setter),
        godot_find_method(query, "set_to", setter),
        godot_find_method(query, "set_exclude", HASH_OF_SET_EXCLUDE),
    };
}

void sweep_open(void) {
    methods_3d = find_methods("PhysicsDirectSpaceState3D", "PhysicsRayQueryParameters3D",
                              HASH_OF_INTERSECT_RAY_3D, HASH_OF_VECTOR3_SETTER);
    methods_2d = find_methods("PhysicsDirectSpaceState2D", "PhysicsRayQueryParameters2D",
                              HASH_OF_INTERSECT_RAY_2D, HASH_OF_VECTOR2_SETTER);
    duplicate = godot_name("duplicate");
    for (int field = 0; field < FIELD_COUNT; field++) {
        godot_set_text(&keys[field], (Bytes){FIELDS[field], strlen(FIELDS[field])});
    }
}

void sweep_close(void) {
    godot_destroy_name(&duplicate);
    for (int field = 0; field < FIELD_COUNT; field++) gd.variant_destroy(&keys[field]);
}

static GdVector3 moved(GdVector3 point, GdVector3 way, float length) {
    return (GdVector3){point.x + way.x * length, point.y + way.y * length, point.z + way.z * length};
}

static void set(const Sweep *run, const void *setter, const void *value) {
    gd.object_method_bind_ptrcall(setter, object_in(run->query), &value, NULL);
}

static void skip(const Sweep *run, const GdVariant *bodies) {
    set(run, run->methods->set_exclude, gd.inside[GD_TYPE_ARRAY](bodies));
}

/* Only if it returns true is there a `hit` to destroy. A Vector2 is the start of a Vector3. */
static bool cast(const Sweep *run, GdVector3 from, GdVector3 to, GdVariant *hit) {
    GdCallError error;
    set(run, run->methods->set_from, &from);
    set(run, run->methods->set_to, &to);
    gd.object_method_bind_call(run->methods->intersect_ray, object_in(run->space), &run->query, 1,
                               hit, &error);
    if (gd.variant_booleanize(hit)) return true;
    gd.variant_destroy(hit);
    return false;
}

/* Returns whether its collider is solid. */
static bool add_row(const Sweep *run, int64_t ray, const GdVariant *hit) {
    uint8_t is_valid;
    GdVariant id = values_at(hit, &keys[COLLIDER]);
    values_append(values_item(run->columns, 0), &ray);
    values_append(values_item(run->columns, 1 + COLLIDER), &value_of(&id)->as.whole);
    for (int field = POSITION; field <= NORMAL; field++) {
        GdVariant value = values_at(hit, &keys[field]);
        GdVector3 *vector = &value_of(&value)->as.vector;
        if (run->methods == &methods_2d) vector->z = 0;
        values_append(values_item(run->columns, 1 + field), vector);
    }
    return gd.variant_has_key(run->solid, &id, &is_valid);
}

static void follow(const Sweep *run, int64_t ray, GdVector3 from, GdVector3 to) {
    GdVariant hit, seen;
    bool is_3d = run->methods == &methods_3d, has_passed = false, goes_on = true;
    while (goes_on && (cast(run, from, to, &hit) || (is_3d && cast(run, to, from, &hit)))) {
        goes_on = !add_row(run, ray, &hit);
        if (goes_on) {
            GdVariant body = values_at(&hit, &keys[BODY]);
            if (!has_passed) seen = values_call(run->skipped, &duplicate, NULL, 0);
            has_passed = true;
            values_append(&seen, &body);
            skip(run, &seen);
        }
        gd.variant_destroy(&hit);
    }
    if (has_passed) {
        gd.variant_destroy(&seen);
        skip(run, run->skipped);
    }
}

void sweep(const GdVariant *const *arguments, GdVariant *result) {
    const Methods *methods = value_of(arguments[0])->as.truth ? &methods_3d : &methods_2d;
    Sweep run = {methods, arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]};
    GdVector3 start = value_of(arguments[6])->as.vector, nudge = value_of(arguments[8])->as.vector;
    Column ends = godot_column_of(arguments[7]);
    float margin = (float)value_of(arguments[9])->as.real;
    float reach = (float)value_of(arguments[10])->as.real;
    (void)result;
    if (!object_in(run.space) || !object_in(run.query)) return;

    skip(&run, run.skipped);
    for (int64_t ray = 0; ray < ends.size; ray++) {
        GdVector3 end = moved(((const GdVector3 *)ends.data)[ray], nudge, 1);
        GdVector3 way = moved(end, start, -1);
        float length = sqrtf(way.x * way.x + way.y * way.y + way.z * way.z);
        if (length == 0) continue;
        way = (GdVector3){way.x / length, way.y / length, way.z / length};
        follow(&run, ray, moved(start, way, margin), moved(end, way, reach));
    }
}
