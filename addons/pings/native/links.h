/* The forwards that a table's rows came by. Its twin is host/stepping/forward_links.gd. */
#ifndef PINGS_LINKS_H
#define PINGS_LINKS_H

#include "values.h"

/* That script's members. */
typedef struct {
    GdVariant listeners, forwarder, before, state;
} Links;

void links_open(void);
void links_close(void);

/* Reads nothing for a table with no links. Whether it succeeds or not, release them. */
bool links_read(Links *links, const GdVariant *script_object, bool has_any);
void links_release(Links *links);

/* False unless the way is passable; then it is for GDScript to say why not. */
bool links_cross(const Links *links, int32_t link, int64_t *forwarder_id);

#endif
