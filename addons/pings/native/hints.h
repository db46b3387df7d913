/* Where a handler's object and its script variables lie, so that they can be prefetched.
 *
 * A call reaches them through three pointers in a row, and each is a cache miss. Godot has no way
 * to ask for the last two, so they are read from its objects. A hint is only ever prefetched: a
 * stale or wrong one costs time and nothing else. */
#ifndef PINGS_HINTS_H
#define PINGS_HINTS_H

#include "loops.h"

/* One handler's numbers in `targets` of runtime/handlers.gd. */
typedef struct {
    uint64_t object_id;
    uint64_t object, instance, members;
} Target;

/* learn_layout(any object with a GDScript, whether this is a debug build) -> whether it could */
void hints_learn_layout(const GdVariant *const *arguments, GdVariant *result);

/* `object` is the live object of the target's id. */
void hints_note(Target *target, const void *object);

static inline void hints_prefetch(const Target *target) {
    prefetch((const void *)(uintptr_t)target->object, 256);
    prefetch((const void *)(uintptr_t)target->instance, 128);
    prefetch((const void *)(uintptr_t)target->members, 384);
}

#endif
