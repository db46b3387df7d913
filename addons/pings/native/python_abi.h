/* The part of CPython's C API that this library uses, the same from 3.11 on. Declared here so that
 * one build serves every Python. tests/bridge/test_native_library.py holds it to Python.h. */
#ifndef PINGS_PYTHON_ABI_H
#define PINGS_PYTHON_ABI_H

#include <stddef.h>
#include <stdint.h>

enum { CPY_FILE_INPUT = 257, CPY_METH_VARARGS = 1 };

typedef struct CpyObject CpyObject;

typedef struct {
    int _type; /* 0: success */
    const char *func;
    const char *err_msg;
    int exitcode;
} CpyStatus;

typedef struct {
    int before_utf8_mode[7];
#ifdef _WIN32
    int legacy_windows_fs_encoding;
#endif
    int utf8_mode;
    int room[32];
} CpyPreConfig;

/* Its layout changes with every release, so only Python reads and writes it. */
typedef struct { uint64_t room[512]; } CpyConfig;

typedef struct {
    const char *ml_name;
    CpyObject *(*ml_meth)(CpyObject *self, CpyObject *arguments);
    int ml_flags;
    const char *ml_doc;
} CpyMethodDef;

/* result, name, parameters */
#define CPY_FUNCTIONS(X) \
    X(int, Py_IsInitialized, (void)) \
    X(void, PyPreConfig_InitIsolatedConfig, (CpyPreConfig *)) \
    X(CpyStatus, Py_PreInitialize, (const CpyPreConfig *)) \
    X(wchar_t *, Py_DecodeLocale, (const char *, size_t *)) \
    X(void, Py_SetProgramName, (const wchar_t *)) \
    X(void, PyConfig_InitIsolatedConfig, (CpyConfig *)) \
    X(CpyStatus, Py_InitializeFromConfig, (const CpyConfig *)) \
    X(void, PyConfig_Clear, (CpyConfig *)) \
    X(void *, PyEval_SaveThread, (void)) \
    X(int, PyGILState_Ensure, (void)) \
    X(void, PyGILState_Release, (int)) \
    X(void, Py_DecRef, (CpyObject *)) \
    X(CpyObject *, Py_BuildValue, (const char *, ...)) \
    X(int, PyArg_ParseTuple, (CpyObject *, const char *, ...)) \
    X(CpyObject *, Py_CompileString, (const char *, const char *, int)) \
    X(CpyObject *, PyEval_EvalCode, (CpyObject *, CpyObject *, CpyObject *)) \
    X(CpyObject *, PyEval_GetBuiltins, (void)) \
    X(CpyObject *, PyCFunction_NewEx, (CpyMethodDef *, CpyObject *, CpyObject *)) \
    X(CpyObject *, PyMapping_GetItemString, (CpyObject *, const char *)) \
    X(CpyObject *, PyLong_FromLongLong, (long long)) \
    X(CpyObject *, PyBytes_FromStringAndSize, (const char *, intptr_t)) \
    X(int, PyBytes_AsStringAndSize, (CpyObject *, char **, intptr_t *)) \
    X(CpyObject *, PyObject_CallFunctionObjArgs, (CpyObject *, ...)) \
    X(CpyObject *, PyObject_Repr, (CpyObject *)) \
    X(const char *, PyUnicode_AsUTF8AndSize, (CpyObject *, intptr_t *)) \
    X(void, PyErr_Fetch, (CpyObject **, CpyObject **, CpyObject **)) \
    X(void, PyErr_NormalizeException, (CpyObject **, CpyObject **, CpyObject **)) \
    X(void, PyErr_Clear, (void))

#endif
