"""Finds installed fonts for the letters that matplotlib's own font lacks, such as those of Chinese."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _lacking(letters: set[str], font_file: str) -> set[str]:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(font_file)
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def add_fallback_fonts(figure: Figure) -> bool:
    """Returns whether every letter now has a font."""
    from matplotlib.font_manager import FontProperties, findfont, fontManager
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    missing, families = _lacking(letters, findfont(FontProperties())), []
    upright = (font for font in fontManager.ttflist if font.style == "normal" and font.weight == 400)
    for font in sorted(upright, key=lambda font: ("Sans" not in font.name, font.name)):
        # A "last resort" font has a box for every letter. One may have been removed since matplotlib listed it.
        if missing and "lastresort" not in font.name.lower().replace(" ", "") and Path(font.fname).exists():
            left = _lacking(missing, font.fname)
            families += [font.name] if left != missing else []
            missing = left
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *families])
    return not missing
