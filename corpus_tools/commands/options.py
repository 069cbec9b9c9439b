"""Options that several commands share. Each group reaches a command as one object."""

from collections.abc import Callable
from functools import reduce, wraps
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import click

from spacy_suicide_sent.training_settings import SYSTEMS, TrainingSettings

from ..formats.registry import FORMATS, WRITTEN_FORMATS
from .terminal import shows_progress

PATH = click.Path(path_type=Path, allow_dash=True, readable=False)


def option_group(name: str, build: Callable[..., Any] | str, **options: Callable) -> Callable:
    """A decorator that adds `options`, and passes `build(**their values)` as the argument `name`.

    `build` may be named as "module:name", to be imported only when a command runs.
    """

    def decorate(command: Callable) -> Callable:
        @wraps(command)
        def collected(**values: Any) -> Any:
            maker = resolve_name(build) if isinstance(build, str) else build
            group = maker(**{key: values.pop(key) for key in options})
            return command(**values, **{name: group})

        return reduce(lambda decorated, option: option(decorated), reversed(options.values()), collected)

    return decorate


def _pipeline(**values: Any) -> Any:
    from ..annotation.settings import AnnotatorSettings

    return AnnotatorSettings.of(**values)


def _recipe(group_by: str | None, codebook: Path | None, ripper: str, **values: Any) -> Any:
    from ..training.codebooks import read_codebook
    from ..training.recipe import Recipe

    pipeline = _pipeline(**{key: values.pop(key) for key in _COMPONENT})
    settings = TrainingSettings(
        **values,
        codebook=read_codebook(codebook) if codebook else None,
        ripper=tuple(ripper.lower().replace(",", " ").split()),
        progress=shows_progress(),
    )
    return Recipe(settings, pipeline, group_by)


def output(text: str, required: bool = False) -> Callable:
    return click.option("-o", "--output", type=PATH, required=required, help=text)


def vectors(default: str) -> Callable:
    sources = "word2vec to train on the corpus, bundled, a spaCy pipeline, or a word2vec or GloVe file."
    return click.option("--vectors", default=default, help=sources)


inputs = click.argument("inputs", nargs=-1, type=PATH)
corpora = click.argument("inputs", nargs=-1, type=PATH, required=True, metavar="CORPUS...")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed = click.option("--seed", type=click.IntRange(0, 2**24), default=TrainingSettings.seed, help="For random choices.")
folds = click.option("--folds", type=click.IntRange(2), default=5, help="Cross-validation folds.")
MODELS = "default, fast, encoder, constructs, rules, or a folder made by train."
model = click.option("--model", default="default", help=MODELS)
models = click.option("--model", multiple=True, default=["default"], help=f"{MODELS} Repeat for other schemes.")
group_by = click.option("--group-by", metavar="COLUMN", help="Keep documents with the same value together.")
drop_repeats = click.option("--drop-repeats", is_flag=True, help="Leave out placeholders and copies of a text.")
to_format = click.option("--to", "kind", type=click.Choice(WRITTEN_FORMATS), help="If the output's name does not say.")
rows = click.option("--rows", type=click.Choice(["sentence", "document"]), help="What a table's row holds.")
sentences = click.option(
    "--sentences", type=click.Choice(["auto", "lines"]), help="Find sentences (auto), or take one a line."
)
language = click.option("--language", default="en", help="The texts' language, as a code such as en, es or ru.")
dictionaries = click.option(
    "--dictionary", "dictionaries", multiple=True, metavar="FILE", help="A .dic or .dicx of your own. Repeatable."
)
normality = click.option("--normality/--no-normality", default=True, help="Select only nearly normal markers.")

histories = option_group(
    "columns",
    "corpus_tools.corpus.histories:HistoryOptions",
    author_column=click.option("--author-column", metavar="NAME", help="If not author, user or subject."),
    label_column=click.option("--label-column", metavar="NAME", help="The author's class, if not label."),
    order_column=click.option("--order-column", metavar="NAME", help="A number or a date, if not order or date."),
    positive=click.option("--positive", metavar="VALUE", help="The label that is class 1, if not 1."),
    truth=click.option("--truth", type=PATH, help="A file with an author and 0 or 1 on each line."),
    similar_authors=click.option(
        "--similar-authors", type=click.Choice(["merge", "separate"]), help="For names such as wren and Wren."
    ),
)
reading = option_group(
    "options",
    "corpus_tools.formats.base:ReadOptions",
    format=click.option("--from", "format", type=click.Choice(list(FORMATS)), help="If the input's name does not say."),
    text_column=click.option("--text-column", metavar="NAME", help="The column or key that holds the text."),
    id_column=click.option("--id-column", metavar="NAME", help="The one that names the document."),
    labels_column=click.option("--labels-column", metavar="NAME", help="The column that holds the labels."),
    sheet=click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    encoding=click.option("--encoding", metavar="NAME", help="If not UTF-8, such as windows-1252 for Excel's CSV."),
)

_COMPONENT = {
    "sentences": sentences,
    "threshold": click.option("--threshold", type=float, help="For every label. Higher favours precision."),
    "rules": click.option(
        "--rules", multiple=True, metavar="PATH", help='A rule file or folder, or "model" for its own. Repeatable.'
    ),
    "encoder_base": click.option("--encoder-base", metavar="FOLDER", help="The encoder's pretrained model."),
}
component = option_group("pipeline", _pipeline, **_COMPONENT)
annotating = option_group("pipeline", _pipeline, model=models, **_COMPONENT)
training = option_group(
    "recipe",
    _recipe,
    system=click.option("--system", type=click.Choice(SYSTEMS), help="By default tuned, the base's, or codebook."),
    base=click.option("--base", metavar="MODEL", help="Start from this shipped model, or this model's folder."),
    codebook=click.option("--codebook", type=PATH, help="Labels of your own, with definitions and examples."),
    voters=click.option("--voter", "voters", multiple=True, metavar="NAME", help="One more voter to try. Repeatable."),
    group_by=group_by,
    min_documents=click.option(
        "--min-documents", default=TrainingSettings.min_documents, help="Keep only wording found in so many documents."
    ),
    ripper=click.option(
        "--ripper", default=",".join(TrainingSettings.ripper), help="Labels to try RIPPER on, all or none."
    ),
    epochs=click.option("--epochs", type=float, default=TrainingSettings.epochs, help="For the encoder."),
    encoder_layers=click.option("--encoder-layers", type=click.IntRange(1), help="How many of the base's to keep."),
    seed=seed,
    **_COMPONENT,
)
