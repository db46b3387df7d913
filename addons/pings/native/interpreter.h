/* The one Python inside Godot's process. It starts once and is never finalized, since numpy can't
 * be imported twice. Between calls no thread of Godot's holds the GIL. */
#ifndef PINGS_INTERPRETER_H
#define PINGS_INTERPRETER_H

#include "godot.h"

/* Loads `libpython`, starts it as `executable` would start, and runs `source`, which finds
 * `write(line: str, is_error: bool)` defined and must define `exchange(channel, request)`.
 * Returns NULL or the reason that it failed. Later calls only repeat that answer. Not reentrant. */
const char *interpreter_start(const char *libpython, const char *executable, const char *source);

/* Calls that `exchange`, from any thread. Sets `result` to its bytes or to an error's text. */
void interpreter_exchange(int64_t channel, Bytes request, GdVariant *result);

#endif
