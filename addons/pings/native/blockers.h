/* The solid boxes that have lately stopped a ray. Most rays near it are stopped by the same ones,
 * and finding that out here takes a tenth of a physics query. */
#ifndef PINGS_BLOCKERS_H
#define PINGS_BLOCKERS_H

#include "query.h"

enum { MOST_BLOCKERS = 16 };

typedef struct {
    GdVariant collider_id, body;
    /* A point is inside if its offset from the centre, times each axis, is between -1 and 1. */
    GdVector3 centre, axes[3];
} Blocker;

/* All zeros is none. They hold only until the physics world next changes. */
typedef struct {
    Blocker boxes[MOST_BLOCKERS];
    int64_t added;
} Blockers;

/* `box` is the centre and the three axes of what was hit. It takes the place of the oldest. */
void blockers_add(Blockers *blockers, const Hit *hit, const GdVector3 *box);
/* Whether a ray enters one from outside, and goes at least `depth` below all its faces. The hit is
 * the nearest such, as a query would give it. */
bool blockers_cast(const Blockers *blockers, GdVector3 from, GdVector3 to, float depth, Hit *hit);

#endif
