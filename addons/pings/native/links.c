#include "links.h"

#include "constants.h"

/* Of `State` in forward_links.gd. */
enum { UNCROSSED, PASSABLE };
/* A longer way is left to GDScript, which needs no stack for it. */
enum { DEEPEST = 16 };

#define NAMES(X) X(before) X(forwarder) X(is_listening) X(listeners) X(node_id) X(state)
DEFINE_NAMES(NAMES, links_open, links_close)

bool links_read(Links *links, const GdVariant *script_object, bool has_any) {
    *links = (Links){0};
    return !has_any ||
           (values_get(script_object, &names.listeners, GD_TYPE_ARRAY, &links->listeners) &&
            values_get(script_object, &names.state, GD_TYPE_PACKED_BYTE_ARRAY, &links->state) &&
            values_get(script_object, &names.before, GD_TYPE_PACKED_INT32_ARRAY, &links->before) &&
            values_get(script_object, &names.forwarder, GD_TYPE_PACKED_INT32_ARRAY,
                       &links->forwarder));
}

void links_release(Links *links) {
    gd.variant_destroy(&links->listeners);
    gd.variant_destroy(&links->forwarder);
    gd.variant_destroy(&links->before);
    gd.variant_destroy(&links->state);
}

static const int32_t *int32_at(const GdVariant *array, int32_t index) {
    const void *inside = gd.inside[GD_TYPE_PACKED_INT32_ARRAY](array);
    return gd.packed_int32_array_operator_index_const(inside, index);
}

/* A bool or an int of the listener that forwarded, or zero if there is none. */
static int64_t ask_forwarder(const Links *links, int32_t link, const GdStringName *name) {
    const int32_t *index = int32_at(&links->forwarder, link);
    const GdVariant *listener = index ? values_item(&links->listeners, *index) : NULL;
    GdVariant answer = {{0}};
    bool is_int = listener && values_get(listener, name, GD_TYPE_INT, &answer);
    return is_int ? value_of(&answer)->as.whole : gd.variant_booleanize(&answer);
}

static bool is_passable(const Links *links, int32_t link, int depth) {
    if (link == NO_LINK) return true;
    void *states = gd.inside[GD_TYPE_PACKED_BYTE_ARRAY](&links->state);
    uint8_t *state = gd.packed_byte_array_operator_index(states, link);
    const int32_t *before = int32_at(&links->before, link);
    if (!state || !before || depth > DEEPEST) return false;
    if (*state == UNCROSSED && is_passable(links, *before, depth + 1) &&
        ask_forwarder(links, link, &names.is_listening)) {
        *state = PASSABLE;
    }
    return *state == PASSABLE;
}

bool links_cross(const Links *links, int32_t link, int64_t *forwarder_id) {
    *forwarder_id = link == NO_LINK ? 0 : ask_forwarder(links, link, &names.node_id);
    return is_passable(links, link, 0);
}
