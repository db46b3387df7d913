/* Reads the positions of nodes. Its twin is `gather` in host/tables/anchors.gd. */
#include "loops.h"

#define HASH_OF_GET_GLOBAL_POSITION 3360562783
#define HASH_OF_GET_GLOBAL_TRANSFORM 3814499831

/* In Godot 4.6 a Node3D's transforms lie in this stretch of it, in the editor and in templates.
 * Asking for more of the node is slower than asking for nothing. */
enum { AHEAD = 8, TRANSFORMS_AT = 768, TRANSFORM_BYTES = 384 };

static const void *get_global_position, *get_global_transform;

void gather_open(void) {
    get_global_position =
        godot_find_method("Node3D", "get_global_position", HASH_OF_GET_GLOBAL_POSITION);
    get_global_transform =
        godot_find_method("CanvasItem", "get_global_transform", HASH_OF_GET_GLOBAL_TRANSFORM);
}

static void *node_in(Column ids, int32_t index) {
    uint64_t id = index >= 0 && index < ids.size ? ((const uint64_t *)ids.data)[index] : 0;
    return id ? gd.object_get_instance_from_id(id) : NULL;
}

static GdVector3 position_2d(void *node) {
    float transform[6] = {0};
    if (node) gd.object_method_bind_ptrcall(get_global_transform, node, NULL, transform);
    return (GdVector3){transform[4], transform[5], 0};
}

void gather(const GdVariant *const *arguments, GdVariant *result) {
    Column wanted = godot_column_of(arguments[0]);
    Column ids_3d = godot_column_of(arguments[1]), ids_2d = godot_column_of(arguments[2]);
    const int32_t *indices = wanted.data;
    GdVector3 *positions = godot_set_vectors(result, wanted.size);
    if (!positions) return;

    void *coming[AHEAD];
    for (int64_t next = 0; next < wanted.size + AHEAD; next++) {
        void **node = &coming[next % AHEAD];
        int64_t row = next - AHEAD;
        if (row >= 0 && *node) {
            gd.object_method_bind_ptrcall(get_global_position, *node, NULL, &positions[row]);
        } else if (row >= 0) {
            positions[row] = position_2d(node_in(ids_2d, indices[row]));
        }
        *node = next < wanted.size ? node_in(ids_3d, indices[next]) : NULL;
        if (*node) prefetch((char *)*node + TRANSFORMS_AT, TRANSFORM_BYTES);
    }
}
