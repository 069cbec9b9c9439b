import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from conftest import EXAMPLES, NOTE, note, run, write_jsonl

from corpus_tools import show_notes

HOSTILE = "</span><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


def report(*records):
    run("report", write_jsonl(Path("in.jsonl"), records), "-o", "report.html")
    return Path("report.html").resolve()


def cells(page, section, label):
    heading = page.select_one(f"#{section}").find("th", scope="row", string=label)
    return [cell.text for cell in heading.find_next_siblings()]


def test_charts_and_errors_against_gold():
    path = report(note(("Tell my mother I love her.", ["love"]), ("It rained.", ["fear"])))
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    assert [tag.text for tag in page.select(".ss-tag")] == ["not in gold: instructions", "love", "missed: fear"]
    assert cells(page, "frequency", "love")[1:] == ["1", "50.0%"]
    assert cells(page, "position", "love") == ["", "100%", "", "0%", ""]
    assert cells(page, "together", "love") == ["1", ""]
    assert cells(page, "reliability", "fear")[:3] == ["1", "0.00", "0.00"]


def test_without_gold_reliability_is_what_training_held_out():
    run("annotate", EXAMPLES / "posts.csv", "-o", "predicted.xlsx")
    run("report", "predicted.xlsx", "-o", "report.html")
    page = BeautifulSoup(Path("report.html").read_text(encoding="utf-8"), "html.parser")
    assert float(cells(page, "reliability", "love")[1]) > 0.7
    assert "rule love.i_love" in page.text and "Not English" in page.text


def test_too_many_notes_are_refused():
    corpus = write_jsonl(Path("in.jsonl"), [{"text": "So."}] * 10_001)
    assert "at most 10,000" in run("report", corpus, "-o", "report.html", status=1).stderr


def test_the_note_view_in_a_notebook(nlp):
    view = BeautifulSoup(show_notes([nlp(NOTE), HOSTILE])._repr_html_(), "html.parser")
    assert [tag.text for tag in view.select("article:first-of-type .ss-tag")] == ["love", "instructions"]
    assert not view.select("script, img")


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page()
        browser.close()


@pytest.mark.extras
def test_a_thousand_notes_in_a_browser(page):
    hostile = note((f"I love you {HOSTILE}", [HOSTILE]), id=HOSTILE, ward=HOSTILE)
    path = report(hostile, *({"text": f"{NOTE} Case {i}."} for i in range(998)), {"text": "I am so afraid."})
    requests, problems = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: problems.append(message.text))
    page.goto(path.as_uri())
    visible = page.locator(".ss-note:visible")
    assert (page.title(), requests, problems) == ("Sentence emotions", [path.as_uri()], [])
    assert HOSTILE in visible.first.inner_text() and visible.count() == 100
    page.click("#more")
    assert visible.count() == 200

    page.get_by_label("Search").fill("case 997")
    assert page.inner_text("output") == "1 of 1,000 notes match"
    page.get_by_label("Search").fill("")
    page.select_option("select", "fear")
    assert visible.count() == 1

    page.get_by_label("Errors against gold").focus()
    page.keyboard.press("Tab")
    assert "I am so afraid" in page.inner_text(".ss-why:visible")
    page.keyboard.press("Escape")
    assert page.locator(".ss-why:visible").count() == 0
    page.select_option("select", "")
    page.get_by_label("Errors against gold").check()
    assert visible.count() == 1
