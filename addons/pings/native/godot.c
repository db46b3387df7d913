#include "godot.h"

#include <string.h>

/* Godot identifies a method's signature by these; see extension_api.json. */
#define HASH_OF_SIZE 3173160232
#define HASH_OF_RESIZE 848867239
#define HASH_OF_PRINT 2648703342
#define PROPERTY_USAGE_NIL_IS_VARIANT 131072

GodotInterface gd;

static const int32_t USED_TYPES[] = {
    GD_TYPE_INT, GD_TYPE_FLOAT, GD_TYPE_STRING, GD_TYPE_VECTOR3, GD_TYPE_OBJECT, GD_TYPE_ARRAY,
    GD_TYPE_STRING_NAME, GD_TYPE_CALLABLE, GD_TYPE_DICTIONARY, GD_TYPE_PACKED_FLOAT32_ARRAY,
    GD_TYPE_PACKED_STRING_ARRAY,
};
static const int32_t PACKED_TYPES[] = {
    GD_TYPE_PACKED_BYTE_ARRAY,    GD_TYPE_PACKED_INT32_ARRAY,   GD_TYPE_PACKED_INT64_ARRAY,
    GD_TYPE_PACKED_FLOAT64_ARRAY, GD_TYPE_PACKED_VECTOR3_ARRAY,
};

/* By GD_TYPE_*. */
static struct {
    BuiltinMethod size, resize;
    Destructor destroy;
    const void *(*item)(const void *array, int64_t index);
} packed[GD_TYPE_VARIANT_MAX];
static Destructor destroy_string, destroy_name;
static UtilityFunction print, printerr;

static void *library_token;
static GdStringName class_name;
static volatile bool is_registered;

GdStringName godot_name(const char *text) {
    GdStringName name;
    gd.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

void godot_destroy_name(GdStringName *name) {
    destroy_name(name);
}

const void *godot_find_method(const char *owner, const char *method, int64_t hash) {
    GdStringName names[] = {godot_name(owner), godot_name(method)};
    const void *found = gd.classdb_get_method_bind(&names[0], &names[1], hash);
    destroy_name(&names[0]);
    destroy_name(&names[1]);
    return found;
}

BuiltinMethod godot_find_builtin(int32_t type, const char *text, int64_t hash) {
    GdStringName name = godot_name(text);
    BuiltinMethod found = gd.variant_get_ptr_builtin_method(type, &name, hash);
    destroy_name(&name);
    return found;
}

static UtilityFunction find_utility(const char *text, int64_t hash) {
    GdStringName name = godot_name(text);
    UtilityFunction found = gd.variant_get_ptr_utility_function(&name, hash);
    destroy_name(&name);
    return found;
}

static void bind_type(int32_t type) {
    gd.to_variant[type] = gd.get_variant_from_type_constructor(type);
    gd.inside[type] = gd.variant_get_ptr_internal_getter(type);
}

bool godot_bind(GdGetProcAddress get_proc_address, void *library) {
#define BIND(result, name, parameters) \
    if (!(gd.name = (result(*) parameters)get_proc_address(#name))) return false;
    GODOT_INTERFACE(BIND)
#undef BIND
    library_token = library;
    destroy_string = gd.variant_get_ptr_destructor(GD_TYPE_STRING);
    destroy_name = gd.variant_get_ptr_destructor(GD_TYPE_STRING_NAME);
    for (size_t i = 0; i < sizeof USED_TYPES / sizeof *USED_TYPES; i++) bind_type(USED_TYPES[i]);
    for (size_t i = 0; i < sizeof PACKED_TYPES / sizeof *PACKED_TYPES; i++) {
        int32_t type = PACKED_TYPES[i];
        bind_type(type);
        packed[type].destroy = gd.variant_get_ptr_destructor(type);
        packed[type].size = godot_find_builtin(type, "size", HASH_OF_SIZE);
        packed[type].resize = godot_find_builtin(type, "resize", HASH_OF_RESIZE);
        if (!packed[type].size || !packed[type].resize) return false;
    }
    packed[GD_TYPE_PACKED_BYTE_ARRAY].item = gd.packed_byte_array_operator_index_const;
    packed[GD_TYPE_PACKED_INT32_ARRAY].item = gd.packed_int32_array_operator_index_const;
    packed[GD_TYPE_PACKED_INT64_ARRAY].item = gd.packed_int64_array_operator_index_const;
    packed[GD_TYPE_PACKED_FLOAT64_ARRAY].item = gd.packed_float64_array_operator_index_const;
    packed[GD_TYPE_PACKED_VECTOR3_ARRAY].item = gd.packed_vector3_array_operator_index_const;
    print = find_utility("print", HASH_OF_PRINT);
    printerr = find_utility("printerr", HASH_OF_PRINT);
    return print && printerr;
}

static void check_and_call(void *userdata, void *instance, const GdVariant *const *arguments,
                           int64_t count, GdVariant *result, GdCallError *error) {
    const GodotMethod *method = userdata;
    (void)instance;
    if (count != method->argument_count) {
        error->error = count < method->argument_count ? GD_CALL_ERROR_TOO_FEW_ARGUMENTS
                                                      : GD_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = method->argument_count;
        return;
    }
    for (int32_t i = 0; i < method->argument_count; i++) {
        if (gd.variant_get_type(arguments[i]) != method->argument_types[i]) {
            *error = (GdCallError){GD_CALL_ERROR_INVALID_ARGUMENT, i, method->argument_types[i]};
            return;
        }
    }
    method->call(arguments, result);
}

static void call_as_callable(void *method, const GdVariant *const *arguments, int64_t count,
                             GdVariant *result, GdCallError *error) {
    *error = (GdCallError){0};
    check_and_call(method, NULL, arguments, count, result, error);
}

void godot_set_method(GdVariant *result, const GodotMethod *method) {
    godot_set_callable(result, call_as_callable, (void *)method, NULL);
}

/* Registered as variadic, so that Godot always passes Variants and never needs a ptrcall. */
static void register_method(const GodotMethod *method) {
    GdStringName name = godot_name(method->name);
    GdStringName no_name = {{0}};
    GdString no_hint = {{0}};
    GdPropertyInfo any = {
        GD_TYPE_NIL, &no_name, &no_name, 0, &no_hint, PROPERTY_USAGE_NIL_IS_VARIANT,
    };
    GdClassMethodInfo info = {
        .name = &name,
        .method_userdata = (void *)method,
        .call_func = check_and_call,
        .method_flags = GD_METHOD_FLAG_STATIC | GD_METHOD_FLAG_VARARG,
        .has_return_value = true,
        .return_value_info = &any,
    };
    gd.classdb_register_extension_class_method(library_token, &class_name, &info);
    destroy_name(&name);
}

void godot_register_class(const char *name, const GodotMethod *methods, size_t count) {
    GdStringName parent = godot_name("Object");
    GdClassCreationInfo5 info = {.is_abstract = true, .is_exposed = true};
    class_name = godot_name(name);
    gd.classdb_register_extension_class5(library_token, &class_name, &parent, &info);
    destroy_name(&parent);
    for (size_t i = 0; i < count; i++) register_method(&methods[i]);
    is_registered = true;
}

void godot_unregister_class(void) {
    is_registered = false;
    gd.classdb_unregister_extension_class(library_token, &class_name);
    destroy_name(&class_name);
}

int64_t godot_int_of(const GdVariant *value) {
    return *(const int64_t *)gd.inside[GD_TYPE_INT](value);
}

void *godot_object_of(const GdVariant *value) {
    if (gd.variant_get_type(value) != GD_TYPE_OBJECT) return NULL;
    return *(void **)gd.inside[GD_TYPE_OBJECT](value);
}

Column godot_column_of(const GdVariant *value) {
    int32_t type = gd.variant_get_type(value);
    void *array = gd.inside[type](value);
    int64_t size = 0;
    packed[type].size(array, NULL, &size, 0);
    return (Column){size ? packed[type].item(array, 0) : "", size};
}

Bytes godot_bytes_of(const GdVariant *value) {
    Column column = godot_column_of(value);
    return (Bytes){column.data, (size_t)column.size};
}

void godot_set_int(GdVariant *result, int64_t value) {
    gd.to_variant[GD_TYPE_INT](result, &value);
}

/* Returns the array inside `result`, or NULL if that is empty. */
static void *set_packed(GdVariant *result, int32_t type, int64_t size) {
    GdPackedArray empty = {{0}}; /* all zeros is an empty array */
    gd.to_variant[type](result, &empty);
    packed[type].destroy(&empty);
    void *array = gd.inside[type](result);
    int64_t failed = 0;
    const void *arguments[] = {&size};
    packed[type].resize(array, arguments, &failed, 1);
    return size > 0 && !failed ? array : NULL;
}

void godot_set_bytes(GdVariant *result, Bytes bytes) {
    void *array = set_packed(result, GD_TYPE_PACKED_BYTE_ARRAY, (int64_t)bytes.size);
    if (array) memcpy(gd.packed_byte_array_operator_index(array, 0), bytes.data, bytes.size);
}

GdVector3 *godot_set_vectors(GdVariant *result, int64_t count) {
    void *array = set_packed(result, GD_TYPE_PACKED_VECTOR3_ARRAY, count);
    return array ? gd.packed_vector3_array_operator_index(array, 0) : NULL;
}

void godot_set_text(GdVariant *result, Bytes utf8) {
    GdString text;
    gd.string_new_with_utf8_chars_and_len2(&text, utf8.data, (int64_t)utf8.size);
    gd.to_variant[GD_TYPE_STRING](result, &text);
    destroy_string(&text);
}

void godot_set_callable(GdVariant *result, GdCallableCall call, void *userdata,
                        void (*free_userdata)(void *)) {
    GdCallableCustomInfo2 info = {
        .callable_userdata = userdata,
        .token = library_token,
        .call_func = call,
        .free_func = free_userdata,
    };
    GdCallable callable;
    gd.callable_custom_create2(&callable, &info);
    gd.to_variant[GD_TYPE_CALLABLE](result, &callable);
    gd.variant_get_ptr_destructor(GD_TYPE_CALLABLE)(&callable);
}

void godot_print(Bytes utf8, bool is_error) {
    if (!is_registered) return;
    GdVariant text;
    const void *arguments[] = {&text};
    godot_set_text(&text, utf8);
    (is_error ? printerr : print)(NULL, arguments, 1);
    gd.variant_destroy(&text);
}
