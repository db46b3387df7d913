#include "hints.h"

/* Counted in pointers, in Godot 4.6. Before its members, a debug build's GDScriptInstance has a
 * hash map. The search stays inside the Node that it looks at. */
enum { OWNER_WORD = 2, MEMBERS_WORD = 4, DEBUG_MEMBERS_WORD = 10, SEARCHED_WORDS = 48 };

/* Zero until they are known. */
static int instance_word, members_word;
static const void *gdscript_vtable;

static const void *word_of(const void *object, int word) {
    return ((const void *const *)object)[word];
}

/* Gives a node a script instance that does nothing, and sees where the node keeps it. */
static int find_instance_word(void) {
    static const GdScriptInstanceInfo3 no_callbacks;
    GdStringName name = godot_name("Node");
    void *node = gd.classdb_construct_object2(&name);
    godot_destroy_name(&name);
    if (!node) return 0;
    void *instance = gd.script_instance_create3(&no_callbacks, NULL);
    gd.object_set_script_instance(node, instance);
    int word = SEARCHED_WORDS;
    while (word && word_of(node, word) != instance) word--;
    gd.object_set_script_instance(node, NULL); /* frees the instance */
    gd.object_destroy(node);
    return word;
}

void hints_learn_layout(const GdVariant *const *arguments, GdVariant *result) {
    const void *sample = *(void **)gd.inside[GD_TYPE_OBJECT](arguments[0]);
    int word = sample && sizeof sample == 8 && !instance_word ? find_instance_word() : 0;
    const void *instance = word ? word_of(sample, word) : NULL;
    if (instance && word_of(instance, OWNER_WORD) == sample) {
        gdscript_vtable = word_of(instance, 0);
        members_word = gd.variant_booleanize(arguments[1]) ? DEBUG_MEMBERS_WORD : MEMBERS_WORD;
        instance_word = word;
    }
    godot_set_int(result, instance_word != 0);
}

void hints_note(Target *target, const void *object) {
    const void *instance = instance_word ? word_of(object, instance_word) : NULL;
    bool is_gdscript = instance && word_of(instance, 0) == gdscript_vtable;
    target->object = (uintptr_t)object;
    target->instance = (uintptr_t)instance;
    target->members = is_gdscript ? (uintptr_t)word_of(instance, members_word) : 0;
}
