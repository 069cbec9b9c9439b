"""Which of a corpus's words a saved model may hold in the clear."""

from collections import Counter
from collections.abc import Iterable

from .lexicon import word_list


def public_words(documents: Iterable[Iterable[str]], min_documents: int) -> set[str]:
    """From words as they were written, the lower-case ones that cannot be a name or a number.

    Outside the dictionary, a word must be written in lower case in `min_documents` documents, and more often
    so than with a capital.
    """
    counts = Counter(word for document in documents for word in set(document))
    common, names, places = word_list("common"), word_list("first_names"), word_list("places")

    def is_public(word: str) -> bool:
        if word in common:
            return word not in names or counts[word] > counts[word.title()]
        usually_lower = counts[word] >= max(min_documents, counts[word.title()] + counts[word.upper()] + 1)
        listed = len(word) > 3 and (word in names or word in places)
        return word.replace("'", "").replace("’", "").isalpha() and usually_lower and not listed

    return set(filter(is_public, {word.lower() for word in counts}))
