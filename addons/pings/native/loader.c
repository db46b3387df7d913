#define _GNU_SOURCE /* dladdr, RTLD_DEFAULT */
#include "loader.h"

static const char inside_this_library = 0;

#ifdef _WIN32

#include <stdio.h>
#include <windows.h>

void *loader_open(const char *utf8_path) {
    static wchar_t path[32768];
    if (!MultiByteToWideChar(CP_UTF8, 0, utf8_path, -1, path, (int)ARRAYSIZE(path))) return NULL;
    /* Python's DLL needs the C runtime that lies beside it. */
    return LoadLibraryExW(path, NULL,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

const char *loader_error(void) {
    static char text[40];
    snprintf(text, sizeof text, "Windows error %lu", GetLastError());
    return text;
}

LoaderFunction loader_find(void *library, const char *name) {
    return (LoaderFunction)GetProcAddress((HMODULE)library, name);
}

LoaderFunction loader_find_global(const char *name) {
    (void)name; /* each DLL names the DLLs that it binds to */
    return NULL;
}

void loader_pin_self(void) {
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (LPCWSTR)(const void *)&inside_this_library, &self);
}

#else

#include <dlfcn.h>

void *loader_open(const char *utf8_path) {
    /* Global, because extension modules such as numpy's don't link against libpython. */
    return dlopen(utf8_path, RTLD_NOW | RTLD_GLOBAL);
}

const char *loader_error(void) {
    const char *text = dlerror();
    return text ? text : "unknown error";
}

LoaderFunction loader_find(void *library, const char *name) {
    return (LoaderFunction)dlsym(library, name);
}

LoaderFunction loader_find_global(const char *name) {
    return (LoaderFunction)dlsym(RTLD_DEFAULT, name);
}

void loader_pin_self(void) {
    Dl_info self;
    if (dladdr(&inside_this_library, &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NODELETE);
}

#endif
