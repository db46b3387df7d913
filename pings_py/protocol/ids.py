"""Ids: a serial number above an index.

Hosts make them, so that nothing waits for the core. The index is a row's, and is reused.
The serial never is, so a stale id matches nothing and sorting by id is sorting by age.
"""

INDEX_BITS = 24
INDEX_MASK = (1 << INDEX_BITS) - 1
SERIAL_BITS = 63 - INDEX_BITS
NO_ID = 0
