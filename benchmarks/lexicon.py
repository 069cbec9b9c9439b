"""The Suicide Risk Lexicon (Low et al. 2024) as a peer: a text has a label if it holds one of the label's terms."""

import re
from functools import cache

from common import table

CONSTRUCTS = {
    "burdensomeness": ["Burdensomeness"],
    "defeat": ["Defeat & feeling like a failure"],
    "entrapment": ["Entrapment & desire to escape"],
    "psychache": ["Emotional pain & psychache"],
    "thwarted_belongingness": ["Loneliness & isolation"],
    "wish_to_die": ["Passive suicidal ideation", "Active suicidal ideation & suicidal planning"],
}
EMOTIONS = {
    "anger": ["Aggression & irritability"],
    "fear": ["Anxiety", "Panic"],
    "guilt": ["Guilt", "Shame, self-disgust, & worthlessness", "Burdensomeness"],
    "hopelessness": ["Hopelessness", *CONSTRUCTS["wish_to_die"]],
    "sorrow": ["Depressed mood", "Grief & bereavement", "Loneliness & isolation"],
}


def _plain(text: str) -> str:
    return re.sub("['’]", "", text.lower())


@cache
def _pattern(label: str) -> re.Pattern:
    terms = table("suicide_risk_lexicon/terms.csv")
    own = terms["term"][terms["construct"].isin((CONSTRUCTS | EMOTIONS)[label])]
    return re.compile(rf"\b(?:{'|'.join(re.escape(_plain(term)) for term in own)})\b")


def count_terms(label: str, text: str) -> int:
    return len(_pattern(label).findall(_plain(text)))
