/* Copies of presets. Their twin is `copy` in host/timing/presets.gd, which pools nothing. */
#ifndef PINGS_POOL_H
#define PINGS_POOL_H

#include "variables.h"

void pool_open(void);
void pool_close(void);

/* `pool` is the host/timing/pool.gd of the preset's type. Null if that can't make the copy. The
 * caller destroys it. For the main thread. */
GdVariant pool_copy(const GdVariant *pool, const GdVariant *preset);

#endif
