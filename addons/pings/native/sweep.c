/* Answers the rays that meet only walls that count once, away from both ends, which may be on a
 * floor: a hit tells all about those. Every other ray goes back to host/senses/walls/sweep.gd, to
 * be surveyed. */
#include "blockers.h"
#include "constants.h"
#include "loops.h"
#include "query.h"
#include "vectors.h"

#define NAMES(X) \
    X(duplicate) X(size) X(wall) X(transmission) X(name) X(verdicts) \
    X(collider_of) X(key_of_source) X(look_round) X(judge) X(note_convexity) X(may_rest_on) \
    X(box_of) X(seat_of) X(is_solid_at) X(start_again) X(survey)
DEFINE_NAMES(NAMES, sweep_open, sweep_close)

/* These four follow the arrays and the enums of sweep.gd and span_columns.gd. */
enum { START, END, SPACE, MASK, SOURCE, LISTENER, FROM_PORTAL, SENSE, LIGHT };
enum { COLLIDERS, CONVEX, PROBES, NUDGE, UP, SKIN, CLEARANCE, MARGIN, REACH, TIE, OWN, LATER,
       PAST_CROWD, CROWD, NO_BODIES, SEATS, BOXES };
enum { RAY, WALL, ENTERS, LEAVES, TRANSMISSION, IS_OWN, NAME, POINT, SPAN_COLUMNS };
typedef enum { COUNTS, COUNTS_IF_SOLID, COUNTS_IF_FAR, IN_DOUBT, NOTHING } Verdict;

/* A hit takes as long as it takes to tell a query of this many bodies. */
enum { BODIES_A_HIT = 64 };
/* Reading a box takes as long as two hits, which fewer rays seldom win back. */
enum { RAYS_FOR_BLOCKERS = 64 };
/* As in `is_floor` of caster.gd. */
static const float FLOOR_COSINE = 0.5f;

/* A query that skips the bodies in an Array, and is told of new ones only now and then. */
typedef struct {
    Query query;
    const GdVariant *bodies;
    int64_t count, told_count;
} Skipping;

typedef struct {
    const GdVariant *script, *colliders, *convex, *no_bodies, *seats, *boxes, *spans[SPAN_COLUMNS];
    const GdVector3 *starts, *ends;
    const int64_t *spaces, *masks, *sources, *lights;
    const int32_t *listeners, *senses;
    const uint8_t *from_portal;
    int64_t size;
    Column probes;
    GdVector3 nudge, up;
    float skin, clearance, margin, reach, tie;
    /* The characters that any ray has met, in this step or an earlier one. */
    Skipping *crowd;
    Blockers *blockers;
    /* For a start that has bodies of its own, and for what one ray has passed. */
    Query own, later;
    GdVariant source_key;
} Sweep;

/* Where some rays start. */
typedef struct {
    /* The start has been shifted off any surface, and then nudged. */
    GdVector3 start, shift;
    /* An Array of the bodies round it that are no walls to it. */
    const GdVariant *passable;
    /* Its rays begin with this, which learns of each character that they meet. */
    Skipping *first;
} Point;

/* Where a ray ends. Only a lamp has a fixture, as in end.gd. */
typedef struct {
    GdVector3 place;
    GdVariant key;
    const GdVariant *fixture;
    float fixture_reach;
} Goal;

static float length_at(const GdVariant *array, int item) {
    return (float)value_of(values_item(array, item))->as.real;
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
static bool has_left(const Sweep *run, const Point *point, int64_t ray, const Hit *hit,
                     const GdVariant *collider, GdVector3 end, GdVector3 near) {
    Hit back;
    if (!query_cast(&point->first->query, end, near, &back)) return true;
    if (!gd.variant_hash_compare(&back.body, &hit->body)) return false;
    if (height_over(&back, end) < run->clearance) return false;
    GdVariant number = int_variant(ray);
    GdVariant rests =
        values_call(run->script, &names.may_rest_on, (const GdVariant *[]){&number, collider}, 2);
    return !gd.variant_booleanize(&rests);
}

static bool is_solid_tile(const Sweep *run, const GdVariant *collider, const Hit *hit) {
    GdVariant inside = {{0}};
    GdVector3 place = moved(hit->point, hit->normal, -run->margin);
    *value_of(&inside) = (Value){GD_TYPE_VECTOR3, {.vector = place}};
    GdVariant is_solid =
        values_call(run->script, &names.is_solid_at, (const GdVariant *[]){&inside, collider}, 2);
    return gd.variant_booleanize(&is_solid);
}

/* Adds the span of a hit on a wall if it COUNTS. It says that, IN_DOUBT or NOTHING. */
static Verdict count(const Sweep *run, const Point *point, int64_t ray, const Goal *goal,
                     const Hit *hit, const GdVariant *collider, double transmission) {
    GdVector3 end = goal->place;
    Verdict at_start = verdict_of(run, collider, run->source_key);
    Verdict at_end = verdict_of(run, collider, goal->key);
    Verdict verdict = at_start > at_end ? at_start : at_end;
    if (verdict >= IN_DOUBT) return verdict;

    float length = distance_between(point->start, end), height = height_over(hit, end);
    float distance = distance_between(point->start, hit->point);
    if (distance >= length) {
        return height >= run->clearance && is_convex(run, collider, hit) ? NOTHING : IN_DOUBT;
    }
    if (fabsf(height) <= run->skin + run->margin) return IN_DOUBT;
    if (verdict == COUNTS_IF_SOLID && !is_solid_tile(run, collider, hit)) return IN_DOUBT;
    bool must_be_convex = transmission > 0 || verdict == COUNTS_IF_FAR;
    if (must_be_convex && !is_convex(run, collider, hit)) return IN_DOUBT;
    if (at_start == COUNTS_IF_FAR && distance <= run->reach) return IN_DOUBT;
    if (at_end == COUNTS_IF_FAR) {
        GdVector3 near = moved(end, moved(point->start, end, -1), run->reach / length);
        if (!has_left(run, point, ray, hit, collider, end, near)) return IN_DOUBT;
    }
    add_span(run, ray, collider, transmission, distance, moved(hit->point, run->nudge, -1));
    return COUNTS;
}

/* A one-sided mesh shows only to a ray that meets its front, and 2D has none. */
static bool cast_either_way(const Query *query, GdVector3 from, GdVector3 to, Hit *hit) {
    return query_cast(query, from, to, hit) || (query->is_3d && query_cast(query, to, from, hit));
}

static bool has_arrived(const Goal *goal, const Hit *hit) {
    return goal->fixture && gd.variant_hash_compare(&hit->body, goal->fixture) &&
           distance_between(hit->point, goal->place) <= goal->fixture_reach;
}

static void note_blocker(const Sweep *run, const Hit *hit, const GdVariant *collider) {
    if (run->size < RAYS_FOR_BLOCKERS) return;
    GdVariant box = remembered(run, run->boxes, &hit->collider_id, &names.box_of, collider);
    if (gd.variant_booleanize(&box)) blockers_add(run->blockers, hit, godot_column_of(&box).data);
    gd.variant_destroy(&box);
}

/* Adds the span if one of the blockers surely stops the ray, whatever else is on it. */
static bool is_blocked_again(const Sweep *run, const Point *point, int64_t ray, const Goal *goal) {
    Hit hit;
    if (!blockers_cast(run->blockers, point->start, goal->place, 2 * run->skin, &hit)) return false;
    if (has_arrived(goal, &hit)) return false;
    GdVariant collider =
        remembered(run, run->colliders, &hit.collider_id, &names.collider_of, NULL);
    Verdict verdict = count(run, point, ray, goal, &hit, &collider, 0);
    gd.variant_destroy(&collider);
    return verdict == COUNTS;
}

/* Goes `beyond` the listener, for a surface that they may be on. False if it is in doubt. */
static bool follow(const Sweep *run, Point *point, int64_t ray, const Goal *goal, float beyond) {
    GdVector3 end = goal->place, way = moved(end, point->start, -1);
    float length = distance_between(point->start, end);
    if (length == 0 || is_blocked_again(run, point, ray, goal)) return true;
    GdVector3 from = moved(point->start, way, run->margin / length);
    GdVector3 to = moved(end, way, beyond / length);
    GdVariant passed = {{0}}, share;
    Verdict verdict = NOTHING;
    bool is_news = false;
    Hit hit;
    for (const Query *query = &point->first->query; cast_either_way(query, from, to, &hit);) {
        if (has_arrived(goal, &hit)) {
            float left = fminf(distance_between(from, hit.point), distance_between(from, to));
            if (left <= 2 * run->clearance) break;
            to = moved(from, way, (left - run->clearance) / length);
            continue;
        }
        GdVariant collider =
            remembered(run, run->colliders, &hit.collider_id, &names.collider_of, NULL);
        bool is_known = values_get(&collider, &names.transmission, GD_TYPE_FLOAT, &share);
        double transmission = value_of(&share)->as.real;
        if (!is_known) {
            verdict = IN_DOUBT;
        } else if (transmission < 1) {
            verdict = count(run, point, ray, goal, &hit, &collider, transmission);
            if (verdict == COUNTS && transmission == 0) note_blocker(run, &hit, &collider);
        } else {
            verdict = NOTHING;
            /* After a wall, the later query meets those whom the first knows already. */
            is_news = is_news || query == &point->first->query;
            if (is_news) values_append(point->first->bodies, &hit.body);
            point->first->count += is_news;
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
static bool find_wall(const Sweep *run, const Point *point, const Goal *goal, GdVector3 from,
                      GdVector3 to, Hit *hit) {
    GdVariant passed = {{0}}, share;
    bool is_wall = false;
    for (const Query *query = &point->first->query; query_cast(query, from, to, hit);) {
        GdVariant collider =
            remembered(run, run->colliders, &hit->collider_id, &names.collider_of, NULL);
        is_wall = values_get(&collider, &names.transmission, GD_TYPE_FLOAT, &share) &&
                  value_of(&share)->as.real < 1 &&
                  verdict_of(run, &collider, goal->key) != NOTHING;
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
static bool is_by_a_wall(const Sweep *run, const Point *point, const Goal *goal,
                         GdVector3 floor_normal) {
    const GdVector3 *probes = run->probes.data;
    Hit hit;
    for (int64_t at = 0; at < run->probes.size; at += 2) {
        GdVector3 flat = moved(probes[at], floor_normal, -dot(probes[at], floor_normal));
        GdVector3 from = moved(goal->place, flat, 1), to = moved(goal->place, flat, -1);
        if (find_wall(run, point, goal, from, to, &hit)) return true;
    }
    return false;
}

/* Follows a ray to where surfaces.gd puts a listener who stands on a floor. One who has sunk into
 * it is in doubt, since they may be nearer to its other side. */
static bool follow_to_floor(const Sweep *run, Point *point, int64_t ray, Goal goal) {
    GdVector3 end = goal.place;
    GdVector3 above = moved(end, run->up, 2 * run->skin), below = moved(end, run->up, -run->skin);
    Hit ground;
    if (!find_wall(run, point, &goal, above, below, &ground)) return false;
    float height = height_over(&ground, run->ends[ray]);
    if (dot(ground.normal, run->up) <= FLOOR_COSINE || height < -run->tie) return false;
    goal.place = moved(end, ground.normal, fmaxf(run->clearance - height, 0));
    return !is_by_a_wall(run, point, &goal, ground.normal) && follow(run, point, ray, &goal, 0);
}

/* seats.gd has taken the lamp off any surface. */
static bool follow_to_lamp(const Sweep *run, Point *point, int64_t ray) {
    GdVariant key = int_variant(run->lights[ray]), number = int_variant(ray);
    GdVariant seat = remembered(run, run->seats, &key, &names.seat_of, &number);
    bool is_answered = false;
    if (value_of(&seat)->type == GD_TYPE_ARRAY) {
        GdVector3 place = moved(value_of(values_item(&seat, 0))->as.vector, run->nudge, 1);
        Goal goal = {place, key, values_item(&seat, 1), length_at(&seat, 2)};
        is_answered = follow(run, point, ray, &goal, 0);
    }
    gd.variant_destroy(&seat);
    return is_answered;
}

/* Whether a ray stays on the plane that its start was moved off by `shift`. */
static bool runs_along(const Sweep *run, GdVector3 way, GdVector3 shift) {
    float length = sqrtf(dot(shift, shift));
    return length > 0 && fabsf(dot(way, shift)) <= run->skin * length;
}

/* False if it is in doubt. */
static bool answer(const Sweep *run, Point *point, int64_t ray) {
    if (run->lights[ray]) return follow_to_lamp(run, point, ray);
    /* From one point of a surface to another, a ray may slip under a wall, or enter the surface by
     * the side of a gap in it. No hit then shows that the listener is on it. */
    GdVector3 way = moved(run->ends[ray], run->starts[ray], -1), shift = point->shift;
    if (runs_along(run, way, (GdVector3){shift.x, 0, shift.z})) return false;
    Goal goal = {
        .place = moved(run->ends[ray], run->nudge, 1),
        .key = int_variant(run->listeners[ray] & INDEX_MASK),
    };
    if (!runs_along(run, way, (GdVector3){0, shift.y, 0})) {
        if (follow(run, point, ray, &goal, run->reach)) return true;
        ask(run, &names.start_again, ray);
    }
    return follow_to_floor(run, point, ray, goal);
}

static bool is_clear(const Sweep *run, GdVector3 place) {
    const GdVector3 *probes = run->probes.data;
    for (int64_t at = 0; at < run->probes.size; at += 2) {
        GdVector3 from = moved(place, probes[at], 1), to = moved(place, probes[at + 1], 1);
        if (query_cast(&run->crowd->query, from, to, NULL)) return false;
    }
    return true;
}

/* The rays from `first` up to `last`, which have one start. */
static void sweep_round(const Sweep *run, int64_t first, int64_t last) {
    GdVector3 place = run->starts[first], open_side = place;
    GdVariant found = is_clear(run, place) ? (GdVariant){{0}} : ask(run, &names.look_round, first);
    Point point = {.passable = run->no_bodies, .first = run->crowd};
    GdVariant met = {{0}};
    Skipping own = {run->own, &met, 0, 0};
    if (value_of(&found)->type == GD_TYPE_ARRAY) {
        open_side = value_of(values_item(&found, 0))->as.vector;
        point.passable = values_item(&found, 1);
    }
    if (values_item(point.passable, 0)) {
        met = values_call(point.passable, &names.duplicate, NULL, 0);
        query_skip(&own.query, &met);
        point.first = &own;
    }
    point.start = moved(open_side, run->nudge, 1);
    point.shift = moved(open_side, place, -1);
    /* The furthest come first, since they meet those whom the nearer would. */
    for (int64_t ray = last - 1; ray >= first; ray--) {
        if (!answer(run, &point, ray)) ask(run, &names.survey, ray);
        Skipping *skipping = point.first;
        if ((skipping->count - skipping->told_count) * BODIES_A_HIT > skipping->count) {
            query_skip(&skipping->query, skipping->bodies);
            skipping->told_count = skipping->count;
        }
    }
    gd.variant_destroy(&met);
    gd.variant_destroy(&found);
}

static bool share_space(const Sweep *run, int64_t ray, int64_t other) {
    return run->spaces[ray] == run->spaces[other] && run->masks[ray] == run->masks[other] &&
           run->senses[ray] == run->senses[other];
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

void sweep(const GdVariant *const *arguments, GdVariant *result) {
    const GdVariant *space = arguments[2], *tools = arguments[3], *rays = arguments[5];
    bool is_3d = value_of(arguments[1])->as.truth;
    Query past_crowd = {is_3d, space, values_item(tools, PAST_CROWD)};
    Skipping crowd = {past_crowd, values_item(tools, CROWD), 0, 0};
    GdVariant known = values_call(crowd.bodies, &names.size, NULL, 0);
    crowd.count = crowd.told_count = godot_int_of(&known);
    Sweep run = {
        .script = arguments[0],
        .colliders = values_item(tools, COLLIDERS),
        .convex = values_item(tools, CONVEX),
        .no_bodies = values_item(tools, NO_BODIES),
        .seats = values_item(tools, SEATS),
        .boxes = values_item(tools, BOXES),
        .size = godot_column_of(values_item(rays, START)).size,
        .starts = items_at(rays, START),
        .ends = items_at(rays, END),
        .spaces = items_at(rays, SPACE),
        .masks = items_at(rays, MASK),
        .sources = items_at(rays, SOURCE),
        .listeners = items_at(rays, LISTENER),
        .senses = items_at(rays, SENSE),
        .lights = items_at(rays, LIGHT),
        .from_portal = items_at(rays, FROM_PORTAL),
        .probes = godot_column_of(values_item(tools, PROBES)),
        .nudge = value_of(values_item(tools, NUDGE))->as.vector,
        .up = value_of(values_item(tools, UP))->as.vector,
        .skin = length_at(tools, SKIN),
        .clearance = length_at(tools, CLEARANCE),
        .margin = length_at(tools, MARGIN),
        .reach = length_at(tools, REACH),
        .tie = length_at(tools, TIE),
        .crowd = &crowd,
        .blockers = &(Blockers){.added = 0},
        .own = {is_3d, space, values_item(tools, OWN)},
        .later = {is_3d, space, values_item(tools, LATER)},
    };
    for (int column = 0; column < SPAN_COLUMNS; column++) {
        run.spans[column] = values_item(arguments[4], column);
    }
    int64_t opening = godot_int_of(arguments[6]), latest = -1;
    int64_t size = run.size, first_of_others = size;
    for (int64_t first = opening, last; first < size; first = last) {
        last = first + 1;
        if (!share_space(&run, first, opening)) {
            if (first_of_others == size) first_of_others = first;
            continue;
        }
        while (last < size && share_start(&run, last, first)) last++;
        if (latest < 0 || !share_source(&run, first, latest)) {
            run.source_key = ask(&run, &names.key_of_source, first);
        }
        if (object_in(space)) sweep_round(&run, first, last);
        latest = first;
    }
    if (crowd.count > crowd.told_count) query_skip(&crowd.query, crowd.bodies);
    godot_set_int(result, first_of_others);
}
