/* Where a 3D node is. Its twin is host/tables/places.gd, which knows 2D nodes too. */
#ifndef PINGS_PLACES_H
#define PINGS_PLACES_H

#include "values.h"

void places_open(void);

/* NULL unless that is a Node3D in the tree. The other functions take what this gives. */
void *places_node_in(const GdVariant *object);
/* False if it isn't finite. */
bool places_position_of(void *node, GdVector3 *position);
int64_t places_space_of(void *node);

#endif
