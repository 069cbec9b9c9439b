"""The 15 labels of the 2011 i2b2 challenge, track 2."""

CODES = {
    "ab": "abuse",
    "an": "anger",
    "bl": "blame",
    "fe": "fear",
    "gu": "guilt",
    "ho": "hopelessness",
    "so": "sorrow",
    "fo": "forgiveness",
    "ha": "happiness_peacefulness",
    "hf": "hopefulness",
    "lo": "love",
    "pr": "pride",
    "th": "thankfulness",
    "in": "instructions",
    "if": "information",
}
LABELS = tuple(sorted(CODES.values()))


def clean_label(label: str) -> str:
    """The lower-case form of a label, with the spellings of happiness_peacefulness made one."""
    label = label.strip().lower()
    joined = "_".join(label.replace("/", " ").replace("-", " ").split())
    return joined if joined in LABELS else label
