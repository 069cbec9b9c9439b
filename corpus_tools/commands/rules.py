"""The commands for those who write rules."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spacy_suicide_sent.errors import InputError

from . import options as shared
from .streams import check_output, warn, with_progress, write_or_print
from .terminal import print_table, printable, say

if TYPE_CHECKING:
    from ..formats.base import ReadOptions


@click.group()
def rules() -> None:
    """Check, expand and print rules."""


@rules.command()
@click.argument("path", type=shared.PATH, required=False)
@click.option("--corpus", multiple=True, type=shared.PATH, help="Count hits and precision here. Repeatable.")
@click.option("--tagger", metavar="PIPELINE", help="A spaCy pipeline that gives part-of-speech tags.")
@shared.output("Write the hits to this table.")
@shared.sentences
@shared.reading
def check(
    path: Path | None,
    corpus: tuple[Path, ...],
    tagger: str | None,
    output: Path | None,
    sentences: str | None,
    options: ReadOptions,
) -> None:
    """Run the examples and near misses of a rule file or folder, or of the shipped rules."""
    from spacy_suicide_sent.rules.files import read_rule_files, shipped_rules_folder
    from spacy_suicide_sent.rules.rule_set import RuleSet

    from ..corpus.docs import blank_pipeline, load_pipeline
    from ..corpus.files import read_strictly
    from ..rules.checks import failed_examples, hit_rows, lacking_tags

    check_output(output, corpus)
    found = RuleSet(read_rule_files(path or shipped_rules_folder()))
    found.compile()
    nlp = load_pipeline(tagger) if tagger else blank_pipeline()
    failures = list(failed_examples(found, nlp))
    if untried := lacking_tags(found, nlp):
        warn(f"these rules need a tagger, so their examples were not tried; add --tagger: {', '.join(untried)}")
    if corpus:
        records = with_progress(read_strictly(corpus, options, warn))
        write_or_print(hit_rows(found, records, nlp, sentences or "auto"), output)
    for failure in failures:
        say(f"error: {failure}")
    say(f"{len(found)} rule(s), {len(failures)} failed example(s)")
    sys.exit(bool(failures))


@rules.command()
@click.argument("path", type=shared.PATH)
def expand(path: Path) -> None:
    """Fill a rule file's marked classes from WordNet, in place."""
    from spacy_suicide_sent.output import staged

    from ..rules.synonyms import expand as with_synonyms

    try:
        expanded = with_synonyms(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise InputError(f"{path}: a rule file must be saved as UTF-8") from None
    with staged(path) as draft:
        draft.write_text(expanded, encoding="utf-8")


@rules.command()
@shared.model
def learned(model: str) -> None:
    """Print each label's voters, and the model's RIPPER rules in words."""
    from spacy_suicide_sent.labelling.loading import load_model

    classifiers = load_model(model).classifiers
    print_table(
        {"label": label, "classifiers": ", ".join(union.voters), "threshold": union.threshold}
        for label, union in classifiers.unions.items()
    )
    for voter in classifiers.voters.values():
        for line in voter.learned_rules():
            print(printable(line))
