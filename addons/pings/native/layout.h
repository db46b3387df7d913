/* Where Godot keeps an object's script variables. It has no way to ask, so this is found by looking
 * at objects whose answers are known. If that fails, or on a version of Godot that this wasn't
 * tested on, everything here does nothing. */
#ifndef PINGS_LAYOUT_H
#define PINGS_LAYOUT_H

#include "loops.h"

/* A call reaches a script's variables through these three in turn, and each is a cache miss. They
 * are only ever prefetched, so they may be stale. */
typedef struct {
    uint64_t object, instance, members;
} Addresses;

/* learn_layout(locality, its script, its distance_squared, its attenuation, its origin, Godot's
 * version) -> whether it could. What it had learnt before is forgotten. */
void layout_learn(const GdVariant *const *arguments, GdVariant *result);

Addresses layout_addresses_of(const void *object);

static inline void layout_prefetch(const Addresses *addresses) {
    prefetch((const void *)(uintptr_t)addresses->object, 256);
    prefetch((const void *)(uintptr_t)addresses->instance, 128);
    prefetch((const void *)(uintptr_t)addresses->members, 384);
}

/* False, with nothing written, unless `locality` is a PingLocality whose layout is known. */
bool layout_fill_locality(const void *locality, double distance_squared, double attenuation,
                          GdVector3 origin);

#endif
