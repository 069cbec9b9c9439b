"""How the shipped models did on real text, as counts. projects/shipped_models/scripts/measure.py makes the files."""

from bisect import bisect_left
from pathlib import Path

from pydantic import BaseModel

FOLDER = Path(__file__).parent / "measured"
THRESHOLDS = [hundredths / 100 for hundredths in range(1, 101)]


class LabelCounts(BaseModel):
    """`examples` have the label in gold. `right` and `wrong` count those that were given it, at each threshold."""

    examples: int
    right: list[int]
    wrong: list[int]


class Measurement(BaseModel):
    """`checksum` is the model's, and `texts` says in words what it was measured on."""

    checksum: str
    texts: str
    sentences: int
    labels: dict[str, LabelCounts]


def measurement_of(shipped_model: str) -> Measurement:
    return Measurement.model_validate_json((FOLDER / f"{shipped_model}.json").read_bytes())


def step_of(threshold: float) -> int:
    """The position of the threshold among those measured, or of the next one up."""
    return bisect_left(THRESHOLDS, threshold)
