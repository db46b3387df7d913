/* Ray queries in a physics space, 3D or 2D, with a Vector3 for every point. */
#ifndef PINGS_QUERY_H
#define PINGS_QUERY_H

#include "values.h"

/* A direct space state, and ray parameters of the same dimension. */
typedef struct {
    bool is_3d;
    const GdVariant *space, *parameters;
} Query;

typedef struct {
    GdVariant collider_id, body;
    GdVector3 point, normal;
} Hit;

void query_open(void);
void query_close(void);

/* `bodies` is an Array of RIDs, which takes the place of those that were skipped before. */
void query_skip(const Query *query, const GdVariant *bodies);
/* Whether the ray meets anything. `hit` may be NULL, and holds nothing to destroy. */
bool query_cast(const Query *query, GdVector3 from, GdVector3 to, Hit *hit);

#endif
