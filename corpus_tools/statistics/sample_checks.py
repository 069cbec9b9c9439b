"""Signs that labelled documents are no fair sample of a corpus, so that a correction from them would be wrong."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.errors import InputError

from ..corpus.records import Record
from .design import corpus_sizes, is_stratified
from .documents import CountedCorpus

_FAR_FROM_RANDOM = 4.5  # Standard errors.
_NEXT_TO_IMPOSSIBLE = 1e-5
_MOST_CHANGE_IN_SIZE = 0.05
_SEVERAL = 3


def refuse_half_done(gold: Sequence[Record]) -> None:
    """For a sheet in which the sentences with no label were never marked, or nothing was."""
    answers = [labels for record in gold for labels in record.gold]
    if all(answer != [] for answer in answers) and sum(None in record.gold for record in gold) >= _SEVERAL:
        raise InputError(f'{gold[0].place}: only sentences that have a label are labelled; put "none" for the others')
    if not any(answers) and any(record.blank_label_cells for record in gold):
        raise InputError(f'{gold[0].place}: the labels are all blank; if no sentence has one, put "none" in each')


def check_drawn_from(corpus: CountedCorpus, gold: Sequence[Record], rows: Array) -> None:
    """`rows` are those of the gold's documents in the corpus."""
    documents = int(np.count_nonzero(corpus.sentences))
    for size in corpus_sizes(gold):
        if abs(size - documents) > _MOST_CHANGE_IN_SIZE * size:
            raise InputError(
                f"{gold[0].place}: this sample was drawn from {size:,} documents, and the corpus has {documents:,}; "
                "give the corpus that it came from, and --drop-repeats to both commands or to neither"
            )
    if is_stratified(gold):
        return
    files = [place.rpartition(":")[0] for place in corpus.places]
    sampled = {files[row] for row in rows}
    for file, count in Counter(files).items():
        if file not in sampled and (1 - count / len(corpus)) ** len(rows) < _NEXT_TO_IMPOSSIBLE:
            raise InputError(f"{file}: none of its documents is in the sample; draw one from all the files together")
    if _looks_chosen(corpus, rows):
        corpus.remarks.warnings.append(
            "the labelled documents hold far more rare predictions than a random sample would, so the correction "
            "may be wrong; if they were drawn by label, restore their draw column"
        )


def _looks_chosen(corpus: CountedCorpus, rows: Array) -> bool:
    """Whether the sample is far richer in rare predictions than a random one could be."""
    rarity = np.zeros(len(corpus))
    for counts in corpus.with_label.values():
        if counts.any():
            rarity = np.maximum(rarity, (counts > 0) * -np.log(np.mean(counts > 0)))
    usual = rarity[corpus.sentences > 0]
    return rarity[rows].mean() - usual.mean() > _FAR_FROM_RANDOM * usual.std() / np.sqrt(len(rows)) + 1e-9
