"""A figure as SVG that can stand in a web page, beside others, as well as in a file."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from .saving import NO_METADATA
from .style import plain_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def inline_svg(figure: Figure, name: str, title: str, description: str) -> str:
    """Its ids start with `name`. It has no size of its own, so it fills the width that it is given."""
    saved = io.BytesIO()
    figure.savefig(saved, format="svg", metadata=NO_METADATA["svg"])
    root = ElementTree.fromstring(saved.getvalue())
    # A style sheet would apply to the whole page. This one only rounds the joins of lines, as the root does below.
    for holder in root.findall(".//{*}style/.."):
        holder.clear()
    for element in root.iter():
        element.tag = _local(element.tag)
        element.attrib = {_local(key): value for key, value in element.attrib.items()}
        for key in ("href", "clip-path"):
            if key in element.attrib:
                element.set(key, element.attrib[key].replace("#", f"#{name}-"))
        if "id" in element.attrib:
            element.set("id", f"{name}-{element.attrib['id']}")
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": root.attrib["viewBox"],
        "role": "img",
        "aria-labelledby": f"{name}-title {name}-desc",
        "stroke-linejoin": "round",
        "direction": "ltr",
    }
    for tag, text in (("desc", description), ("title", title)):
        root.insert(0, element := ElementTree.Element(tag, id=f"{name}-{tag}"))
        element.text = plain_text(text)
    return ElementTree.tostring(root, encoding="unicode")
