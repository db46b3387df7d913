/* Where Godot keeps an object's script variables. It has no way to ask, so this is found by looking
 * at objects whose answers are known. If that fails, or on a version of Godot that this wasn't
 * tested on, everything here does nothing. */
#ifndef PINGS_LAYOUT_H
#define PINGS_LAYOUT_H

#include "loops.h"
#include "values.h"

typedef struct {
    /* Counted in pointers: the first two in an object, the last back from its variables, and the
     * others in its script instance. */
    int instance, signals, script, members, owner, owner_id, count;
    int references; /* in a RefCounted, counted in int32s */
    const void *gdscript_vtable, *locality_script;
    uintptr_t attenuation_offset, origin_offset;
} Layout;

/* All zero until it is learnt. Only for this file and layout.c. */
extern Layout known;

static inline void *word_of(const void *object, int word) {
    return ((void *const *)object)[word];
}

static inline void *gdscript_instance_of(const void *object) {
    void *instance = known.instance && object ? word_of(object, known.instance) : NULL;
    return instance && word_of(instance, 0) == known.gdscript_vtable ? instance : NULL;
}

/* A call reaches a script's variables through these three in turn, and each is a cache miss. They
 * are only ever prefetched, so they may be stale. */
typedef struct {
    uint64_t object, instance, members, members_end;
} Addresses;

/* learn_layout(locality, its script, its distance_squared, its attenuation, its origin, Godot's
 * version) -> whether it could. If not, localities are no longer filled in place. */
void layout_learn(const GdVariant *const *arguments, GdVariant *result);

Addresses layout_addresses_of(const void *object);

/* Only what a call reads, since each line costs. An object's id and lock lie just before its
 * instance. A handler mostly uses its own script's variables, which come last. */
static inline void layout_prefetch(const Addresses *addresses) {
    const char *object = (const char *)(uintptr_t)addresses->object;
    const char *instance = (const char *)(uintptr_t)addresses->instance;
    prefetch(object, 1);
    prefetch_span(object + sizeof(void *) * known.instance - 48, 56);
    prefetch_span(instance, sizeof(void *) * known.members + 8);
    prefetch((const char *)(uintptr_t)addresses->members - sizeof(Value), 1);
    prefetch_span((const char *)(uintptr_t)addresses->members_end - 64, 64);
}

static inline int64_t layout_reference_count(void *ref_counted) {
    if (!known.references) return values_reference_count(ref_counted);
    return ((const volatile int32_t *)ref_counted)[known.references];
}

/* False, with nothing written, unless `locality` is a PingLocality whose layout is known. */
static inline bool layout_fill_locality(const GdVariant *locality, double distance_squared,
                                        double attenuation, const GdVector3 *origin) {
    const void *instance = gdscript_instance_of(object_in(locality));
    if (!instance || word_of(instance, known.script) != known.locality_script) return false;
    /* They are typed, so only their values change. */
    char *members = word_of(instance, known.members);
    value_of((GdVariant *)members)->as.real = distance_squared;
    value_of((GdVariant *)(members + known.attenuation_offset))->as.real = attenuation;
    value_of((GdVariant *)(members + known.origin_offset))->as.vector = *origin;
    return true;
}

/* Those of one GDScript instance, its base scripts' first. */
typedef struct Variables Variables;

/* NULL unless that is an object with a GDScript. They stay where they are until it is reloaded. */
static inline const Variables *layout_variables_in(const GdVariant *object) {
    const void *instance = gdscript_instance_of(object_in(object));
    return instance ? word_of(instance, known.members) : NULL;
}

static inline GdVariant *layout_at(const Variables *variables, int64_t index) {
    return (GdVariant *)((uintptr_t)variables + (uintptr_t)index * sizeof(Value));
}

static inline int64_t layout_count(const Variables *variables) {
    return (int64_t)(uintptr_t)word_of(variables, known.count);
}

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
bool layout_take_back(const GdVariant *lender, void *borrower);

#endif
