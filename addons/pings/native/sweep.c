/* Answers the rays that meet only walls that count once, away from both ends, which may be on a
 * floor: a hit tells all about those. Every other ray goes back to host/senses/walls/sweep.gd, to
 * be surveyed. */
#include <math.h>

#include "loops.h"
#include "query.h"

#define NAMES(X) \
    X(duplicate) X(wall) X(transmission) X(name) X(verdicts) \
    X(collider_of) X(key_of_source) X(look_round) X(judge) X(note_convexity) X(may_rest_on) \
    X(start_again) X(survey)
DEFINE_NAMES(NAMES, sweep_open, sweep_close)

/* These four follow the arrays and the enums of sweep.gd and span_columns.gd. */
enum { START, END, SPACE, MASK, SOURCE, LISTENER, FROM_PORTAL };
enum { COLLIDERS, CONVEX, PROBES, NUDGE, UP, SKIN, CLEARANCE, MARGIN, REACH, TIE, FIRST, LATER,
       NO_BODIES };
enum { RAY, WALL, ENTERS, LEAVES, TRANSMISSION, IS_OWN, NAME, POINT, SPAN_COLUMNS };
typedef enum { COUNTS, COUNTS_IF_FAR, IN_DOUBT, NOTHING } Verdict;

/* A hit takes as long as it takes to tell a query of this many bodies. */
enum { BODIES_A_HIT = 64 };
/* As in `is_floor` of caster.gd. */
static const float FLOOR_COSINE = 0.5f;

typedef struct {
    const GdVariant *script, *colliders, *convex, *no_bodies, *spans[SPAN_COLUMNS];
    const GdVector3 *starts, *ends;
    const int64_t *spaces, *masks, *sources;
    const int32_t *listeners;
    const uint8_t *from_portal;
    Column probes;
    GdVector3 nudge, up;
    float skin, clearance, margin, reach, tie;
    /* A ray begins with the first. Only the later is told of what that one ray has passed, so the
     * first can skip a whole crowd. */
    Query first, later;
    GdVariant source_key;
} Sweep;

/* Where some rays start. */
typedef struct {
    /* The start has been shifted off any surface, and then nudged. */
    GdVector3 start, shift;
    /* Arrays of bodies: those round it that are no walls to it, and with them each character that
     * its rays have met. The second is null until there is one. */
    const GdVariant *passable;
    GdVariant met;
    int64_t met_count, skipped_count;
} Point;

static GdVector3 moved(GdVector3 from, GdVector3 way, float share) {
    return (GdVector3){from.x + way.x * share, from.y + way.y * share, from.z + way.z * share};
}

static float dot(GdVector3 a, GdVector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static float distance_between(GdVector3 from, GdVector3 to) {
    GdVector3 way = moved(to, from, -1);
    return sqrtf(dot(way, way));
}

static GdVariant ask(const Sweep *run, const GdStringName *method, int64_t ray) {
    GdVariant argument = int_variant(ray);
    return values_call(run->script, method, &(const GdVariant *){&argument}, 1);
}

/* The script's method takes the key and then `about`, and adds its answer to the Dictionary. */
static GdVariant remembered(const Sweep *run, const GdVariant *answers, const GdVariant *key,
                            const GdStringName *method, const GdVariant *about) {
    GdVariant answer = values_at(answers, key);
    if (value_of(&answer)->type != GD_TYPE_NIL) return answer;
    return values_call(run->script, method, (const GdVariant *[]){key, about}, about ? 2 : 1);
}

static void add_body(GdVariant *bodies, const Point *point, const Hit *hit) {
    if (value_of(bodies)->type == GD_TYPE_NIL) {
        *bodies = values_call(point->passable, &names.duplicate, NULL, 0);
    }
    values_append(bodies, &hit->body);
}

static Verdict verdict_of(const Sweep *run, const GdVariant *collider, GdVariant end_key) {
    GdVariant verdicts;
    values_get(collider, &names.verdicts, GD_TYPE_DICTIONARY, &verdicts);
    GdVariant verdict = remembered(run, &verdicts, &end_key, &names.judge, collider);
    gd.variant_destroy(&verdicts);
    return (Verdict)value_of(&verdict)->as.whole;
}

static bool is_convex(const Sweep *run, const GdVariant *collider, const Hit *hit) {
    GdVariant answer =
        remembered(run, run->convex, &hit->collider_id, &names.note_convexity, collider);
    return gd.variant_booleanize(&answer);
}

static void add_span(const Sweep *run, int64_t ray, const GdVariant *collider, double transmission,
                     double distance, GdVector3 place) {
    GdVariant wall, name;
    values_get(collider, &names.wall, GD_TYPE_INT, &wall);
    values_get(collider, &names.name, GD_TYPE_STRING, &name);
    const void *row[SPAN_COLUMNS] = {
        [RAY] = &ray,
        [WALL] = &value_of(&wall)->as.whole,
        [ENTERS] = &distance,
        [LEAVES] = &distance,
        [TRANSMISSION] = &transmission,
        [IS_OWN] = &(int64_t){false},
        [NAME] = gd.inside[GD_TYPE_STRING](&name),
        [POINT] = &place,
    };
    for (int column = 0; column < SPAN_COLUMNS; column++) {
        values_append(run->spans[column], row[column]);
    }
    gd.variant_destroy(&name);
}

/* How far a place is in front of a face. It is 0 for a hit from inside, which has no normal. */
static float height_over(const Hit *face, GdVector3 place) {
    return dot(face->normal, moved(place, face->point, -1));
}

/* Whether a listener is neither in nor resting on the convex wall that their ray has entered. */
static bool has_left(const Sweep *run, int64_t ray, const Hit *hit, const GdVariant *collider,
                     GdVector3 end, GdVector3 near) {
    Hit back;
    if (!query_cast(&run->first, end, near, &back)) return true;
    if (!gd.variant_hash_compare(&back.body, &hit->body)) return false;
    if (height_over(&back, end) < run->clearance) return false;
    GdVariant number = int_variant(ray);
    GdVariant rests =
        values_call(run->script, &names.may_rest_on, (const GdVariant *[]){&number, collider}, 2);
    return !gd.variant_booleanize(&rests);
}

/* Adds the span of a hit on a wall if it COUNTS. It never says COUNTS_IF_FAR. */
static Verdict count(const Sweep *run, const Point *point, int64_t ray, GdVector3 end,
                     const Hit *hit, const GdVariant *collider, double transmission) {
    Verdict at_start = verdict_of(run, collider, run->source_key);
    Verdict at_end = verdict_of(run, collider, int_variant(run->listeners[ray]));
    Verdict verdict = at_start > at_end ? at_start : at_end;
    if (verdict >= IN_DOUBT) return verdict;

    float length = distance_between(point->start, end), height = height_over(hit, end);
    float distance = distance_between(point->start, hit->point);
    if (distance >= length) {
        return height >= run->clearance && is_convex(run, collider, hit) ? NOTHING : IN_DOUBT;
    }
    if (fabsf(height) <= run->skin + run->margin) return IN_DOUBT;
    if ((transmission > 0 || verdict != COUNTS) && !is_convex(run, collider, hit)) return IN_DOUBT;
    if (at_start == COUNTS_IF_FAR && distance <= run->reach) return IN_DOUBT;
    if (at_end == COUNTS_IF_FAR) {
        GdVector3 near = moved(end, moved(point->start, end, -1), run->reach / length);
        if (!has_left(run, ray, hit, collider, end, near)) return IN_DOUBT;
    }
    add_span(run, ray, collider, transmission, distance, moved(hit->point, run->nudge, -1));
    return COUNTS;
}

/* A one-sided mesh shows only to a ray that meets its front, and 2D has none. */
static bool cast_either_way(const Query *query, GdVector3 from, GdVector3 to, Hit *hit) {
    return query_cast(query, from, to, hit) || (query->is_3d && query_cast(query, to, from, hit));
}

/* Goes `beyond` the listener, for a surface that they may be on. False if it is in doubt. */
static bool follow(const Sweep *run, Point *point, int64_t ray, GdVector3 end, float beyond) {
    GdVector3 way = moved(end, point->start, -1);
    float length = distance_between(point->start, end);
    if (length == 0) return true;
    GdVector3 from = moved(point->start, way, run->margin / length);
    GdVector3 to = moved(end, way, beyond / length);
    GdVariant passed = {{0}}, share;
    Verdict verdict = NOTHING;
    Hit hit;
    for (const Query *query = &run->first; cast_either_way(query, from, to, &hit);) {
        GdVariant collider =
            remembered(run, run->colliders, &hit.collider_id, &names.collider_of, NULL);
        bool is_known = values_get(&collider, &names.transmission, GD_TYPE_FLOAT, &share);
        double transmission = value_of(&share)->as.real;
        if (!is_known) {
            verdict = IN_DOUBT;
        } else if (transmission < 1) {
            verdict = count(run, point, ray, end, &hit, &collider, transmission);
        } else {
            verdict = NOTHING;
            add_body(&point->met, point, &hit);
            point->met_count++;
        }
        gd.variant_destroy(&collider);
        if (verdict == IN_DOUBT || (verdict == COUNTS && transmission == 0)) break;
        add_body(&passed, point, &hit);
        query = &run->later;
        query_skip(query, &passed);
    }
    gd.variant_destroy(&passed);
    return verdict != IN_DOUBT;
}

/* The first hit on what is a wall to a ray's listener. */
static bool find_wall(const Sweep *run, const Point *point, int64_t ray, GdVector3 from,
                      GdVector3 to, Hit *hit) {
    GdVariant passed = {{0}}, share;
    bool is_wall = false;
    for (const Query *query = &run->first; query_cast(query, from, to, hit);) {
        GdVariant collider =
            remembered(run, run->colliders, &hit->collider_id, &names.collider_of, NULL);
        is_wall = values_get(&collider, &names.transmission, GD_TYPE_FLOAT, &share) &&
                  value_of(&share)->as.real < 1 &&
                  verdict_of(run, &collider, int_variant(run->listeners[ray])) != NOTHING;
        gd.variant_destroy(&collider);
        if (is_wall) break;
        add_body(&passed, point, hit);
        query = &run->later;
        query_skip(query, &passed);
    }
    gd.variant_destroy(&passed);
    return is_wall;
}

/* Casts the probes round a listener, laid flat so that they miss the floor. */
static bool is_by_a_wall(const Sweep *run, const Point *point, int64_t ray, GdVector3 end,
                         GdVector3 floor_normal) {
    const GdVector3 *probes = run->probes.data;
    Hit hit;
    for (int64_t at = 0; at < run->probes.size; at += 2) {
        GdVector3 flat = moved(probes[at], floor_normal, -dot(probes[at], floor_normal));
        GdVector3 from = moved(end, flat, 1), to = moved(end, flat, -1);
        if (find_wall(run, point, ray, from, to, &hit)) return true;
    }
    return false;
}

/* Follows a ray to where surfaces.gd puts a listener who stands on a floor. One who has sunk into
 * it is in doubt, since they may be nearer to its other side. */
static bool follow_to_floor(const Sweep *run, Point *point, int64_t ray, GdVector3 end) {
    GdVector3 above = moved(end, run->up, 2 * run->skin), below = moved(end, run->up, -run->skin);
    Hit ground;
    if (!find_wall(run, point, ray, above, below, &ground)) return false;
    float height = height_over(&ground, run->ends[ray]);
    if (dot(ground.normal, run->up) <= FLOOR_COSINE || height < -run->tie) return false;
    end = moved(end, ground.normal, fmaxf(run->clearance - height, 0));
    return !is_by_a_wall(run, point, ray, end, ground.normal) && follow(run, point, ray, end, 0);
}

/* Whether a ray stays on the plane that its start was moved off by `shift`. */
static bool runs_along(const Sweep *run, GdVector3 way, GdVector3 shift) {
    float length = sqrtf(dot(shift, shift));
    return length > 0 && fabsf(dot(way, shift)) <= run->skin * length;
}

/* False if it is in doubt. */
static bool answer(const Sweep *run, Point *point, int64_t ray) {
    /* From one point of a surface to another, a ray may slip under a wall, or enter the surface by
     * the side of a gap in it. No hit then shows that the listener is on it. */
    GdVector3 way = moved(run->ends[ray], run->starts[ray], -1), shift = point->shift;
    if (runs_along(run, way, (GdVector3){shift.x, 0, shift.z})) return false;
    GdVector3 end = moved(run->ends[ray], run->nudge, 1);
    if (!runs_along(run, way, (GdVector3){0, shift.y, 0})) {
        if (follow(run, point, ray, end, run->reach)) return true;
        ask(run, &names.start_again, ray);
    }
    return follow_to_floor(run, point, ray, end);
}

static bool is_clear(const Sweep *run, GdVector3 place) {
    const GdVector3 *probes = run->probes.data;
    for (int64_t at = 0; at < run->probes.size; at += 2) {
        GdVector3 from = moved(place, probes[at], 1), to = moved(place, probes[at + 1], 1);
        if (query_cast(&run->first, from, to, NULL)) return false;
    }
    return true;
}

/* The rays from `first` up to `last`, which have one start. */
static void sweep_round(const Sweep *run, int64_t first, int64_t last) {
    GdVector3 place = run->starts[first], open_side = place;
    GdVariant found = is_clear(run, place) ? (GdVariant){{0}} : ask(run, &names.look_round, first);
    Point point = {.passable = run->no_bodies};
    bool is_near_something = value_of(&found)->type == GD_TYPE_ARRAY;
    if (is_near_something) {
        open_side = value_of(values_item(&found, 0))->as.vector;
        point.passable = values_item(&found, 1);
        query_skip(&run->first, point.passable);
    }
    point.start = moved(open_side, run->nudge, 1);
    point.shift = moved(open_side, place, -1);
    /* The furthest come first, since they meet those whom the nearer would. */
    for (int64_t ray = last - 1; ray >= first; ray--) {
        if (!answer(run, &point, ray)) ask(run, &names.survey, ray);
        if ((point.met_count - point.skipped_count) * BODIES_A_HIT > point.met_count) {
            query_skip(&run->first, &point.met);
            point.skipped_count = point.met_count;
        }
    }
    if (is_near_something || point.skipped_count) query_skip(&run->first, run->no_bodies);
    gd.variant_destroy(&point.met);
    gd.variant_destroy(&found);
}

static bool share_space(const Sweep *run, int64_t ray, int64_t other) {
    return run->spaces[ray] == run->spaces[other] && run->masks[ray] == run->masks[other];
}

static bool share_source(const Sweep *run, int64_t ray, int64_t other) {
    return run->sources[ray] == run->sources[other] &&
           run->from_portal[ray] == run->from_portal[other];
}

static bool share_start(const Sweep *run, int64_t ray, int64_t other) {
    GdVector3 a = run->starts[ray], b = run->starts[other];
    return a.x == b.x && a.y == b.y && a.z == b.z && share_source(run, ray, other) &&
           share_space(run, ray, other);
}

static const void *items_at(const GdVariant *columns, int column) {
    return godot_column_of(values_item(columns, column)).data;
}

static float length_at(const GdVariant *tools, int tool) {
    return (float)value_of(values_item(tools, tool))->as.real;
}

void sweep(const GdVariant *const *arguments, GdVariant *result) {
    const GdVariant *space = arguments[2], *tools = arguments[3], *rays = arguments[5];
    bool is_3d = value_of(arguments[1])->as.truth;
    Sweep run = {
        .script = arguments[0],
        .colliders = values_item(tools, COLLIDERS),
        .convex = values_item(tools, CONVEX),
        .no_bodies = values_item(tools, NO_BODIES),
        .starts = items_at(rays, START),
        .ends = items_at(rays, END),
        .spaces = items_at(rays, SPACE),
        .masks = items_at(rays, MASK),
        .sources = items_at(rays, SOURCE),
        .listeners = items_at(rays, LISTENER),
        .from_portal = items_at(rays, FROM_PORTAL),
        .probes = godot_column_of(values_item(tools, PROBES)),
        .nudge = value_of(values_item(tools, NUDGE))->as.vector,
        .up = value_of(values_item(tools, UP))->as.vector,
        .skin = length_at(tools, SKIN),
        .clearance = length_at(tools, CLEARANCE),
        .margin = length_at(tools, MARGIN),
        .reach = length_at(tools, REACH),
        .tie = length_at(tools, TIE),
        .first = {is_3d, space, values_item(tools, FIRST)},
        .later = {is_3d, space, values_item(tools, LATER)},
    };
    for (int column = 0; column < SPAN_COLUMNS; column++) {
        run.spans[column] = values_item(arguments[4], column);
    }
    int64_t opening = godot_int_of(arguments[6]), first = opening;
    int64_t size = godot_column_of(values_item(rays, START)).size;
    while (first < size && share_space(&run, first, opening)) {
        int64_t last = first + 1;
        while (last < size && share_start(&run, last, first)) last++;
        if (first == opening || !share_source(&run, first, first - 1)) {
            run.source_key = ask(&run, &names.key_of_source, first);
        }
        if (object_in(space)) sweep_round(&run, first, last);
        first = last;
    }
    godot_set_int(result, first);
}
