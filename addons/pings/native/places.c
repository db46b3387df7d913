#include "places.h"

#include <math.h>

#define HASH_OF_IS_INSIDE_TREE 36873697
#define HASH_OF_GET_GLOBAL_POSITION 3360562783
#define HASH_OF_GET_VIEWPORT 3596683776
#define HASH_OF_FIND_WORLD_3D 317588385

static const void *is_inside_tree, *get_global_position, *get_viewport, *find_world_3d;
static void *node_3d_tag;

void places_open(void) {
    is_inside_tree = godot_find_method("Node", "is_inside_tree", HASH_OF_IS_INSIDE_TREE);
    get_global_position =
        godot_find_method("Node3D", "get_global_position", HASH_OF_GET_GLOBAL_POSITION);
    get_viewport = godot_find_method("Node", "get_viewport", HASH_OF_GET_VIEWPORT);
    find_world_3d = godot_find_method("Viewport", "find_world_3d", HASH_OF_FIND_WORLD_3D);
    GdStringName name = godot_name("Node3D");
    node_3d_tag = gd.classdb_get_class_tag(&name);
    godot_destroy_name(&name);
}

void *places_node_in(const GdVariant *object) {
    void *node = gd.object_cast_to(gd.object_get_instance_from_id(id_in(object)), node_3d_tag);
    uint8_t is_inside = 0;
    if (node) gd.object_method_bind_ptrcall(is_inside_tree, node, NULL, &is_inside);
    return is_inside ? node : NULL;
}

bool places_position_of(void *node, GdVector3 *position) {
    gd.object_method_bind_ptrcall(get_global_position, node, NULL, position);
    return isfinite(position->x) && isfinite(position->y) && isfinite(position->z);
}

int64_t places_space_of(void *node) {
    void *viewport = NULL;
    gd.object_method_bind_ptrcall(get_viewport, node, NULL, &viewport);
    GdVariant world = {{0}};
    GdCallError error;
    if (viewport) gd.object_method_bind_call(find_world_3d, viewport, NULL, 0, &world, &error);
    int64_t space = (int64_t)id_in(&world);
    gd.variant_destroy(&world);
    return space;
}
