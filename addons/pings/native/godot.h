/* Godot's values and output, as far as the rest of the library needs them. */
#ifndef PINGS_GODOT_H
#define PINGS_GODOT_H

#include <stdbool.h>
#include <stddef.h>

#include "godot_abi.h"

typedef struct {
    const char *data;
    size_t size;
} Bytes;

enum { GODOT_MAX_ARGUMENTS = 8 };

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

int64_t godot_int_of(const GdVariant *value);
/* Borrowed from a PackedByteArray, until the call returns. */
Bytes godot_bytes_of(const GdVariant *value);

void godot_set_int(GdVariant *result, int64_t value);
void godot_set_bytes(GdVariant *result, Bytes bytes);
void godot_set_text(GdVariant *result, Bytes utf8);

/* `print` or `printerr`, from any thread. Does nothing once the class is unregistered. */
void godot_print(Bytes utf8, bool is_error);

#endif
