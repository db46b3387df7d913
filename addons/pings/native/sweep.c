/* Casts rays from one point, and lists their hits. Its twin is `sweep` in
 * host/senses/walls/caster.gd. */
#include <math.h>
#include <string.h>

#include "loops.h"

#define HASH_OF_INTERSECT_RAY_3D 3957970750
#define HASH_OF_INTERSECT_RAY_2D 1590275562
#define HASH_OF_VECTOR3_SETTER 3460891852
#define HASH_OF_VECTOR2_SETTER 743155724
#define HASH_OF_SET_EXCLUDE 381264803

typedef struct {
    const void *intersect_ray, *set_from, *set_to, *set_exclude;
} Methods;

typedef struct {
    const Methods *methods;
    void *space, *query;
    const GdVariant *query_value, *skipped, *solid, *hits;
} Sweep;

static Methods methods_3d, methods_2d;
static GdStringName append, duplicate;
static GdVariant rid_key, collider_key;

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
    append = godot_name("append");
    duplicate = godot_name("duplicate");
    godot_set_text(&rid_key, (Bytes){"rid", strlen("rid")});
    godot_set_text(&collider_key, (Bytes){"collider_id", strlen("collider_id")});
}

void sweep_close(void) {
    godot_destroy_name(&append);
    godot_destroy_name(&duplicate);
    gd.variant_destroy(&rid_key);
    gd.variant_destroy(&collider_key);
}

static GdVector3 moved(GdVector3 point, GdVector3 direction, float length) {
    return (GdVector3){point.x + direction.x * length, point.y + direction.y * length,
                       point.z + direction.z * length};
}

static void add(const GdVariant *array, const GdVariant *item) {
    GdVariant result;
    GdCallError error;
    gd.variant_call(array, &append, &item, 1, &result, &error);
    gd.variant_destroy(&result);
}

static void skip(const Sweep *run, const GdVariant *bodies) {
    const void *array = gd.inside[GD_TYPE_ARRAY](bodies);
    gd.object_method_bind_ptrcall(run->methods->set_exclude, run->query, &array, NULL);
}

/* Only if it returns true is there a `hit` to destroy. A Vector2 is the start of a Vector3. */
static bool cast(const Sweep *run, const void *from, const void *to, GdVariant *hit) {
    GdCallError error;
    gd.object_method_bind_ptrcall(run->methods->set_from, run->query, &from, NULL);
    gd.object_method_bind_ptrcall(run->methods->set_to, run->query, &to, NULL);
    gd.object_method_bind_call(run->methods->intersect_ray, run->space, &run->query_value, 1, hit,
                               &error);
    if (gd.variant_booleanize(hit)) return true;
    gd.variant_destroy(hit);
    return false;
}

static bool is_solid(const Sweep *run, const GdVariant *hit) {
    GdVariant id;
    uint8_t is_valid;
    gd.variant_get_keyed(hit, &collider_key, &id, &is_valid);
    return gd.variant_has_key(run->solid, &id, &is_valid);
}

static void follow(const Sweep *run, int64_t ray, GdVector3 from, GdVector3 to) {
    GdVariant ray_value, hit, seen, body;
    GdCallError error;
    uint8_t is_valid;
    bool is_3d = run->methods == &methods_3d, has_passed = false, goes_on = true;
    while (goes_on && (cast(run, &from, &to, &hit) || (is_3d && cast(run, &to, &from, &hit)))) {
        godot_set_int(&ray_value, ray);
        add(run->hits, &ray_value);
        add(run->hits, &hit);
        goes_on = !is_solid(run, &hit);
        if (goes_on) {
            if (!has_passed) gd.variant_call(run->skipped, &duplicate, NULL, 0, &seen, &error);
            has_passed = true;
            gd.variant_get_keyed(&hit, &rid_key, &body, &is_valid);
            add(&seen, &body);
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
    Sweep run = {
        .methods = gd.variant_booleanize(arguments[0]) ? &methods_3d : &methods_2d,
        .space = godot_object_of(arguments[1]),
        .query = godot_object_of(arguments[2]),
        .query_value = arguments[2],
        .skipped = arguments[3],
        .solid = arguments[4],
        .hits = arguments[5],
    };
    GdVector3 start = *(const GdVector3 *)gd.inside[GD_TYPE_VECTOR3](arguments[6]);
    Column ends = godot_column_of(arguments[7]);
    GdVector3 nudge = *(const GdVector3 *)gd.inside[GD_TYPE_VECTOR3](arguments[8]);
    float margin = (float)*(const double *)gd.inside[GD_TYPE_FLOAT](arguments[9]);
    float reach = (float)*(const double *)gd.inside[GD_TYPE_FLOAT](arguments[10]);
    (void)result;
    if (!run.space || !run.query) return;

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
