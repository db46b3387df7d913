/* Most of what a new ping costs is its script instance, so that is what is pooled. Each copy is a
 * new Resource, which borrows the instance of a spare ping that no script ever sees, and gives it
 * back as it dies. So instance ids, weak references, connections and metadata are never reused. */
#include "pool.h"

#include <stdlib.h>

#define HASH_OF_INSTANTIATE 2760726917

typedef struct {
    GdVariant pool, spare;
    void *borrower;
    bool is_over, has_lost_instance;
} Loan;

#define NAMES(X) X(ClassDB) X(Resource) X(new) X(set_script)
DEFINE_NAMES(NAMES, pool_make_names, pool_close)

static void *class_db;
static const void *instantiate;

void pool_open(void) {
    pool_make_names();
    class_db = gd.global_get_singleton(&names.ClassDB);
    instantiate = godot_find_method("ClassDB", "instantiate", HASH_OF_INSTANTIATE);
}

/* Godot calls this whenever the borrower has a reference or none left, before it frees anything. */
static uint8_t on_reference(void *token, void *binding, uint8_t is_gained) {
    Loan *loan = binding;
    (void)token;
    if (!is_gained && !loan->is_over && layout_reference_count(loan->borrower) == 0) {
        loan->is_over = true;
        loan->has_lost_instance = !layout_take_back(&loan->spare, loan->borrower);
    }
    return true;
}

static void copy_fields(const Variables *from, const Variables *ping) {
    int64_t marks = *int_in(VARIABLE_IN(from, ping, _marks));
    /* With no marks, the fields between the first and the last have their defaults. */
    bool has_marks = marks || *int_in(VARIABLE(ping, _marks));
    int64_t stride = has_marks ? 1 : index_of.ping_position - index_of.ping_radius;
    for (int64_t index = index_of.ping_radius; index <= index_of.ping_position; index += stride) {
        values_assign(layout_at(ping, index), layout_at(from, index));
    }
    *int_in(VARIABLE(ping, _marks)) = marks;
}

/* Getters stand for the variables that this leaves alone. */
static void make_blank(const Variables *ping, const Variables *blank) {
    copy_fields(blank, ping);
    *int_in(VARIABLE(ping, peer_id)) = 0;
    for (int64_t index = index_of.ping__id, end = layout_count(ping); index < end; index++) {
        values_assign(layout_at(ping, index), layout_at(blank, index));
        if (index >= index_of.ping_end) values_unshare(layout_at(ping, index));
    }
}

/* Leaves null in `spare` if the pool has room for it. */
static void give_back(const Variables *pool, GdVariant *spare) {
    make_blank(layout_variables_in(spare), layout_variables_in(VARIABLE(pool, blank)));
    GdVariant *place = values_item(VARIABLE(pool, spares), *int_in(VARIABLE(pool, spare_count)));
    if (!place) return;
    ++*int_in(VARIABLE(pool, spare_count));
    values_swap(place, spare);
}

/* A spare that isn't kept is freed, and takes what the copy left in its instance with it. */
static void on_freed(void *token, void *borrower, void *binding) {
    Loan *loan = binding;
    (void)token, (void)borrower;
    const Variables *pool = layout_variables_in(&loan->pool);
    if (pool && loan->has_lost_instance) {
        /* Its type still lists the spare, and forgets it only as an instance is freed. */
        GdVariant type = layout_script_in(VARIABLE(pool, blank));
        values_call(&loan->spare, &names.set_script, &(const GdVariant *){&type}, 1);
    } else if (pool && values_is_main_thread() && !layout_is_awaiting(object_in(&loan->spare))) {
        give_back(pool, &loan->spare);
    }
    gd.variant_destroy(&loan->spare);
    gd.variant_destroy(&loan->pool);
    free(loan);
}

/* Takes `spare` over. */
static GdVariant lend(const GdVariant *pool, GdVariant spare) {
    static const GdInstanceBindingCallbacks callbacks = {NULL, on_freed, on_reference};
    Loan *loan = malloc(sizeof *loan);
    if (!loan) return spare;
    GdVariant copy = {{0}};
    gd.object_method_bind_ptrcall(instantiate, class_db, &(const void *){&names.Resource}, &copy);
    *loan = (Loan){.spare = spare, .borrower = object_in(&copy)};
    gd.variant_new_copy(&loan->pool, pool);
    layout_lend(object_in(&spare), loan->borrower);
    gd.object_set_instance_binding(loan->borrower, (void *)&callbacks, loan, &callbacks);
    return copy;
}

/* It isn't if the initializer of a variable counts, or makes an object. */
static bool is_like(const Variables *ping, const Variables *blank) {
    if (!ping || !blank) return false;
    for (int64_t index = index_of.ping_end; index < layout_count(ping); index++) {
        if (!gd.variant_hash_compare(layout_at(ping, index), layout_at(blank, index))) return false;
    }
    return true;
}

static GdVariant new_ping(const GdVariant *pool_variant, const GdVariant *preset) {
    const Variables *pool = layout_variables_in(pool_variant);
    GdVariant ping = {{0}};
    int64_t *spare_count = int_in(VARIABLE(pool, spare_count));
    if (*spare_count) {
        values_swap(&ping, values_item(VARIABLE(pool, spares), --*spare_count));
        return lend(pool_variant, ping);
    }
    GdVariant type = layout_script_in(preset);
    ping = values_call(&type, &names.new, NULL, 0);
    const Variables *blank = layout_variables_in(VARIABLE(pool, blank));
    return is_like(layout_variables_in(&ping), blank) ? lend(pool_variant, ping) : ping;
}

/* By name, since they may have getters and setters. */
static void copy_own(const GdVariant *own, const GdVariant *preset, const GdVariant *copy) {
    const GdVariant *item;
    for (int64_t index = 0; (item = values_item(own, index)); index++) {
        const GdStringName *name = gd.inside[GD_TYPE_STRING_NAME](item);
        GdVariant value;
        uint8_t found;
        gd.variant_get_named(preset, name, &value, &found);
        values_unshare(&value);
        gd.variant_set_named(copy, name, &value, &found);
        gd.variant_destroy(&value);
    }
}

/* A script that is edited as the game runs may gain variables, which no spare has set up, or an
 * _init. Godot then moves the variables of its instances. */
static bool is_reloaded(const Variables *pool) {
    const Variables *blank = layout_variables_in(VARIABLE(pool, blank));
    int64_t stamp = blank ? (int64_t)(uintptr_t)blank + layout_count(blank) : 0;
    int64_t *first = int_in(VARIABLE(pool, stamp));
    if (!*first) *first = stamp;
    if (*first != stamp) *first = -1; /* for good, since a later reload may move them back */
    return *first != stamp;
}

GdVariant pool_copy(const GdVariant *pool_variant, const GdVariant *preset) {
    const Variables *pool = layout_variables_in(pool_variant);
    if (!pool || is_reloaded(pool)) return (GdVariant){{0}};
    GdVariant copy = new_ping(pool_variant, preset);
    if (layout_variables_in(&copy)) {
        copy_own(VARIABLE(pool, names), preset, &copy);
        copy_fields(layout_variables_in(preset), layout_variables_in(&copy));
    }
    return copy;
}
