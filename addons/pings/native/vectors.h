/* Arithmetic on points. */
#ifndef PINGS_VECTORS_H
#define PINGS_VECTORS_H

#include <math.h>

#include "godot.h"

static inline GdVector3 moved(GdVector3 from, GdVector3 way, float share) {
    return (GdVector3){from.x + way.x * share, from.y + way.y * share, from.z + way.z * share};
}

static inline float dot(GdVector3 a, GdVector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float distance_between(GdVector3 from, GdVector3 to) {
    GdVector3 way = moved(to, from, -1);
    return sqrtf(dot(way, way));
}

#endif
