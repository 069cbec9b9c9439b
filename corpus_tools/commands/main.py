"""The `suicide-sent` command. Commands import their work when they run, so that `--help` is quick."""

import atexit
import gc
import os
import sys
import warnings

import click

from spacy_suicide_sent import __version__
from spacy_suicide_sent.errors import InputError

from . import (
    annotating,
    authors,
    measuring,
    methods,
    reporting,
    reviewing,
    rules,
    sampling,
    screening,
    statistics,
    training,
    words,
)
from .signals import stopping_cleanly
from .terminal import say

COMMANDS = [
    annotating.annotate,
    annotating.convert,
    reporting.report,
    training.train,
    training.crossval,
    training.template,
    measuring.evaluate,
    measuring.agree,
    methods.methods,
    statistics.shares,
    statistics.compare,
    statistics.per_author,
    sampling.sample,
    reviewing.review,
    rules.rules,
    words.words,
    authors.style,
    authors.groups,
    screening.screen,
]


def _collect_garbage_seldom() -> None:
    """spaCy's import makes many lasting objects. Searching them as it goes, and at exit, is a fifth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        _collect_garbage_seldom()
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        try:
            with stopping_cleanly(), warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: say(f"warning: {message}")
                super().invoke(ctx)
        except (InputError, ChildProcessError) as error:
            say(f"error: {error}")
            sys.exit(1)
        except BrokenPipeError:
            raise  # The reader has left, and click exits quietly.
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else "a file cannot be read or written"
            say(f"error: {error.filename}: {cause}" if error.filename else f"error: {cause}")
            sys.exit(1)


@click.group(
    cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__)
def main() -> None:
    """Label the sentences of notes with the 15 labels of the 2011 i2b2 challenge, and say why."""
