#include "blockers.h"

#include "vectors.h"

void blockers_add(Blockers *blockers, const Hit *hit, const GdVector3 *box) {
    blockers->boxes[blockers->added++ % MOST_BLOCKERS] =
        (Blocker){hit->collider_id, hit->body, box[0], {box[1], box[2], box[3]}};
}

static bool is_deep_in(const Blocker *box, GdVector3 offset, float depth) {
    for (int at = 0; at < 3; at++) {
        GdVector3 axis = box->axes[at];
        if (fabsf(dot(offset, axis)) + depth * sqrtf(dot(axis, axis)) > 1) return false;
    }
    return true;
}

/* The share of the way at which it enters, or 1 if it doesn't, or only grazes. */
static float entry_of(const Blocker *box, GdVector3 from, GdVector3 way, float depth,
                      GdVector3 *outwards) {
    GdVector3 offset = moved(from, box->centre, -1);
    float enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        float start = dot(offset, box->axes[axis]), speed = dot(way, box->axes[axis]);
        float side = speed > 0 ? -1.0f : 1.0f;
        if (start * side < -1 || (start + speed) * side > 1) return 1;
        if (speed == 0) continue;
        float near = (side - start) / speed, far = (-side - start) / speed;
        if (near > enters) {
            enters = near;
            *outwards = moved((GdVector3){0, 0, 0}, box->axes[axis], side);
        }
        if (far < leaves) leaves = far;
    }
    if (!(enters > 0 && enters < leaves)) return 1;
    return is_deep_in(box, moved(offset, way, (enters + leaves) / 2), depth) ? enters : 1;
}

bool blockers_cast(const Blockers *blockers, GdVector3 from, GdVector3 to, float depth, Hit *hit) {
    GdVector3 way = moved(to, from, -1), zero = {0, 0, 0}, outwards = zero;
    float nearest = 1;
    for (int64_t at = 0; at < blockers->added && at < MOST_BLOCKERS; at++) {
        const Blocker *box = &blockers->boxes[at];
        float share = entry_of(box, from, way, depth, &outwards);
        if (share < nearest) {
            nearest = share;
            GdVector3 normal = moved(zero, outwards, 1 / distance_between(zero, outwards));
            *hit = (Hit){box->collider_id, box->body, moved(from, way, share), normal};
        }
    }
    return nearest < 1;
}
