"""Brings a model that was saved in format 1 to format 2."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..file_format import as_part, part_of
from ..rules.files import RuleFile, read_rule_files, shipped_rules_folder
from ..rules.rule_set import RuleSet, checksum_of
from ..schemes import shipped_scheme


def _rule_scores(saved: dict[str, Any]) -> dict[str, float]:
    """Format 1 left a rule's classes out of its fingerprint."""
    rule_sets = [list(map(RuleFile.from_json, saved[key] or ())) for key in ("rules", "trained_rules")]
    if saved["system"].startswith("paper"):  # These also silence the shipped rules that they do not hold.
        rule_sets.append(read_rule_files(shipped_rules_folder()))
    scores = {}
    for rules in map(RuleSet, rule_sets):
        for rule, fingerprint in zip(rules.rules, rules.fingerprints, strict=True):
            earlier = f"{rule.id}:{checksum_of([rule.label, rule.patterns, rule.not_after, rule.unless])}"
            if earlier in saved["rule_scores"]:
                scores[fingerprint] = saved["rule_scores"][earlier]
    return scores


def migrated(saved: dict[str, Any], arrays: dict[str, Array]) -> tuple[dict[str, Any], dict[str, Array]]:
    """The voters shared one table of n-grams and one list of labels, and every model was of the emotions."""
    labels, ngrams = list(saved["unions"]), arrays["ngrams"]
    voters, new_arrays = {}, as_part(part_of(arrays, "lookup"), "lookup")
    for name in ("linear", "naive_bayes", "ripper", "encoder"):
        if saved[name] is None:
            continue
        own = part_of(arrays, name)
        voters[name] = {**saved[name], "labels": [labels[i] for i in own.pop("columns", range(len(labels)))]}
        if name == "encoder":
            voters[name] |= {"revision": None, "function_word_strength": 1.0}
            renamed = {"head_weights": "head.weight", "head_bias": "head.bias", "embedding_sample": "signature"}
            moved = {new: own.pop(old) for new, old in renamed.items()}
            own = moved | as_part(own, "adapters") | {"weight_norms": np.zeros(0, np.float32)}
        else:
            own["ngrams"] = ngrams[own.pop("rows")] if "rows" in own else ngrams
        new_arrays |= as_part(own, f"voters/{name}")
    added = {"scheme": shipped_scheme().to_json(), "english_only": True, "voters": voters}
    return saved | added | {"rule_scores": _rule_scores(saved)}, new_arrays
