#include "layout.h"

/* As Engine.get_version_info().hex. Add one only when the suites in tests/addon/native and the
 * exported game's tests pass on it. */
static const int64_t TESTED_VERSIONS[] = {0x040603};

/* How many pointers to look through: fewer than a Node has, and a GDScript's instance. */
enum { NODE_WORDS = 48, INSTANCE_WORDS = 12 };
enum { VARIANT_BYTES = sizeof(Value), LOCALITY_MEMBERS = 7 };

Layout known;

static void set_word(void *object, int word, const void *value) {
    ((const void **)object)[word] = value;
}

static int word_holding(const void *object, const void *value, int words) {
    for (int word = 1; object && value && word < words; word++) {
        if (word_of(object, word) == value) return word;
    }
    return 0;
}

/* The first word of a new node that `change` makes other than null. */
static int word_set_by(void (*change)(void *node)) {
    GdStringName name = godot_name("Node");
    void *node = gd.classdb_construct_object2(&name);
    godot_destroy_name(&name);
    if (!node) return 0;
    bool was_null[NODE_WORDS];
    for (int each = 0; each < NODE_WORDS; each++) was_null[each] = !word_of(node, each);
    change(node);
    int word = 1;
    while (word < NODE_WORDS && !(was_null[word] && word_of(node, word))) word++;
    gd.object_set_script_instance(node, NULL);
    gd.object_destroy(node);
    return word % NODE_WORDS;
}

static void give_script_instance(void *node) {
    static const GdScriptInstanceInfo3 no_callbacks;
    gd.object_set_script_instance(node, gd.script_instance_create3(&no_callbacks, NULL));
}

/* Godot keeps an object's own signals in the table that has its connections. */
static void give_signal(void *node) {
    GdVariant object, signal;
    gd.to_variant[GD_TYPE_OBJECT](&object, &node);
    godot_set_text(&signal, (Bytes){"sample", 6});
    GdStringName method = godot_name("add_user_signal");
    values_call(&object, &method, &(const GdVariant *){&signal}, 1);
    godot_destroy_name(&method);
    gd.variant_destroy(&signal);
}

/* Where the number lies that a copy of the Variant raises. It follows the script instance. */
static int references_in(const GdVariant *ref_counted, int instance) {
    const volatile int32_t *numbers = object_in(ref_counted);
    for (int index = 2 * instance; index < 2 * NODE_WORDS; index++) {
        int32_t before = numbers[index];
        GdVariant copy;
        gd.variant_new_copy(&copy, ref_counted);
        bool is_raised = numbers[index] == before + 1;
        gd.variant_destroy(&copy);
        if (is_raised) return index;
    }
    return 0;
}

static const void *id_as_word(const void *object) {
    return (const void *)(uintptr_t)gd.object_get_instance_id(object);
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
static bool learn(const GdVariant *const *arguments, Layout *found) {
    const GdVariant *sample = arguments[0], *first = arguments[2], *attenuation = arguments[3];
    if (!is_tested(godot_int_of(arguments[5]))) return false;
    found->attenuation_offset = offset_of(attenuation, first);
    found->origin_offset = offset_of(arguments[4], first);
    if (!found->attenuation_offset || !found->origin_offset) return false;

    const void *locality = object_in(sample);
    found->instance = word_set_by(give_script_instance);
    found->signals = word_set_by(give_signal);
    const void *instance = locality && found->instance ? word_of(locality, found->instance) : NULL;
    if (!instance || !found->signals) return false;
    found->references = references_in(sample, found->instance);
    found->gdscript_vtable = word_of(instance, 0);
    found->script = word_holding(instance, object_in(arguments[1]), INSTANCE_WORDS);
    found->members = word_holding(instance, first, INSTANCE_WORDS);
    found->owner = word_holding(instance, locality, INSTANCE_WORDS);
    found->owner_id = word_holding(instance, id_as_word(locality), INSTANCE_WORDS);
    if (!found->script || !found->members || !found->owner || !found->owner_id) return false;

    /* Before them come one reference, their room and their number, and on some systems padding. */
    found->count = (uintptr_t)word_of(first, -3) == 1 ? -1 : -2;
    return (uintptr_t)word_of(first, found->count) == LOCALITY_MEMBERS &&
           is_named(sample, "distance_squared", first) &&
           is_named(sample, "attenuation", attenuation);
}

void layout_learn(const GdVariant *const *arguments, GdVariant *result) {
    Layout found = {0};
    bool is_learnt = learn(arguments, &found);
    if (is_learnt) known = found;
    known.locality_script = is_learnt ? object_in(arguments[1]) : NULL;
    godot_set_int(result, is_learnt);
}

Addresses layout_addresses_of(const void *object) {
    const void *instance = gdscript_instance_of(object);
    const void *members = instance ? word_of(instance, known.members) : NULL;
    const void *end = members ? layout_at(members, layout_count(members)) : NULL;
    return (Addresses){(uintptr_t)object, (uintptr_t)instance, (uintptr_t)members, (uintptr_t)end};
}

GdVariant layout_script_in(const GdVariant *object) {
    void *script = word_of(gdscript_instance_of(object_in(object)), known.script);
    GdVariant variant = {{0}};
    *value_of(&variant) =
        (Value){GD_TYPE_OBJECT, {.object = {gd.object_get_instance_id(script), script}}};
    return variant;
}

bool layout_has_signals(const void *object) {
    return word_of(object, known.signals);
}

/* The list of waiting calls follows the variables. */
bool layout_is_awaiting(const void *object) {
    return word_of(gdscript_instance_of(object), known.members + 1);
}

/* The instance keeps its owner's id, which Godot uses only to see that there still is an owner. */
void layout_lend(const void *lender, void *borrower) {
    void *instance = gdscript_instance_of(lender);
    set_word(instance, known.owner, borrower);
    set_word(borrower, known.instance, instance);
}

bool layout_take_back(const GdVariant *lender_variant, void *borrower) {
    void *lender = object_in(lender_variant), *instance = gdscript_instance_of(borrower);
    bool is_lenders =
        instance && (uintptr_t)word_of(instance, known.owner_id) == id_in(lender_variant);
    if (is_lenders) set_word(instance, known.owner, lender);
    set_word(is_lenders ? borrower : lender, known.instance, NULL);
    return is_lenders;
}
