"""Whether a word is negated or is said of someone else, which changes what it is evidence of."""

import numpy as np

from ..arrays import Array, KeyTable
from .words import BOUNDARY, keys_of

PLAIN = 0
CONTEXTS = NEGATED, OF_YOU, OF_ANOTHER = 1, 2, 3

_REACH = 4  # Words after the marker.
_NO_MARKER = -1
_MARKERS = {
    **dict.fromkeys("not never no nor without hardly".split(), NEGATED),
    **dict.fromkeys("he she they people everyone who __NAME__".split(), OF_ANOTHER),
    **dict.fromkeys([BOUNDARY, *".,;:!?-", "but", "and", "i", "we"], PLAIN),
    "you": OF_YOU,
}
_OPENS = KeyTable(keys_of(list(_MARKERS)), _MARKERS.values(), _NO_MARKER)


def contexts_of(keys: Array) -> Array:
    """For each word, the context that the nearest marker before it opens. `keys` starts with a boundary."""
    opens, position = _OPENS[keys], np.arange(len(keys))
    marker_before = np.maximum.accumulate(np.where(opens != _NO_MARKER, position, 0))[:-1]
    is_in_reach = position[1:] - marker_before <= _REACH
    ends_context = opens[1:] == PLAIN
    contexts = np.full(len(keys), PLAIN)
    contexts[1:] = np.where(is_in_reach & ~ends_context, opens.take(marker_before), PLAIN)
    return contexts
