/* Reads the positions or facings of nodes. Its twin is `gather` in host/tables/anchors.gd. */
#include "loops.h"
#include "values.h"

#define HASH_OF_GET_TRANSFORM_3D 3229777777
#define HASH_OF_GET_TRANSFORM_2D 3814499831

/* In Godot 4.6 a Node3D's transforms lie in this stretch of it, in the editor and in templates.
 * Asking for more of the node is slower than asking for nothing. */
enum { AHEAD = 8, TRANSFORMS_AT = 768, TRANSFORM_BYTES = 384 };

static const void *get_transform_3d, *get_transform_2d;

void gather_open(void) {
    const char *name = "get_global_transform";
    get_transform_3d = godot_find_method("Node3D", name, HASH_OF_GET_TRANSFORM_3D);
    get_transform_2d = godot_find_method("CanvasItem", name, HASH_OF_GET_TRANSFORM_2D);
}

static void *node_in(Column ids, int32_t index) {
    uint64_t id = index >= 0 && index < ids.size ? ((const uint64_t *)ids.data)[index] : 0;
    return id ? gd.object_get_instance_from_id(id) : NULL;
}

static GdVector3 read_3d(void *node, bool is_facing) {
    struct {
        GdVector3 rows[3], origin;
    } transform;
    gd.object_method_bind_ptrcall(get_transform_3d, node, NULL, &transform);
    const GdVector3 *rows = transform.rows;
    return is_facing ? (GdVector3){-rows[0].z, -rows[1].z, -rows[2].z} : transform.origin;
}

static GdVector3 read_2d(void *node, bool is_facing) {
    float columns[3][2] = {{0}};
    if (node) gd.object_method_bind_ptrcall(get_transform_2d, node, NULL, columns);
    const float *column = columns[is_facing ? 0 : 2];
    return (GdVector3){column[0], column[1], 0};
}

void gather(const GdVariant *const *arguments, GdVariant *result) {
    Column wanted = godot_column_of(arguments[0]);
    bool is_facing = value_of(arguments[1])->as.truth;
    Column ids_3d = godot_column_of(arguments[2]), ids_2d = godot_column_of(arguments[3]);
    const int32_t *indices = wanted.data;
    GdVector3 *points = godot_set_vectors(result, wanted.size);
    if (!points) return;

    void *coming[AHEAD];
    for (int64_t next = 0; next < wanted.size + AHEAD; next++) {
        void **node = &coming[next % AHEAD];
        int64_t row = next - AHEAD;
        if (row >= 0) {
            points[row] = *node ? read_3d(*node, is_facing)
                                : read_2d(node_in(ids_2d, indices[row]), is_facing);
        }
        *node = next < wanted.size ? node_in(ids_3d, indices[next]) : NULL;
        if (*node) prefetch((char *)*node + TRANSFORMS_AT, TRANSFORM_BYTES);
    }
}
