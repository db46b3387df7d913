/* Shared libraries: the only code that differs between operating systems. */
#ifndef PINGS_LOADER_H
#define PINGS_LOADER_H

typedef void (*LoaderFunction)(void);

/* Opens a library for good, with its symbols visible to those loaded later. NULL on failure. */
void *loader_open(const char *utf8_path);
/* Why the last `loader_open` failed. */
const char *loader_error(void);
LoaderFunction loader_find(void *library, const char *name);
/* The definition that a library loaded now would bind to, or NULL. */
LoaderFunction loader_find_global(const char *name);
/* Keeps this library in memory after Godot closes it: Python's threads may still call in. */
void loader_pin_self(void);

#endif
