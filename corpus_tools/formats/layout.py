"""Works out which of a table's columns hold what, from their names and the first rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from ..corpus.records import OUR_MODELS
from . import reddit
from .base import Fields, ReadOptions
from .columns import (
    ID_COLUMNS,
    SCORE,
    SENTENCE_COLUMNS,
    TEXT_COLUMNS,
    cell_number,
    cell_text,
    column_key,
    find_columns,
    is_weak_name,
    reads_as_writing,
    text_columns,
)
from .labels import UNLABELLED, holds_a_label_of

SAMPLE_ROWS = 200
YES, NO = ("1", "x", "yes", "y", "true"), ("", "0", "no", "n", "false", "none")
_MARKS_IN_WORDS = ({"true", "false"}, {"yes", "no"}, {"y", "n"})
_NUMBERS: dict[float | None, str] = {0: "0", 1: "1"}
# Columns of 0 and 1 that describe the writer or the post.
_NOT_A_LABEL = re.compile(
    r"(is|has|n|num|score)_.*|.*_(id|number|count|index)|id|index|unnamed.*|label|class|target|group|control|sex|gender|"
    r"(fe)?male|wave|split|fold|over_18|edited|stickied|score|start|end|not_english|training_weight"
)
_READS_AS_PROSE = re.compile(r"""[.!?…]["'”’)]?\s*$|(\S+\s+){5}\S""")
_TERM = re.compile(r"([\w/-]+( [\w/-]+)?)?")
_NAMED_LABEL = re.compile(r"[^\W\d]{2}")
_SENTENCE_BREAK = re.compile(r"[.!?]\s+\w|\n")


def mark(cell: object) -> str:
    """A cell of a column for one label, to compare with YES and NO."""
    written = cell_text(cell).strip().lower()
    return written if len(written) < 2 and written.isascii() else _NUMBERS.get(cell_number(written), written)


def _mostly(answers: Iterable[object]) -> bool:
    counted = list(map(bool, answers))
    return 2 * sum(counted) >= len(counted) > 0


def _is_cut_short(tweet: Fields) -> bool:
    return mark(tweet.get("truncated")) in YES and bool(cell_text(tweet.get("full_text")))


@dataclass(frozen=True)
class Layout:
    """`flags` are columns of 0 and 1, one for each label. With `may_hold_posts`, labels may be those of whole posts."""

    text: str
    id: str | None
    labels: str | None
    flags: list[str]
    predicted: bool
    by_sentence: bool
    may_hold_posts: bool
    has_named_labels: bool
    post_columns: reddit.PostColumns


@dataclass
class LayoutFinder:
    """`setting` is how the user can name the text's column."""

    names: Sequence[str]
    sample: Sequence[Fields]
    options: ReadOptions
    where: str
    setting: str = "--text-column"

    def layout(self) -> Layout:
        has_sentences = column_key(self._text) in SENTENCE_COLUMNS
        holds_totals = self._is_predicted and "sentence_count" in self.names and not has_sentences
        labels = None if holds_totals else self._labels()
        flags = [] if labels or self._is_predicted else self._flags(has_sentences)
        said_to_be_sentences = has_sentences or self.options.labels_column or "sentence_number" in self.names
        is_chosen = has_sentences or self.options.text_column
        return Layout(
            text=self._text,
            id=self._id,
            labels=labels,
            flags=flags,
            predicted=self._is_predicted,
            by_sentence=bool(labels or flags or has_sentences),
            may_hold_posts=not (said_to_be_sentences or self._is_predicted or self._long_documents),
            has_named_labels=any(map(_NAMED_LABEL.search, self._column(labels) if labels else ())),
            post_columns=reddit.PostColumns() if is_chosen else reddit.PostColumns.of(self.names, self._text),
        )

    def _column(self, name: str) -> list[str]:
        return [cell_text(row.get(name)) for row in self.sample]

    def _named(self, option: str | None, usual: Iterable[str] = ()) -> str | None:
        found = find_columns(self.names, [option] if option else usual)
        if option and not found:
            raise InputError(f'{self.where}: no column named "{option}"')
        return found[0] if found else None

    def _ask_for_text(self, choices: Sequence[str]) -> InputError:
        return InputError(
            f"{self.where}: say which of the columns {', '.join(choices)} holds the text, with {self.setting}"
        )

    def _is_prose(self, name: str) -> bool:
        return _mostly(_READS_AS_PROSE.search(cell[-200:]) for cell in self._column(name) if cell.strip())

    def _rival_of_sentence(self, sentence: str) -> list[str]:
        """The text's column, where `sentence` is a prison term or a sentence's number."""
        rivals = find_columns(self.names, ["text"])[:1] or find_columns(self.names, TEXT_COLUMNS)
        if not rivals or "sentence_number" in self.names or self._is_prose(sentence):
            return []
        is_named_text = column_key(rivals[0]) == "text"
        if is_named_text and not self.sample:
            raise self._ask_for_text([sentence, *rivals])
        pairs = zip(self._column(sentence), self._column(rivals[0]), strict=True)
        if _mostly(re.search(r"[^\W\d]", part) and part in whole for part, whole in pairs):
            return []
        has_labels = find_columns(self.names, ["labels", "emotions"])  # Beside them, a "note" is an annotator's.
        return rivals if is_named_text or (not has_labels and any(map(self._is_prose, rivals))) else []

    @cached_property
    def _text(self) -> str:
        found = text_columns(self.names, self.options.text_column)
        if found and not self.options.text_column and column_key(found[0]) in SENTENCE_COLUMNS:
            found = self._rival_of_sentence(found[0]) or found
        if len(found) != 1 and not reddit.bodies_among(found):
            raise self._ask_for_text(found or self.names)
        if not self.options.text_column:
            self._refuse_doubtful_text(found[0])
        return found[0]

    def _refuse_doubtful_text(self, text: str) -> None:
        if column_key(text) == "text" and any(map(_is_cut_short, self.sample)):
            raise self._ask_for_text([text, "full_text"])
        if not is_weak_name(text):
            return
        others = (self._column(name) for name in self.names if name != text and column_key(name) != "title")
        is_terse = all(_TERM.fullmatch(cell.strip()) for cell in self._column(text))
        if is_terse and any(_mostly(map(reads_as_writing, cells)) for cells in others):
            raise InputError(
                f"{self.where}: the column {text} holds only a word or two, and another holds prose; "
                f"name the text's column with {self.setting}"
            )

    @cached_property
    def _id(self) -> str | None:
        return self._named(self.options.id_column, ID_COLUMNS)

    @cached_property
    def _long_documents(self) -> list[list[Fields]]:
        """The runs of several rows with one id."""
        runs = groupby(self.sample, lambda row: cell_text(row.get(self._id or "")).strip())
        return [rows for name, run in runs if name and len(rows := list(run)) > 1]

    @cached_property
    def _is_predicted(self) -> bool:
        if "model" not in self.names:
            return False
        labels = self.options.scheme.names
        has_scores = any(name.startswith(SCORE) and name.removeprefix(SCORE) in labels for name in self.names)
        has_results = has_scores or "sentence_count" in self.names or {"evidence", "start", "end"} <= set(self.names)
        has_labels = "labels" in self.names
        is_ours = has_labels and "spacing" in self.names and any(name.startswith(SCORE) for name in self.names)
        return has_results or is_ours or (has_labels and not set(self._column("model")).isdisjoint(OUR_MODELS))

    def _listed_flags(self) -> list[str]:
        """`--labels-column` may list several columns of 0 and 1."""
        option = self.options.labels_column
        if not option or find_columns(self.names, [option]) or "," not in option:
            return []
        return [name for part in option.split(",") if (name := self._named(part.strip()))]

    def _labels(self) -> str | None:
        if self._listed_flags():
            return None
        # "label" is as often a risk class, so it counts only when it holds one of the scheme's labels.
        likely = [
            name
            for name in find_columns(self.names, ["label", "emotion"])
            if any(holds_a_label_of(self.options.scheme, row.get(name)) for row in self.sample)
        ]
        return self._named(self.options.labels_column, ["labels", "emotions", *likely])

    def _marks(self, name: str) -> set[str]:
        """Without a few that are neither numbers nor marks, such as NA. Their rows will get an error."""
        marks = [mark(row.get(name)) for row in self.sample]
        clear = [one for one in marks if one in (*YES, *NO, UNLABELLED) or one[-1].isdigit()]
        return set(clear if 2 * len(clear) > len(marks) and not self.options.for_labelling else marks)

    def _is_own_flag(self, name: str, usual_marks: set[str]) -> bool:
        """A label has the usual marks, and changes within a document. A detail of the writer does not."""
        marks = self._marks(name).difference(["", UNLABELLED])
        if not marks or not marks <= usual_marks or _NOT_A_LABEL.fullmatch(column_key(name)):
            return False
        within = [{mark(row.get(name)) in YES for row in rows} for rows in self._long_documents]
        return {True} not in within or {True, False} in within

    def _flags(self, has_sentences: bool) -> list[str]:
        if listed := self._listed_flags():
            return listed
        known = [name for name in self.names if clean_label(name) in self.options.scheme.names]
        if not all(self._marks(name) <= {*YES, *NO, UNLABELLED} for name in known):
            return []  # They are counts or ratings, such as LIWC's anger.
        # TRUE or "yes" marks a label only where the scheme's own labels are marked in that way.
        seen = set().union(*map(self._marks, known))
        usual = {"0", "1", "x"}.union(*(pair for pair in _MARKS_IN_WORDS if pair & seen))
        others = [name for name in self.names if name not in (self._text, self._id, *known)]
        own = [name for name in others if self._is_own_flag(name, usual)]
        if not (has_sentences or known):
            # A table of posts often has details in 0 and 1, so it must look like one of labelled sentences.
            are_posts = _mostly(map(_SENTENCE_BREAK.search, self._column(self._text)))
            own = [] if self.options.for_labelling or are_posts or len(own) < 2 else own
        return [name for name in self.names if name in known or name in own]
