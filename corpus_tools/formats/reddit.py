"""What Reddit's exports need: a post's title is part of it, and a removed post is no writing."""

from collections.abc import Collection
from dataclasses import dataclass

from spacy_suicide_sent.authors.screening.histories import is_removed, writing_text

from ..corpus.records import source_name
from .base import Fields, Source
from .columns import cell_text, column_key, find_columns

_BODIES = ("selftext", "body")
_SIGNS = ("subreddit", "permalink", "created_utc", "num_comments", "upvote_ratio")
_FORMS_OF_ADDRESS = ("", "mr", "mrs", "ms", "miss", "mx", "dr", "prof", "rev")


def has_title(fields: Fields) -> bool:
    titles = (cell_text(fields[name]) for name in find_columns(fields, ["title"]))
    return any(title.strip(". ").lower() not in _FORMS_OF_ADDRESS for title in titles)


def mention_title(source: Source) -> None:
    """Says that titles are left out, unless that was the user's choice or the caller joins them itself."""
    if not (source.options.text_column or source.options.joins_titles):
        source.warn(
            f'{source}: "title" is left out of the text; to read it too, call the text "body", '
            "or to confirm, name the text with --text-column"
        )


def bodies_among(columns: list[str]) -> bool:
    """Posts and comments in one file have a column each for their text."""
    return sorted(map(column_key, columns)) == sorted(_BODIES)


@dataclass(frozen=True)
class PostColumns:
    """Those that are part of the text, beside the text's own column."""

    title: str | None = None
    other_body: str | None = None

    @classmethod
    def of(cls, names: Collection[str], text: str) -> "PostColumns":
        if column_key(text) not in _BODIES and not find_columns(names, _SIGNS):
            return cls()
        bodies = find_columns(names, _BODIES) if column_key(text) in _BODIES else []
        return cls(next(iter(find_columns(names, ["title"])), None), next((b for b in bodies if b != text), None))

    def whole_text(self, text: str, others: Fields) -> str:
        """Renames the parts in `others`, so that reading our output does not add them again."""
        if self.other_body:
            text = "\n\n".join(filter(str.strip, [text, cell_text(others.pop(self.other_body))]))
        if is_removed(text):
            others[source_name("text", others)], text = text, ""
        if self.title:
            title = others[source_name("title", others)] = cell_text(others.pop(self.title))
            if title.strip() and not is_removed(title) and not text.startswith(f"{title.strip()}\n"):
                text = writing_text(title, text)
        return text
