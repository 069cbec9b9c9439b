"""Text as it was meant, without the damage of encodings, markup and styling."""

import html


def repaired(text: str) -> str:
    if text.isascii() and "&" not in text:
        return text
    import ftfy

    return ftfy.fix_text(html.unescape(text), uncurl_quotes=False, fix_line_breaks=False)
