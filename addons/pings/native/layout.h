/* Where Godot keeps an object's script variables. It has no way to ask, so this is found by looking
 * at objects whose answers are known. If that fails, or on a version of Godot that this wasn't
 * tested on, everything here does nothing. */
#ifndef PINGS_LAYOUT_H
#define PINGS_LAYOUT_H

#include "loops.h"
#include "values.h"

/* A call reaches a script's variables through these three in turn, and each is a cache miss. They
 * are only ever prefetched, so they may be stale. */
typedef struct {
    uint64_t object, instance, members;
} Addresses;

/* learn_layout(locality, its script, its distance_squared, its attenuation, its origin, Godot's
 * version) -> whether it could. If not, localities are no longer filled in place. */
void layout_learn(const GdVariant *const *arguments, GdVariant *result);

Addresses layout_addresses_of(const void *object);

static inline void layout_prefetch(const Addresses *addresses) {
    prefetch((const void *)(uintptr_t)addresses->object, 256);
    prefetch((const void *)(uintptr_t)addresses->instance, 128);
    prefetch((const void *)(uintptr_t)addresses->members, 384);
}

/* False, with nothing written, unless `locality` is a PingLocality whose layout is known. */
bool layout_fill_locality(const GdVariant *locality, double distance_squared, double attenuation,
                          GdVector3 origin);

/* Those of one GDScript instance, its base scripts' first. */
typedef struct Variables Variables;

/* NULL unless that is an object with a GDScript. They stay where they are until it is reloaded. */
const Variables *layout_variables_in(const GdVariant *object);

static inline GdVariant *layout_at(const Variables *variables, int64_t index) {
    return (GdVariant *)((uintptr_t)variables + (uintptr_t)index * sizeof(Value));
}

int64_t layout_count(const Variables *variables);

/* The rest is for objects that have Variables. */

/* It holds no reference, so it is not to be destroyed. */
GdVariant layout_script_in(const GdVariant *object);
/* False if nothing is connected to any of its signals. */
bool layout_has_signals(const void *object);
/* Whether one of its methods waits in an `await`. */
bool layout_is_awaiting(const void *object);
/* Gives an object with no script the instance of `lender`, which must be left alone meanwhile. */
void layout_lend(const void *lender, void *borrower);
/* False if the borrower has been given another script, which leaves the lender with none. */
bool layout_take_back(void *lender, void *borrower);

#endif
