#include "interpreter.h"

#include <stdio.h>
#include <string.h>

#include "loader.h"
#include "python_abi.h"

enum { MESSAGE_SIZE = 1024 };

static struct {
#define DECLARE(result, name, parameters) result(*name) parameters;
    CPY_FUNCTIONS(DECLARE)
#undef DECLARE
} py;

static CpyObject *exchange_function;
static char start_failure[MESSAGE_SIZE];

static bool fail(const char *what, const char *detail) {
    snprintf(start_failure, sizeof start_failure, "%s%s", what, detail ? detail : "");
    return false;
}

/* Clears the pending exception and describes it in `message`, of MESSAGE_SIZE bytes. */
static void take_exception(char *message) {
    CpyObject *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    py.PyErr_NormalizeException(&type, &value, &traceback);
    CpyObject *description = py.PyObject_Repr(value);
    const char *text = description ? py.PyUnicode_AsUTF8AndSize(description, NULL) : NULL;
    if (!text) text = "an exception that can't be described";
    size_t size = strlen(text);
    if (size >= MESSAGE_SIZE) {
        size = MESSAGE_SIZE - 1;
        while ((text[size] & 0xC0) == 0x80) size--; /* never cut inside a character */
    }
    memcpy(message, text, size);
    message[size] = '\0';
    py.PyErr_Clear();
    py.Py_DecRef(description);
    py.Py_DecRef(traceback);
    py.Py_DecRef(value);
    py.Py_DecRef(type);
}

static CpyObject *write_line(CpyObject *self, CpyObject *arguments) {
    const char *line;
    int is_error;
    (void)self;
    if (!py.PyArg_ParseTuple(arguments, "sp", &line, &is_error)) return NULL;
    godot_print((Bytes){line, strlen(line)}, is_error != 0);
    return py.Py_BuildValue("");
}

static bool load(const char *libpython) {
    /* numpy would bind to that other Python, whichever one we started. */
    if (loader_find_global("Py_IsInitialized")) {
        return fail("another plugin has already loaded a Python", NULL);
    }
    void *library = loader_open(libpython);
    if (!library) return fail("libpython doesn't load: ", loader_error());
#define BIND(result, name, parameters) \
    if (!(py.name = (result(*) parameters)loader_find(library, #name))) { \
        return fail("libpython lacks ", #name); \
    }
    CPY_FUNCTIONS(BIND)
#undef BIND
    return !py.Py_IsInitialized() || fail("another plugin has already started Python", NULL);
}

/* Unlike Py_Initialize, this reports a failure instead of ending the process. The isolated
 * configuration leaves Godot's locale, C streams and signal handlers alone. */
static bool initialize(const char *executable) {
    CpyPreConfig preconfig;
    py.PyPreConfig_InitIsolatedConfig(&preconfig);
    preconfig.utf8_mode = 1;
    CpyStatus status = py.Py_PreInitialize(&preconfig);
    if (status._type == 0) {
        CpyConfig config;
        /* From its program's path Python finds the standard library and the venv. */
        py.Py_SetProgramName(py.Py_DecodeLocale(executable, NULL));
        py.PyConfig_InitIsolatedConfig(&config);
        status = py.Py_InitializeFromConfig(&config);
        py.PyConfig_Clear(&config);
    }
    return status._type == 0 || fail("Python doesn't start: ", status.err_msg);
}

static void run(const char *source) {
    static CpyMethodDef write = {"write", write_line, CPY_METH_VARARGS, NULL};
    CpyObject *globals = py.Py_BuildValue("{sOsN}", "__builtins__", py.PyEval_GetBuiltins(),
                                          "write", py.PyCFunction_NewEx(&write, NULL, NULL));
    CpyObject *code = globals ? py.Py_CompileString(source, "<pings>", CPY_FILE_INPUT) : NULL;
    CpyObject *outcome = code ? py.PyEval_EvalCode(code, globals, globals) : NULL;
    if (outcome) exchange_function = py.PyMapping_GetItemString(globals, "exchange");
    if (!exchange_function) take_exception(start_failure);
    py.Py_DecRef(outcome);
    py.Py_DecRef(code);
    py.Py_DecRef(globals);
}

const char *interpreter_start(const char *libpython, const char *executable, const char *source) {
    bool was_tried = exchange_function || start_failure[0];
    if (!was_tried && load(libpython) && initialize(executable)) {
        loader_pin_self();
        run(source);
        py.PyEval_SaveThread();
    }
    return exchange_function ? NULL : start_failure;
}

void interpreter_exchange(int64_t channel, Bytes request, GdVariant *result) {
    if (!exchange_function) {
        static const char not_started[] = "Python has not been started";
        godot_set_text(result, (Bytes){not_started, sizeof not_started - 1});
        return;
    }
    int gil = py.PyGILState_Ensure();
    CpyObject *number = py.PyLong_FromLongLong(channel);
    CpyObject *bytes = py.PyBytes_FromStringAndSize(request.data, (intptr_t)request.size);
    CpyObject *reply = NULL;
    if (number && bytes) {
        reply = py.PyObject_CallFunctionObjArgs(exchange_function, number, bytes, NULL);
    }
    char *data;
    intptr_t size;
    if (reply && py.PyBytes_AsStringAndSize(reply, &data, &size) == 0) {
        godot_set_bytes(result, (Bytes){data, (size_t)size});
    } else {
        char message[MESSAGE_SIZE];
        take_exception(message);
        godot_set_text(result, (Bytes){message, strlen(message)});
    }
    py.Py_DecRef(reply);
    py.Py_DecRef(bytes);
    py.Py_DecRef(number);
    py.PyGILState_Release(gil);
}
