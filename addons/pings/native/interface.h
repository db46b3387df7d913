/* The functions of Godot's extension interface that the library calls. */
#ifndef PINGS_INTERFACE_H
#define PINGS_INTERFACE_H

#include "godot_abi.h"

typedef void (*BuiltinMethod)(void *self, const void *const *arguments, void *result, int32_t n);
typedef void (*UtilityFunction)(void *result, const void *const *arguments, int32_t n);
typedef void (*ToVariant)(GdVariant *result, void *value);
typedef void *(*InsideVariant)(const GdVariant *value);
typedef void (*Destructor)(void *value);

/* result, name, parameters */
#define GODOT_INTERFACE(X) \
    X(int32_t, variant_get_type, (const GdVariant *)) \
    X(void, variant_new_copy, (GdVariant *, const GdVariant *)) \
    X(void, variant_destroy, (GdVariant *)) \
    X(uint8_t, variant_booleanize, (const GdVariant *)) \
    X(void, variant_duplicate, (const GdVariant *, GdVariant *, uint8_t)) \
    X(uint8_t, variant_hash_compare, (const GdVariant *, const GdVariant *)) \
    X(void, variant_call, (const GdVariant *, const GdStringName *, const GdVariant *const *, \
                           int64_t, GdVariant *, GdCallError *)) \
    X(void, variant_get_named, (const GdVariant *, const GdStringName *, GdVariant *, uint8_t *)) \
    X(void, variant_set_named, \
      (const GdVariant *, const GdStringName *, const GdVariant *, uint8_t *)) \
    X(void, variant_get_keyed, (const GdVariant *, const GdVariant *, GdVariant *, uint8_t *)) \
    X(uint8_t, variant_has_key, (const GdVariant *, const GdVariant *, uint8_t *)) \
    X(ToVariant, get_variant_from_type_constructor, (int32_t)) \
    X(InsideVariant, variant_get_ptr_internal_getter, (int32_t)) \
    X(Destructor, variant_get_ptr_destructor, (int32_t)) \
    X(BuiltinMethod, variant_get_ptr_builtin_method, (int32_t, const GdStringName *, int64_t)) \
    X(UtilityFunction, variant_get_ptr_utility_function, (const GdStringName *, int64_t)) \
    X(int64_t, string_new_with_utf8_chars_and_len2, (GdString *, const char *, int64_t)) \
    X(void, string_name_new_with_latin1_chars, (GdStringName *, const char *, uint8_t)) \
    X(const uint32_t *, string_operator_index_const, (const GdString *, int64_t)) \
    X(void, callable_custom_create2, (GdCallable *, GdCallableCustomInfo2 *)) \
    X(GdVariant *, dictionary_operator_index, (void *, const GdVariant *)) \
    X(GdVariant *, array_operator_index, (void *, int64_t)) \
    X(void *, packed_byte_array_operator_index, (void *, int64_t)) \
    X(void *, packed_int64_array_operator_index, (void *, int64_t)) \
    X(void *, packed_float32_array_operator_index, (void *, int64_t)) \
    X(void *, packed_vector3_array_operator_index, (void *, int64_t)) \
    X(const void *, packed_byte_array_operator_index_const, (const void *, int64_t)) \
    X(const void *, packed_int32_array_operator_index_const, (const void *, int64_t)) \
    X(const void *, packed_int64_array_operator_index_const, (const void *, int64_t)) \
    X(const void *, packed_float64_array_operator_index_const, (const void *, int64_t)) \
    X(const void *, packed_vector3_array_operator_index_const, (const void *, int64_t)) \
    X(void *, object_get_instance_from_id, (uint64_t)) \
    X(uint64_t, object_get_instance_id, (const void *)) \
    X(void *, global_get_singleton, (const GdStringName *)) \
    X(void, object_set_instance_binding, \
      (void *, void *, void *, const GdInstanceBindingCallbacks *)) \
    X(void, object_destroy, (void *)) \
    X(void, object_set_script_instance, (void *, void *)) \
    X(void *, script_instance_create3, (const GdScriptInstanceInfo3 *, void *)) \
    X(void *, object_cast_to, (const void *, void *)) \
    X(void *, classdb_get_class_tag, (const GdStringName *)) \
    X(void *, classdb_construct_object2, (const GdStringName *)) \
    X(void, object_call_script_method, (void *, const GdStringName *, const GdVariant *const *, \
                                        int64_t, GdVariant *, GdCallError *)) \
    X(void, object_method_bind_call, \
      (const void *, void *, const GdVariant *const *, int64_t, GdVariant *, GdCallError *)) \
    X(void, object_method_bind_ptrcall, (const void *, void *, const void *const *, void *)) \
    X(const void *, classdb_get_method_bind, \
      (const GdStringName *, const GdStringName *, int64_t)) \
    X(void, classdb_register_extension_class5, \
      (void *, const GdStringName *, const GdStringName *, const GdClassCreationInfo5 *)) \
    X(void, classdb_register_extension_class_method, \
      (void *, const GdStringName *, const GdClassMethodInfo *)) \
    X(void, classdb_unregister_extension_class, (void *, const GdStringName *))

typedef struct {
#define DECLARE(result, name, parameters) result(*name) parameters;
    GODOT_INTERFACE(DECLARE)
#undef DECLARE
    /* By GD_TYPE_*, for the types that the library uses. */
    ToVariant to_variant[GD_TYPE_VARIANT_MAX];
    InsideVariant inside[GD_TYPE_VARIANT_MAX];
} GodotInterface;

extern GodotInterface gd;

#endif
