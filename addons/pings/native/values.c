#include "values.h"

#define HASH_OF_IS_MAIN_THREAD 2240911060
#define HASH_OF_GET_REFERENCE_COUNT 3905245786

static const struct {
    int32_t type;
    int64_t hash;
} HASHES_OF_APPEND[] = {
    {GD_TYPE_ARRAY, 3316032543},
    {GD_TYPE_PACKED_BYTE_ARRAY, 694024632},
    {GD_TYPE_PACKED_INT32_ARRAY, 694024632},
    {GD_TYPE_PACKED_INT64_ARRAY, 694024632},
    {GD_TYPE_PACKED_FLOAT32_ARRAY, 4094791666},
    {GD_TYPE_PACKED_FLOAT64_ARRAY, 4094791666},
    {GD_TYPE_PACKED_STRING_ARRAY, 816187996},
    {GD_TYPE_PACKED_VECTOR3_ARRAY, 3295363524},
};

/* By GD_TYPE_*. */
static BuiltinMethod append[GD_TYPE_VARIANT_MAX];
static const void *is_main_thread, *get_reference_count;

static bool is_laid_out_as_known(void) {
    GdVariant sample = int_variant(7);
    Value *value = value_of(&sample);
    return gd.variant_get_type(&sample) == GD_TYPE_INT &&
           gd.inside[GD_TYPE_INT](&sample) == &value->as.whole &&
           gd.inside[GD_TYPE_OBJECT](&sample) == &value->as.object.pointer;
}

bool values_open(void) {
    for (size_t i = 0; i < sizeof HASHES_OF_APPEND / sizeof *HASHES_OF_APPEND; i++) {
        int32_t type = HASHES_OF_APPEND[i].type;
        append[type] = godot_find_builtin(type, "append", HASHES_OF_APPEND[i].hash);
        if (!append[type]) return false;
    }
    is_main_thread = godot_find_method("Thread", "is_main_thread", HASH_OF_IS_MAIN_THREAD);
    get_reference_count =
        godot_find_method("RefCounted", "get_reference_count", HASH_OF_GET_REFERENCE_COUNT);
    return is_main_thread && get_reference_count && is_laid_out_as_known();
}

static void *inside(const GdVariant *variant) {
    return gd.inside[value_of(variant)->type](variant);
}

void values_assign(GdVariant *to, const GdVariant *from) {
    Value *old = value_of(to);
    const Value *new = value_of(from);
    if (owns_nothing(to) && owns_nothing(from)) {
        *old = *new;
    } else if (old->type != GD_TYPE_STRING_NAME || new->type != GD_TYPE_STRING_NAME ||
               old->as.whole != new->as.whole) {
        /* Destroying it may run a script, which must find the new value. */
        GdVariant replaced = {{0}};
        *value_of(&replaced) = *old;
        gd.variant_new_copy(to, from);
        gd.variant_destroy(&replaced);
    }
}

void values_unshare(GdVariant *variant) {
    if (value_of(variant)->type < GD_TYPE_DICTIONARY) return;
    GdVariant shared = {{0}};
    *value_of(&shared) = *value_of(variant);
    gd.variant_duplicate(&shared, variant, true);
    gd.variant_destroy(&shared);
}

GdVariant *values_item(const GdVariant *array, int64_t index) {
    return gd.array_operator_index(inside(array), index);
}

void *values_packed_item(const GdVariant *array, int64_t index) {
    switch (value_of(array)->type) {
    case GD_TYPE_PACKED_INT64_ARRAY:
        return gd.packed_int64_array_operator_index(inside(array), index);
    case GD_TYPE_PACKED_FLOAT32_ARRAY:
        return gd.packed_float32_array_operator_index(inside(array), index);
    default:
        return gd.packed_vector3_array_operator_index(inside(array), index);
    }
}

void values_append(const GdVariant *array, const void *item) {
    uint8_t failed;
    append[value_of(array)->type](inside(array), &item, &failed, 1);
}

GdVariant values_at(const GdVariant *dictionary, const GdVariant *key) {
    GdVariant value;
    uint8_t found;
    gd.variant_get_keyed(dictionary, key, &value, &found);
    return value;
}

void values_put(const GdVariant *dictionary, const GdVariant *key, const GdVariant *value) {
    values_assign(gd.dictionary_operator_index(inside(dictionary), key), value);
}

bool values_get(const GdVariant *object, const GdStringName *name, int32_t type, GdVariant *value) {
    uint8_t found;
    gd.variant_get_named(object, name, value, &found);
    return value_of(value)->type == type;
}

GdVariant values_call(const GdVariant *object, const GdStringName *method,
                      const GdVariant *const *arguments, int64_t count) {
    GdVariant result;
    GdCallError error;
    gd.variant_call(object, method, arguments, count, &result, &error);
    return result;
}

bool values_is_main_thread(void) {
    uint8_t answer = 0;
    gd.object_method_bind_ptrcall(is_main_thread, NULL, NULL, &answer);
    return answer;
}

int64_t values_reference_count(void *ref_counted) {
    int64_t count = 0;
    gd.object_method_bind_ptrcall(get_reference_count, ref_counted, NULL, &count);
    return count;
}
