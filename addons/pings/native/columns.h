/* The columns of the next Emit. Its twin is host/timing/emit_columns.gd, which `emits` is. */
#ifndef PINGS_COLUMNS_H
#define PINGS_COLUMNS_H

#include "variables.h"

void columns_open(void);
void columns_close(void);

bool columns_have_room(const GdVariant *emits);
/* There must be room. */
void columns_add(const GdVariant *emits, const GdVariant *ping, int64_t type_id,
                 int64_t field_bits);
/* False, with nothing done, unless the source is a 3D node in the tree and has an anchor. */
bool columns_put_source(const GdVariant *emits, const GdVariant *source);

#endif
