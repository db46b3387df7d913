#include "godot.h"

#include <string.h>

/* Godot identifies a method's signature by these; see extension_api.json. */
#define HASH_OF_SIZE 3173160232
#define HASH_OF_RESIZE 848867239
#define HASH_OF_PRINT 2648703342
#define PROPERTY_USAGE_NIL_IS_VARIANT 131072

typedef void (*BuiltinMethod)(void *self, const void *const *arguments, void *result, int32_t n);
typedef void (*UtilityFunction)(void *result, const void *const *arguments, int32_t n);
typedef void (*ToVariant)(GdVariant *result, void *value);
typedef void *(*InsideVariant)(const GdVariant *value);
typedef void (*Destructor)(void *value);

/* result, name, parameters */
#define INTERFACE(X) \
    X(int32_t, variant_get_type, (const GdVariant *)) \
    X(void, variant_destroy, (GdVariant *)) \
    X(ToVariant, get_variant_from_type_constructor, (int32_t)) \
    X(InsideVariant, variant_get_ptr_internal_getter, (int32_t)) \
    X(Destructor, variant_get_ptr_destructor, (int32_t)) \
    X(BuiltinMethod, variant_get_ptr_builtin_method, (int32_t, const GdStringName *, int64_t)) \
    X(UtilityFunction, variant_get_ptr_utility_function, (const GdStringName *, int64_t)) \
    X(int64_t, string_new_with_utf8_chars_and_len2, (GdString *, const char *, int64_t)) \
    X(void, string_name_new_with_latin1_chars, (GdStringName *, const char *, uint8_t)) \
    X(uint8_t *, packed_byte_array_operator_index, (void *, int64_t)) \
    X(const uint8_t *, packed_byte_array_operator_index_const, (const void *, int64_t)) \
    X(void, classdb_register_extension_class5, \
      (void *, const GdStringName *, const GdStringName *, const GdClassCreationInfo5 *)) \
    X(void, classdb_register_extension_class_method, \
      (void *, const GdStringName *, const GdClassMethodInfo *)) \
    X(void, classdb_unregister_extension_class, (void *, const GdStringName *))

static struct {
#define DECLARE(result, name, parameters) result(*name) parameters;
    INTERFACE(DECLARE)
#undef DECLARE
    ToVariant from_int, from_string, from_bytes;
    InsideVariant int_inside, bytes_inside;
    Destructor destroy_string, destroy_name, destroy_bytes;
    BuiltinMethod bytes_size, bytes_resize;
    UtilityFunction print, printerr;
} gd;

static void *library_token;
static GdStringName class_name;
static volatile bool is_registered;

static GdStringName new_name(const char *text) {
    GdStringName name;
    gd.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

static BuiltinMethod find_bytes_method(const char *text, int64_t hash) {
    GdStringName name = new_name(text);
    BuiltinMethod found = gd.variant_get_ptr_builtin_method(GD_TYPE_PACKED_BYTE_ARRAY, &name, hash);
    gd.destroy_name(&name);
    return found;
}

static UtilityFunction find_utility(const char *text, int64_t hash) {
    GdStringName name = new_name(text);
    UtilityFunction found = gd.variant_get_ptr_utility_function(&name, hash);
    gd.destroy_name(&name);
    return found;
}

bool godot_bind(GdGetProcAddress get_proc_address, void *library) {
#define BIND(result, name, parameters) \
    if (!(gd.name = (result(*) parameters)get_proc_address(#name))) return false;
    INTERFACE(BIND)
#undef BIND
    library_token = library;
    gd.from_int = gd.get_variant_from_type_constructor(GD_TYPE_INT);
    gd.from_string = gd.get_variant_from_type_constructor(GD_TYPE_STRING);
    gd.from_bytes = gd.get_variant_from_type_constructor(GD_TYPE_PACKED_BYTE_ARRAY);
    gd.int_inside = gd.variant_get_ptr_internal_getter(GD_TYPE_INT);
    gd.bytes_inside = gd.variant_get_ptr_internal_getter(GD_TYPE_PACKED_BYTE_ARRAY);
    gd.destroy_string = gd.variant_get_ptr_destructor(GD_TYPE_STRING);
    gd.destroy_name = gd.variant_get_ptr_destructor(GD_TYPE_STRING_NAME);
    gd.destroy_bytes = gd.variant_get_ptr_destructor(GD_TYPE_PACKED_BYTE_ARRAY);
    gd.bytes_size = find_bytes_method("size", HASH_OF_SIZE);
    gd.bytes_resize = find_bytes_method("resize", HASH_OF_RESIZE);
    gd.print = find_utility("print", HASH_OF_PRINT);
    gd.printerr = find_utility("printerr", HASH_OF_PRINT);
    return gd.bytes_size && gd.bytes_resize && gd.print && gd.printerr;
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

/* Registered as variadic, so that Godot always passes Variants and never needs a ptrcall. */
static void register_method(const GodotMethod *method) {
    GdStringName name = new_name(method->name);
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
    gd.destroy_name(&name);
}

void godot_register_class(const char *name, const GodotMethod *methods, size_t count) {
    GdStringName parent = new_name("Object");
    GdClassCreationInfo5 info = {.is_abstract = true, .is_exposed = true};
    class_name = new_name(name);
    gd.classdb_register_extension_class5(library_token, &class_name, &parent, &info);
    gd.destroy_name(&parent);
    for (size_t i = 0; i < count; i++) register_method(&methods[i]);
    is_registered = true;
}

void godot_unregister_class(void) {
    is_registered = false;
    gd.classdb_unregister_extension_class(library_token, &class_name);
    gd.destroy_name(&class_name);
}

int64_t godot_int_of(const GdVariant *value) {
    return *(const int64_t *)gd.int_inside(value);
}

Bytes godot_bytes_of(const GdVariant *value) {
    void *array = gd.bytes_inside(value);
    int64_t size = 0;
    gd.bytes_size(array, NULL, &size, 0);
    if (size == 0) return (Bytes){"", 0};
    return (Bytes){(const char *)gd.packed_byte_array_operator_index_const(array, 0), (size_t)size};
}

void godot_set_int(GdVariant *result, int64_t value) {
    gd.from_int(result, &value);
}

void godot_set_bytes(GdVariant *result, Bytes bytes) {
    GdPackedArray array = {{0}}; /* all zeros is an empty array */
    int64_t size = (int64_t)bytes.size;
    int64_t failed = 0;
    const void *arguments[] = {&size};
    gd.bytes_resize(&array, arguments, &failed, 1);
    if (size > 0 && !failed) {
        memcpy(gd.packed_byte_array_operator_index(&array, 0), bytes.data, bytes.size);
    }
    gd.from_bytes(result, &array);
    gd.destroy_bytes(&array);
}

void godot_set_text(GdVariant *result, Bytes utf8) {
    GdString text;
    gd.string_new_with_utf8_chars_and_len2(&text, utf8.data, (int64_t)utf8.size);
    gd.from_string(result, &text);
    gd.destroy_string(&text);
}

void godot_print(Bytes utf8, bool is_error) {
    if (!is_registered) return;
    GdVariant text;
    const void *arguments[] = {&text};
    godot_set_text(&text, utf8);
    (is_error ? gd.printerr : gd.print)(NULL, arguments, 1);
    gd.variant_destroy(&text);
}
