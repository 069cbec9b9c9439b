"""Carries votes on a Doc, as plain data, from one of the separate voting components to the next."""

from typing import Any

import numpy as np

from ..labelling.votes import ClassifierVotes, LookupVotes, RuleVote, RuleVotes, Support, Votes
from ..results.reasons import Reason


def to_plain(votes: Votes) -> dict[str, Any]:
    """The stages that have voted, by name."""
    return {
        name: {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in vars(stage).items()}
        for name, stage in vars(votes).items()
        if stage
    }


def from_plain(recorded: dict[str, Any]) -> Votes:
    votes = Votes()
    if stage := recorded.get("rules"):
        votes.rules = RuleVotes(stage["labels"], [RuleVote(*hit) for hit in stage["hits"]])
    if stage := recorded.get("classifiers"):
        typed = {
            "scores": np.reshape(stage["scores"], (len(stage["scores"]), len(stage["labels"]))),
            "thresholds": np.array(stage["thresholds"]),
            "support": [Support(sentence, Reason.from_row(row)) for sentence, row in stage["support"]],
        }
        votes.classifiers = ClassifierVotes(**stage | typed)
    if stage := recorded.get("lookup"):
        arrays = (np.array(stage[name], np.int64) for name in ("sentences", "counts", "totals"))
        votes.lookup = LookupVotes(stage["labels"], *arrays)
    return votes
