/* The live pings. Its twins are host/timing/live_table.gd and `end` in live_pings.gd. Each
 * function takes the variables of the latter. */
#ifndef PINGS_LIVE_H
#define PINGS_LIVE_H

#include "variables.h"

/* Whether the table has a free index, and fewer pings than `limit`. */
bool live_has_room(const Variables *live, int64_t limit);
/* Gives the ping its id. There must be room. */
void live_add(const Variables *live, const GdVariant *ping);
/* NULL unless a live ping has that id. Good until the table changes. */
GdVariant *live_find(const Variables *live, int64_t id);
/* False, with nothing done, if the ping isn't live or may have a signal to emit. */
bool live_end(const Variables *live, int64_t id);

#endif
