/* What runs for every listener, ping or delivery. Each has a twin in GDScript, for platforms
 * without this library, and leaves to that twin whatever is out of the ordinary. */
#ifndef PINGS_LOOPS_H
#define PINGS_LOOPS_H

#include "godot.h"

/* The loops spend their time waiting for objects to come from memory, so they ask early. */
static inline void prefetch(const void *object, int bytes) {
#ifdef __GNUC__
    for (int offset = 0; object && offset < bytes; offset += 64) {
        __builtin_prefetch((const char *)object + offset);
        __asm__ volatile(""); /* GCC drops a function that does nothing but prefetch. */
    }
#else
    (void)object, (void)bytes;
#endif
}

/* Only its first and last byte. */
static inline void prefetch_span(const void *start, int bytes) {
    prefetch(start, 1);
    prefetch((const char *)start + bytes - 1, 1);
}

void gather_open(void);
/* gather(indices, whether facings and not positions, ids of 3D nodes by index, ids of 2D nodes by
 * index) -> PackedVector3Array */
void gather(const GdVariant *const *arguments, GdVariant *result);

void emit_open(void);
void emit_close(void);
/* emit_callable(emitting, the indices of variables.h) -> a Callable that does what its `emit` does;
 * or null where layout.h knows nothing. */
void emit_callable(const GdVariant *const *arguments, GdVariant *result);

void sweep_open(void);
void sweep_close(void);
/* sweep(script, is_3d, space, tools, columns of spans, columns of rays, first) -> the next ray
 * that is in another space or has another mask. */
void sweep(const GdVariant *const *arguments, GdVariant *result);

void deliver_open(void);
void deliver_close(void);
/* deliver(delivery, live, handlers, id, end, last, handler, distance_squared, attenuation, origin,
 * link, links) -> whether it ran. The objects are those of host/, and the rest are columns. */
void deliver(const GdVariant *const *arguments, GdVariant *result);

#endif
