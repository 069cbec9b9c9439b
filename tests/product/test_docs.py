"""Runs the docs' examples, page by page, in a folder that holds `examples` and `sample`.

Blocks marked `python` or `sh` run. Those that need what a test lacks are marked `py` or `console`.
"""

import re
import shlex
import shutil

import pytest
from conftest import EXAMPLES, ROOT, TRAIN, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_EXTRAS = ("words.md", "authors.md")


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.filterwarnings("ignore:.*need a look")
@pytest.mark.parametrize(
    "page",
    [pytest.param(p, id=p.name, marks=[pytest.mark.extras] * (p.name in NEED_EXTRAS)) for p in PAGES if blocks(p)],
)
def test_the_examples_run_and_print_what_they_say(page, capsys):
    shutil.copytree(EXAMPLES, "examples")
    shutil.copytree(TRAIN.parent, "sample")
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
            printed = capsys.readouterr().out
            assert all(line in printed for line in re.findall(r"^# (.*)", code, re.MULTILINE)), printed
            continue
        for program, *arguments in (shlex.split(line, comments=True) for line in code.splitlines()):
            assert program == "suicide-sent"
            run(*arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
