"""Where pickles look for `Locality`, which is beside `Listener` since each names the other."""

from .listener import Locality as Locality
