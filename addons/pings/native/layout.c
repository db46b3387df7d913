#include "layout.h"

/* As Engine.get_version_info().hex. Add one only when tests/addon/native/test_native_layout.gd and the
 * exported game's tests pass on it. */
static const int64_t TESTED_VERSIONS[] = {0x040603};

/* How many pointers to look through: fewer than a Node has, and a GDScript's instance. */
enum { NODE_WORDS = 48, INSTANCE_WORDS = 12 };
/* In single precision. A PingLocality has at least so many members. */
enum { VARIANT_BYTES = 24, LOCALITY_MEMBERS = 6 };

/* Counted in pointers. The first is zero unless all here is known. */
static int instance_word, script_word, members_word;
static const void *gdscript_vtable, *locality_script;
static uintptr_t attenuation_offset, origin_offset;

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

static bool is_tested(int64_t version) {
    for (size_t i = 0; i < sizeof TESTED_VERSIONS / sizeof *TESTED_VERSIONS; i++) {
        if (TESTED_VERSIONS[i] == version) return true;
    }
    return false;
}

/* How far a member lies after the first; or zero if it is a copy, and no member at all. */
static uintptr_t offset_of(const GdVariant *member, const GdVariant *first) {
    uintptr_t offset = (uintptr_t)member - (uintptr_t)first;
    return offset % VARIANT_BYTES == 0 && offset / VARIANT_BYTES < LOCALITY_MEMBERS ? offset : 0;
}

/* Whether a number that Godot's own setter is given turns up at `member`. */
static bool is_named(const GdVariant *object, const char *text, const GdVariant *member) {
    GdStringName name = godot_name(text);
    GdVariant before, marker;
    uint8_t found;
    double number = -0.8125;
    gd.variant_get_named(object, &name, &before, &found);
    gd.to_variant[GD_TYPE_FLOAT](&marker, &number);
    gd.variant_set_named(object, &name, &marker, &found);
    bool is_there = found && *(const double *)gd.inside[GD_TYPE_FLOAT](member) == number;
    gd.variant_set_named(object, &name, &before, &found);
    gd.variant_destroy(&before);
    godot_destroy_name(&name);
    return is_there;
}

/* GDScript passes a member by its address, and distance_squared is the first member. */
static bool learn(const GdVariant *const *arguments) {
    const GdVariant *sample = arguments[0], *first = arguments[2], *attenuation = arguments[3];
    if (!is_tested(godot_int_of(arguments[5]))) return false;
    attenuation_offset = offset_of(attenuation, first);
    origin_offset = offset_of(arguments[4], first);
    if (!attenuation_offset || !origin_offset) return false;

    const void *locality = godot_object_of(sample);
    int word = locality ? find_instance_word() : 0;
    const void *instance = word ? word_of(locality, word) : NULL;
    locality_script = godot_object_of(arguments[1]);
    script_word = word_holding(instance, locality_script, INSTANCE_WORDS);
    members_word = script_word ? word_holding(instance, first, INSTANCE_WORDS) : 0;
    if (!members_word || !is_named(sample, "distance_squared", first) ||
        !is_named(sample, "attenuation", attenuation)) {
        return false;
    }
    gdscript_vtable = word_of(instance, 0);
    instance_word = word;
    return true;
}

void layout_learn(const GdVariant *const *arguments, GdVariant *result) {
    instance_word = 0;
    godot_set_int(result, learn(arguments));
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

bool layout_fill_locality(const void *locality, double distance_squared, double attenuation,
                          GdVector3 origin) {
    const void *instance = gdscript_instance_of(locality);
    if (!instance || word_of(instance, script_word) != locality_script) return false;
    char *members = word_of(instance, members_word);
    GdVariant *distance_squared_at = (GdVariant *)members;
    GdVariant *attenuation_at = (GdVariant *)(members + attenuation_offset);
    GdVariant *origin_at = (GdVariant *)(members + origin_offset);
    /* These types own no memory, so they can be written over. */
    if (gd.variant_get_type(distance_squared_at) != GD_TYPE_FLOAT ||
        gd.variant_get_type(attenuation_at) != GD_TYPE_FLOAT ||
        gd.variant_get_type(origin_at) != GD_TYPE_VECTOR3) {
        return false;
    }
    gd.to_variant[GD_TYPE_FLOAT](distance_squared_at, &distance_squared);
    gd.to_variant[GD_TYPE_FLOAT](attenuation_at, &attenuation);
    gd.to_variant[GD_TYPE_VECTOR3](origin_at, &origin);
    return true;
}
