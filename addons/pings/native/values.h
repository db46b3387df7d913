/* Variants, read in place, and the containers in them. Every function here trusts its caller to
 * know the type. */
#ifndef PINGS_VALUES_H
#define PINGS_VALUES_H

#include "godot.h"

/* How a Variant begins. values_open checks it. */
typedef struct {
    int32_t type;
    union {
        bool truth;
        int64_t whole;
        double real;
        GdVector3 vector;
        struct {
            uint64_t id;
            void *pointer;
        } object;
    } as;
} Value;

static inline Value *value_of(const GdVariant *variant) {
    return (Value *)(uintptr_t)variant;
}

/* NULL for any other type. */
static inline void *object_in(const GdVariant *variant) {
    const Value *value = value_of(variant);
    return value->type == GD_TYPE_OBJECT ? value->as.object.pointer : NULL;
}

/* An object's instance id, also once it is freed. Zero for any other type. */
static inline uint64_t id_in(const GdVariant *variant) {
    return object_in(variant) ? value_of(variant)->as.object.id : 0;
}

/* Numbers, vectors and null. They can be written over, and need no destroying. */
static inline bool owns_nothing(const GdVariant *variant) {
    int32_t type = value_of(variant)->type;
    return type <= GD_TYPE_VECTOR3 && type != GD_TYPE_STRING;
}

static inline GdVariant int_variant(int64_t whole) {
    GdVariant variant = {{0}};
    *value_of(&variant) = (Value){GD_TYPE_INT, {.whole = whole}};
    return variant;
}

static inline int64_t *int_in(const GdVariant *variant) {
    return &value_of(variant)->as.whole;
}

static inline void values_swap(GdVariant *one, GdVariant *other) {
    Value first = *value_of(one);
    *value_of(one) = *value_of(other);
    *value_of(other) = first;
}

/* False if this Godot lacks a method, or lays a Variant out otherwise. */
bool values_open(void);

/* As `to = from` in GDScript, but with no setter and no conversion. */
void values_assign(GdVariant *to, const GdVariant *from);
/* Replaces a dictionary or an array with a deep copy. Anything else stays. */
void values_unshare(GdVariant *variant);

/* NULL past the end. Good until the Array changes. */
GdVariant *values_item(const GdVariant *array, int64_t index);
/* The same for a packed array of int64s, float32s or vectors. The items after it follow it. */
void *values_packed_item(const GdVariant *array, int64_t index);
/* `item` is a Variant for an Array, and the bare item for a packed array. */
void values_append(const GdVariant *array, const void *item);
/* Null if the Dictionary, or the object, lacks the key. The caller destroys it. */
GdVariant values_at(const GdVariant *dictionary, const GdVariant *key);
void values_put(const GdVariant *dictionary, const GdVariant *key, const GdVariant *value);

/* Whether the object's property has that type. The caller destroys `value` either way. */
bool values_get(const GdVariant *object, const GdStringName *name, int32_t type, GdVariant *value);
/* What a method returns, or null if it failed. The caller destroys it. */
GdVariant values_call(const GdVariant *object, const GdStringName *method,
                      const GdVariant *const *arguments, int64_t count);

bool values_is_main_thread(void);
int64_t values_reference_count(void *ref_counted);

#endif
