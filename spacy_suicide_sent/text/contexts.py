"""Whether a word is negated or is said of someone else, which changes what it is evidence of."""

import numpy as np

from ..arrays import Array, KeyIndex
from .words import BOUNDARY, keys_of

CONTEXTS = NEGATED, OF_YOU, OF_ANOTHER = 1, 2, 3

_REACH = 4
_CLOSES = 4
_MARKERS = {
    **dict.fromkeys("not never no nor without hardly".split(), NEGATED),
    **dict.fromkeys("he she they people everyone who __NAME__".split(), OF_ANOTHER),
    **dict.fromkeys([BOUNDARY, *".,;:!?-", "but", "and", "i", "we"], _CLOSES),
    "you": OF_YOU,
}
_KEYS = keys_of(list(_MARKERS))
_INDEX = KeyIndex(np.sort(_KEYS))
_OPENS = np.append(np.array(list(_MARKERS.values()))[_KEYS.argsort()], 0)


def contexts_of(keys: Array) -> Array:
    """For each word, the context that the nearest marker before it opens, or 0."""
    opens, position = _OPENS.take(_INDEX.find(keys)), np.arange(len(keys))
    marker = np.maximum.accumulate(position * (opens > 0))[:-1]
    contexts = np.zeros(len(keys), np.int64)
    contexts[1:] = opens.take(marker) % _CLOSES * (position[1:] - marker <= _REACH)
    return contexts * (opens != _CLOSES)
