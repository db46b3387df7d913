/* The entry point, and the static methods of PingNative. build.py compiles every C file here, so a
 * new method is a function in a file of its own and a row in METHODS. */
#include <string.h>

#include "columns.h"
#include "constants.h"
#include "godot.h"
#include "interpreter.h"
#include "layout.h"
#include "links.h"
#include "loops.h"
#include "places.h"
#include "pool.h"
#include "query.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

static const char *terminated_text_of(const GdVariant *value) {
    Bytes bytes = godot_bytes_of(value);
    return memchr(bytes.data, '\0', bytes.size) ? bytes.data : "";
}

/* revision() -> int */
static void revision(const GdVariant *const *arguments, GdVariant *result) {
    (void)arguments;
    godot_set_int(result, NATIVE_REVISION);
}

/* start(libpython, executable, source) -> String, empty on success. Each is UTF-8 and a NUL. */
static void start(const GdVariant *const *arguments, GdVariant *result) {
    const char *failure =
        interpreter_start(terminated_text_of(arguments[0]), terminated_text_of(arguments[1]),
                          terminated_text_of(arguments[2]));
    godot_set_text(result, failure ? (Bytes){failure, strlen(failure)} : (Bytes){"", 0});
}

/* exchange(channel, request) -> PackedByteArray, or a String that says what went wrong. */
static void exchange(const GdVariant *const *arguments, GdVariant *result) {
    interpreter_exchange(godot_int_of(arguments[0]), godot_bytes_of(arguments[1]), result);
}

static void callable(const GdVariant *const *arguments, GdVariant *result);

#define OBJECT GD_TYPE_OBJECT
#define BYTES GD_TYPE_PACKED_BYTE_ARRAY
#define INT32S GD_TYPE_PACKED_INT32_ARRAY
#define INT64S GD_TYPE_PACKED_INT64_ARRAY
#define FLOAT64S GD_TYPE_PACKED_FLOAT64_ARRAY
#define VECTORS GD_TYPE_PACKED_VECTOR3_ARRAY
static const GodotMethod METHODS[] = {
    {"revision", revision, 0, {0}},
    {"callable", callable, 1, {BYTES}},
    {"start", start, 3, {BYTES, BYTES, BYTES}},
    {"exchange", exchange, 2, {GD_TYPE_INT, BYTES}},
    {"learn_layout", layout_learn, 6,
     {OBJECT, OBJECT, GD_TYPE_FLOAT, GD_TYPE_FLOAT, GD_TYPE_VECTOR3, GD_TYPE_INT}},
    {"sweep", sweep, 7,
     {OBJECT, GD_TYPE_BOOL, OBJECT, GD_TYPE_ARRAY, GD_TYPE_ARRAY, GD_TYPE_ARRAY, GD_TYPE_INT}},
    {"gather", gather, 4, {INT32S, GD_TYPE_BOOL, INT64S, INT64S}},
    {"emit_callable", emit_callable, 2, {OBJECT, GD_TYPE_DICTIONARY}},
    {"deliver", deliver, 12,
     {OBJECT, OBJECT, OBJECT, INT64S, INT32S, BYTES, INT32S, FLOAT64S, FLOAT64S, VECTORS, INT32S,
      OBJECT}},
};

/* callable(the name of a method, in UTF-8 and a NUL) -> a Callable that does what it does */
static void callable(const GdVariant *const *arguments, GdVariant *result) {
    const char *name = terminated_text_of(arguments[0]);
    for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++) {
        if (!strcmp(METHODS[i].name, name)) godot_set_method(result, &METHODS[i]);
    }
}

static bool is_open;

static void initialize(void *userdata, int32_t level) {
    (void)userdata;
    if (level != GD_INITIALIZATION_SCENE || !values_open()) return;
    is_open = true;
    gather_open();
    places_open();
    columns_open();
    emit_open();
    pool_open();
    links_open();
    query_open();
    sweep_open();
    deliver_open();
    godot_register_class("PingNative", METHODS, sizeof METHODS / sizeof *METHODS);
}

static void deinitialize(void *userdata, int32_t level) {
    (void)userdata;
    if (level != GD_INITIALIZATION_SCENE || !is_open) return;
    is_open = false;
    godot_unregister_class();
    columns_close();
    emit_close();
    pool_close();
    links_close();
    deliver_close();
    sweep_close();
    query_close();
}

EXPORTED uint8_t pings_library_init(GdGetProcAddress get_proc_address, void *library,
                                    GdInitialization *initialization) {
    *initialization = (GdInitialization){GD_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return godot_bind(get_proc_address, library);
}
