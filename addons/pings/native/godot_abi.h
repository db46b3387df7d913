/* The few GDExtension types that this library uses, declared here so that it builds without
 * Godot's header. tests/bridge/test_native_library.py holds them to the header that Godot dumps. */
#ifndef PINGS_GODOT_ABI_H
#define PINGS_GODOT_ABI_H

#include <stdint.h>

enum {
    GD_TYPE_NIL = 0,
    GD_TYPE_BOOL = 1,
    GD_TYPE_INT = 2,
    GD_TYPE_FLOAT = 3,
    GD_TYPE_STRING = 4,
    GD_TYPE_VECTOR3 = 9,
    GD_TYPE_STRING_NAME = 21,
    GD_TYPE_OBJECT = 24,
    GD_TYPE_CALLABLE = 25,
    GD_TYPE_DICTIONARY = 27,
    GD_TYPE_ARRAY = 28,
    GD_TYPE_PACKED_BYTE_ARRAY = 29,
    GD_TYPE_PACKED_INT32_ARRAY = 30,
    GD_TYPE_PACKED_INT64_ARRAY = 31,
    GD_TYPE_PACKED_FLOAT32_ARRAY = 32,
    GD_TYPE_PACKED_FLOAT64_ARRAY = 33,
    GD_TYPE_PACKED_STRING_ARRAY = 34,
    GD_TYPE_PACKED_VECTOR3_ARRAY = 36,
    GD_TYPE_VARIANT_MAX = 39,
    GD_INITIALIZATION_SCENE = 2,
    GD_METHOD_FLAG_VARARG = 16,
    GD_METHOD_FLAG_STATIC = 32,
    GD_CALL_ERROR_INVALID_ARGUMENT = 2,
    GD_CALL_ERROR_TOO_MANY_ARGUMENTS = 3,
    GD_CALL_ERROR_TOO_FEW_ARGUMENTS = 4,
};

/* Room for Godot's opaque values, in its largest build configuration. */
typedef struct { uint64_t opaque[5]; } GdVariant;
typedef struct { uint64_t opaque[2]; } GdPackedArray;
typedef struct { uint64_t opaque[2]; } GdCallable;
typedef struct { uint64_t opaque[1]; } GdString;
typedef struct { uint64_t opaque[1]; } GdStringName;

/* In single-precision builds, the only ones that the addon supports. */
typedef struct { float x, y, z; } GdVector3;

typedef void (*GdFunction)(void);
typedef GdFunction (*GdGetProcAddress)(const char *name);

typedef struct {
    int32_t minimum_initialization_level;
    void *userdata;
    void (*initialize)(void *userdata, int32_t level);
    void (*deinitialize)(void *userdata, int32_t level);
} GdInitialization;

typedef struct {
    int32_t error;
    int32_t argument;
    int32_t expected;
} GdCallError;

typedef struct {
    int32_t type;
    GdStringName *name;
    GdStringName *class_name;
    uint32_t hint;
    GdString *hint_string;
    uint32_t usage;
} GdPropertyInfo;

typedef struct {
    uint8_t is_virtual;
    uint8_t is_abstract;
    uint8_t is_exposed;
    uint8_t is_runtime;
    const GdString *icon_path;
    GdFunction instance_callbacks[17]; /* the class has no instances */
    void *class_userdata;
} GdClassCreationInfo5;

typedef struct {
    GdStringName *name;
    void *method_userdata;
    void (*call_func)(void *userdata, void *instance, const GdVariant *const *arguments,
                      int64_t count, GdVariant *result, GdCallError *error);
    GdFunction ptrcall_func;
    uint32_t method_flags;
    uint8_t has_return_value;
    GdPropertyInfo *return_value_info;
    int32_t return_value_metadata;
    uint32_t argument_count;
    GdPropertyInfo *arguments_info;
    int32_t *arguments_metadata;
    uint32_t default_argument_count;
    GdVariant **default_arguments;
} GdClassMethodInfo;

typedef void (*GdCallableCall)(void *userdata, const GdVariant *const *arguments, int64_t count,
                               GdVariant *result, GdCallError *error);

typedef struct {
    void *callable_userdata;
    void *token;
    uint64_t object_id;
    GdCallableCall call_func;
    GdFunction is_valid_func;
    void (*free_func)(void *userdata);
    GdFunction callbacks[5];
} GdCallableCustomInfo2;

typedef struct {
    GdFunction create_callback;
    void (*free_callback)(void *token, void *object, void *binding);
    uint8_t (*reference_callback)(void *token, void *binding, uint8_t is_gained);
} GdInstanceBindingCallbacks;

/* Only ever empty. */
typedef struct {
    GdFunction callbacks[26];
} GdScriptInstanceInfo3;

#endif
