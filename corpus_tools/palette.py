"""Each label's colour. A label's name always stands beside its colour, so no reader depends on the hue."""

import zlib

# Paul Tol's colour-blind-safe schemes. The five most frequent labels have the most distinct ones.
_COLOURS = {
    "instructions": "#0077BB",
    "hopelessness": "#AA4499",
    "love": "#EE6677",
    "guilt": "#CCBB44",
    "information": "#66CCEE",
    "thankfulness": "#228833",
    "blame": "#EE7733",
    "anger": "#CC3311",
    "sorrow": "#6699CC",
    "hopefulness": "#44AA99",
    "happiness_peacefulness": "#AAAA00",
    "fear": "#997700",
    "pride": "#EE99AA",
    "abuse": "#994455",
    "forgiveness": "#BBBBBB",
}


def colour_of(label: str) -> str:
    return _COLOURS.get(label) or list(_COLOURS.values())[zlib.crc32(label.encode()) % len(_COLOURS)]
