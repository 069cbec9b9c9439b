"""A corpus reader for spaCy configs. spaCy imports this module early, so the rest is imported on first use."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

if TYPE_CHECKING:
    from spacy_suicide_sent.schemes import Scheme


@registry.readers("suicide_sent.Corpus.v1")
def make_reader(
    path: Path | None,
    format: str | None = None,
    text_column: str | None = None,
    labels_column: str | None = None,
    group_by: str | None = None,
    tag_column: str | None = None,
    encoding: str | None = None,
    scheme: str = "emotions",
) -> Callable[[Language], Iterator[Example]]:
    """Reads any format that the command line reads, and keeps given sentences.

    `scheme` is a shipped one's name or a codebook's path.
    """

    def read(nlp: Language) -> Iterator[Example]:
        from spacy_suicide_sent.components.word_scores import TAG
        from spacy_suicide_sent.errors import InputError
        from spacy_suicide_sent.schemes import shipped_scheme
        from spacy_suicide_sent.words.fitting import confidence

        from ..formats.base import ReadOptions
        from ..training.codebooks import read_codebook
        from .docs import to_doc, to_gold_doc
        from .files import read_corpus

        if path is None:
            raise InputError("the corpus has no path; set --paths.train and --paths.dev")
        labels = read_codebook(Path(scheme)) if Path(scheme).suffix else shipped_scheme(scheme)
        options = ReadOptions(format, text_column, labels_column=labels_column, encoding=encoding, scheme=labels)
        for record in read_corpus(path, options=options):
            if record.text.strip():
                reference = to_gold_doc(record, nlp, group_by, labels.name)
                if tag_column:
                    confidence(record.value(tag_column), record.place)
                    reference.cats[TAG] = float(record.value(tag_column))
                yield Example(to_doc(record, nlp), reference)

    return read


@registry.readers("suicide_sent.Codebook.v1")
def read_any_codebook(path: Path) -> "Scheme":
    from ..training.codebooks import read_codebook

    return read_codebook(path)
