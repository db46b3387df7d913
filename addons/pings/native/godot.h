/* Godot's values and output, as far as the rest of the library needs them. */
#ifndef PINGS_GODOT_H
#define PINGS_GODOT_H

#include <stdbool.h>
#include <stddef.h>

#include "interface.h"

typedef struct {
    const char *data;
    size_t size;
} Bytes;

/* The items of a packed array. */
typedef struct {
    const void *data;
    int64_t size;
} Column;

enum { GODOT_MAX_ARGUMENTS = 12 };

/* A static method of the PingNative class. `call` gets arguments of exactly the listed types
 * and a null `result`, which it may set once. */
typedef struct {
    const char *name;
    void (*call)(const GdVariant *const *arguments, GdVariant *result);
    int32_t argument_count;
    int32_t argument_types[GODOT_MAX_ARGUMENTS];
} GodotMethod;

/* Looks up the engine's functions. False if this Godot lacks one. */
bool godot_bind(GdGetProcAddress get_proc_address, void *library);
void godot_register_class(const char *name, const GodotMethod *methods, size_t count);
void godot_unregister_class(void);

GdStringName godot_name(const char *text);
void godot_destroy_name(GdStringName *name);
/* Defines `names`, with a member for each X(name) of LIST, and functions that make and free it. */
#define DEFINE_NAMES(LIST, make, destroy) \
    static struct { LIST(GODOT_DECLARE_NAME) } names; \
    void make(void) { LIST(GODOT_MAKE_NAME) } \
    void destroy(void) { LIST(GODOT_DESTROY_NAME) }
#define GODOT_DECLARE_NAME(name) GdStringName name;
#define GODOT_MAKE_NAME(name) names.name = godot_name(#name);
#define GODOT_DESTROY_NAME(name) godot_destroy_name(&names.name);

/* For ptrcalls. `hash` identifies the signature; see extension_api.json. */
const void *godot_find_method(const char *owner, const char *method, int64_t hash);
BuiltinMethod godot_find_builtin(int32_t type, const char *method, int64_t hash);

int64_t godot_int_of(const GdVariant *value);
/* NULL for any other type. */
void *godot_object_of(const GdVariant *value);
/* Both are borrowed from a packed array, until the call returns. */
Column godot_column_of(const GdVariant *value);
Bytes godot_bytes_of(const GdVariant *value);

void godot_set_int(GdVariant *result, int64_t value);
void godot_set_bytes(GdVariant *result, Bytes bytes);
/* Returns the items for the caller to fill, or NULL if there are none. */
GdVector3 *godot_set_vectors(GdVariant *result, int64_t count);
void godot_set_text(GdVariant *result, Bytes utf8);
/* GDScript calls a Callable in less time than a static method of a class that it can't name. */
void godot_set_callable(GdVariant *result, GdCallableCall call, void *userdata,
                        void (*free_userdata)(void *));
void godot_set_method(GdVariant *result, const GodotMethod *method);

/* `print` or `printerr`, from any thread. Does nothing once the class is unregistered. */
void godot_print(Bytes utf8, bool is_error);

#endif
