#include "layout.h"

/* How many pointers to look through: fewer than a Node has, and a GDScript's instance. */
enum { NODE_WORDS = 48, INSTANCE_WORDS = 12 };

/* Counted in pointers, and zero until all are known. */
static int instance_word, script_word, members_word;
static const void *gdscript_vtable, *locality_script;
static ptrdiff_t attenuation_offset;

static void *word_of(const void *object, int word) {
    return ((void *const *)object)[word];
}

static int word_holding(const void *object, const void *value, int words) {
    for (int word = 1; object && value && word < words; word++) {
        if (word_of(object, word) == value) return word;
    }
    return 0;
}

/* Gives a node a script instance that does nothing, and sees where the node keeps it. */
static int find_instance_word(void) {
    static const GdScriptInstanceInfo3 no_callbacks;
    GdStringName name = godot_name("Node");
    void *node = gd.classdb_construct_object2(&name);
    godot_destroy_name(&name);
    if (!node) return 0;
    void *instance = gd.script_instance_create3(&no_callbacks, NULL);
    int word = 0;
    /* Padding may hold an old copy of the pointer, so only a word that was null counts. */
    bool was_null[NODE_WORDS];
    for (int each = 0; each < NODE_WORDS; each++) was_null[each] = !word_of(node, each);
    gd.object_set_script_instance(node, instance);
    for (int each = 0; each < NODE_WORDS; each++) {
        if (was_null[each] && word_of(node, each) == instance) word = each;
    }
    gd.object_set_script_instance(node, NULL); /* frees the instance */
    gd.object_destroy(node);
    return word;
}

/* GDScript passes a member by its address, and distance_squared is the first member. */
void layout_learn(const GdVariant *const *arguments, GdVariant *result) {
    const void *locality = godot_object_of(arguments[0]), *script = godot_object_of(arguments[1]);
    int word = locality ? find_instance_word() : 0;
    const void *instance = word ? word_of(locality, word) : NULL;
    int script_at = word_holding(instance, script, INSTANCE_WORDS);
    int members_at = script_at ? word_holding(instance, arguments[2], INSTANCE_WORDS) : 0;
    if (members_at) {
        instance_word = word, script_word = script_at, members_word = members_at;
        gdscript_vtable = word_of(instance, 0);
        locality_script = script;
        attenuation_offset = (const char *)arguments[3] - (const char *)arguments[2];
    }
    godot_set_int(result, members_at != 0);
}

static const void *gdscript_instance_of(const void *object) {
    const void *instance = instance_word && object ? word_of(object, instance_word) : NULL;
    return instance && word_of(instance, 0) == gdscript_vtable ? instance : NULL;
}

Addresses layout_addresses_of(const void *object) {
    const void *instance = gdscript_instance_of(object);
    const void *members = instance ? word_of(instance, members_word) : NULL;
    return (Addresses){(uintptr_t)object, (uintptr_t)instance, (uintptr_t)members};
}

bool layout_fill_locality(const void *locality, double distance_squared, double attenuation) {
    const void *instance = gdscript_instance_of(locality);
    if (!instance || word_of(instance, script_word) != locality_script) return false;
    char *members = word_of(instance, members_word);
    /* Both are typed, so they hold floats, which own no memory. */
    gd.to_variant[GD_TYPE_FLOAT]((GdVariant *)members, &distance_squared);
    gd.to_variant[GD_TYPE_FLOAT]((GdVariant *)(members + attenuation_offset), &attenuation);
    return true;
}
