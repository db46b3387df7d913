#include "query.h"

#include <string.h>

#define HASH_OF_INTERSECT_RAY_3D 3957970750
#define HASH_OF_INTERSECT_RAY_2D 1590275562
#define HASH_OF_VECTOR3_SETTER 3460891852
#define HASH_OF_VECTOR2_SETTER 743155724
#define HASH_OF_SET_EXCLUDE 381264803

enum { COLLIDER_ID, BODY, POINT, NORMAL, FIELD_COUNT };
static const char *const FIELDS[] = {"collider_id", "rid", "position", "normal"};

typedef struct {
    const void *intersect_ray, *set_from, *set_to, *set_exclude;
} Methods;

/* By `is_3d`. */
static Methods methods[2];
static GdVariant keys[FIELD_COUNT];

static Methods find_methods(const char *space, const char *query, int64_t cast, int64_t setter) {
    return (Methods){
        godot_find_method(space, "intersect_ray", cast),
        godot_find_method(query, "set_from", setter),
        godot_find_method(query, "set_to", setter),
        godot_find_method(query, "set_exclude", HASH_OF_SET_EXCLUDE),
    };
}

void query_open(void) {
    methods[true] = find_methods("PhysicsDirectSpaceState3D", "PhysicsRayQueryParameters3D",
                                 HASH_OF_INTERSECT_RAY_3D, HASH_OF_VECTOR3_SETTER);
    methods[false] = find_methods("PhysicsDirectSpaceState2D", "PhysicsRayQueryParameters2D",
                                  HASH_OF_INTERSECT_RAY_2D, HASH_OF_VECTOR2_SETTER);
    for (int field = 0; field < FIELD_COUNT; field++) {
        godot_set_text(&keys[field], (Bytes){FIELDS[field], strlen(FIELDS[field])});
    }
}

void query_close(void) {
    for (int field = 0; field < FIELD_COUNT; field++) gd.variant_destroy(&keys[field]);
}

static void set(const Query *query, const void *setter, const void *value) {
    gd.object_method_bind_ptrcall(setter, object_in(query->parameters), &value, NULL);
}

void query_skip(const Query *query, const GdVariant *bodies) {
    set(query, methods[query->is_3d].set_exclude, gd.inside[GD_TYPE_ARRAY](bodies));
}

/* Here and in the setters, a Vector2 is the start of a Vector3. */
static GdVector3 vector_at(const Query *query, const GdVariant *found, int field) {
    GdVariant value = values_at(found, &keys[field]);
    GdVector3 vector = value_of(&value)->as.vector;
    if (!query->is_3d) vector.z = 0;
    return vector;
}

bool query_cast(const Query *query, GdVector3 from, GdVector3 to, Hit *hit) {
    const Methods *own = &methods[query->is_3d];
    GdVariant found;
    GdCallError error;
    set(query, own->set_from, &from);
    set(query, own->set_to, &to);
    gd.object_method_bind_call(own->intersect_ray, object_in(query->space), &query->parameters, 1,
                               &found, &error);
    bool has_hit = gd.variant_booleanize(&found);
    if (has_hit && hit) {
        hit->collider_id = values_at(&found, &keys[COLLIDER_ID]);
        hit->body = values_at(&found, &keys[BODY]);
        hit->point = vector_at(query, &found, POINT);
        hit->normal = vector_at(query, &found, NORMAL);
    }
    gd.variant_destroy(&found);
    return has_hit;
}
