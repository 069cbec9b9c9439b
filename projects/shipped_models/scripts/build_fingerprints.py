"""Takes fingerprints of all the real text that the models learned from, so that `evaluate` can set it apart.

Each model has met all of it, if only through its teacher. The held-out records count, because they chose the settings.
"""

from common import Step

from corpus_tools.corpus.docs import sentences_of
from corpus_tools.corpus.records import Record
from corpus_tools.evaluation.fingerprints import Fingerprints
from corpus_tools.evaluation.seen import FINGERPRINTS

INVENTED = ("written", "contrasts", "pairs", "damaged")
# Each of their texts is a sentence or two.
SHORT = ("goemotions", "goemotions-relabelled", "empathetic", "empathetic-relabelled", "email", "offmychest")


def sentences(record: Record) -> list[str]:
    """Of all the text, since our labels may be for only some of it."""
    unsplit = Record({"text": record.text}, record.place)
    is_whole = sum(one.end - one.start for one in record.sentences) > 0.9 * len(record.text)
    return [record.text[one["start"] : one["end"]] for one in sentences_of(record if is_whole else unsplit)]


if __name__ == "__main__":
    step = Step.from_arguments()
    documents = (
        [record.text] if name in SHORT else sentences(record)
        for sources in (step.sources.labelled, step.sources.held_out, step.sources.unlabelled)
        for name, records in sources.items()
        if name not in INVENTED
        for record in step.part(records)
    )
    Fingerprints.of(documents).write(step.work / "models" / FINGERPRINTS)
