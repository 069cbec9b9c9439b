"""The pages as a reader uses them. Needs Chromium, Playwright, and axe-core from npm in the virtual environment."""

import csv
import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import EXAMPLES, note, read_jsonl, run, write_jsonl
from pypdf import PdfReader

from corpus_tools import read_corpus

pytestmark = pytest.mark.extras

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
FAST = ("--model", "fast")
HOSTILE = "</span></script><!--<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"
ARABIC = "ذهبت إلى السوق في الصباح الباكر. ثم رجعت إلى البيت مع أخي الصغير."
LONG_DETAIL = "A remark that runs on. " * 20 + "The end."
LINES = [
    ("It rained all day.", None),
    ("I can't go on any longer.", ["hopelessness"]),
    ("Thank you for everything.", ["love"]),
    ("The bus was late.", ["hopelessness"]),
]
POSTS = 120


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """With storage of its own. It fails a test in which it complains or asks for anything."""
    with browser.new_context(viewport={"width": 1400, "height": 900}, permissions=["clipboard-read"]) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
        yield page
    assert problems == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a gold corpus, its predictions and their report."""
    folder = tmp_path_factory.mktemp("report")
    posts = [note(*LINES, id=f"p{n}", author=f"user-{n % 15}", week=n) for n in range(POSTS)]
    odd = [
        {"id": HOSTILE, "text": f"🙂🙂 I love you {HOSTILE}", HOSTILE: HOSTILE},
        {"id": "=1+1", "text": "=SUM(A1) I am so afraid.", "author": "@wren"},
        {"id": "arabic", "text": ARABIC, "remark": LONG_DETAIL},
    ]
    run("annotate", write_jsonl(folder / "corpus.jsonl", posts + odd), *FAST, "-o", folder / "predicted.jsonl")
    run("report", folder / "predicted.jsonl", "-o", folder / "report.html")
    return folder


def visit(page, path, view=None):
    page.goto(Path(path).resolve().as_uri())
    if view:
        page.get_by_role("button", name=view, exact=True).click()


@pytest.fixture
def reader(page, folder):
    visit(page, folder / "report.html", "Sentences")
    return page


def choose(page, **filters):
    for name, option in filters.items():
        page.select_option(f"[name={name}]", label=option)


def search(page, words):
    page.fill("[name=search]", words)


def count(page):
    return page.inner_text("#count")


def shown(page):
    return page.locator("#list .match .ss-text").all_inner_texts()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    path = Path(download.value.suggested_filename)
    download.value.save_as(path)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def is_in_plain_view(page, selector):
    return page.locator(selector).first.evaluate(
        """(one) => {
            const { top, bottom } = one.getBoundingClientRect();
            const floor = one.closest("#list") ? document.querySelector("#bar").getBoundingClientRect().bottom : 0;
            return top >= floor && bottom <= innerHeight;
        }"""
    )


def test_a_label_gives_the_charts_sentences_and_errors_come_by_kind(page, folder):
    visit(page, folder / "report.html")
    charted = {row["label"]: row["sentences"] for row in rows_of(downloaded(page, "#shares [data-save=csv]"))}
    page.click("#labels [data-label=hopelessness]")
    assert count(page) == f"{charted['hopelessness']} sentences in 120 of 123 notes"
    assert set(shown(page)) == {"I can't go on any longer."}
    assert page.inner_text("[name=outcome] :checked") == "Given by the model"
    choose(page, outcome="Missed")
    assert set(shown(page)) == {"The bus was late."}
    choose(page, label="All sentences", outcome="Wrongly given")
    assert set(shown(page)) == {"Thank you for everything."}
    page.click("#clear-filters")
    assert page.inner_text("[name=outcome] :checked") == "Any"


def test_search_columns_scores_and_order(reader):
    search(reader, "user-1")
    assert count(reader) == "32 sentences in 8 of 123 notes"
    search(reader, "DAY.  i can’t")
    assert shown(reader)[:3] == [LINES[0][0], LINES[1][0], LINES[0][0]]
    search(reader, "")
    choose(reader, column="author", choice="user-1")
    reader.click("#add-condition")
    second = reader.locator(".condition").last
    second.locator("[name=column]").select_option(label="week")
    second.locator("[name=test]").select_option(label="is at least")
    second.locator("[name=typed]").fill("9")
    assert count(reader) == "28 sentences in 7 of 123 notes"

    reader.click("#clear-filters")
    reader.fill("[name=lowest]", "0.5")
    choose(reader, order="Lowest score first")
    scores = [float(row["score"]) for row in rows_of(downloaded(reader, "#export"))]
    assert len(scores) > 2 * POSTS and scores == sorted(scores) and scores[0] >= 0.5


def test_neighbours_and_the_whole_note(reader):
    choose(reader, label="thankfulness")
    reader.check("[name=neighbours]")
    assert reader.locator(".context").all_inner_texts()[:2] == [LINES[1][0] + "\n", "\n" + LINES[3][0]]
    reader.locator(".match").nth(70).click()
    reader.click("#open-note")
    assert reader.inner_text("#list article:has([aria-current]) h2") == "p70"
    press(reader, "ArrowLeft", "k")
    assert reader.inner_text("#list article:has([aria-current]) h2") == "p69"
    assert is_in_plain_view(reader, "#list [aria-current]")


def test_a_changed_filter_shows_the_first_match_and_back_returns_to_the_same_list(reader):
    reader.locator(".match").last.scroll_into_view_if_needed()
    choose(reader, label="hopelessness")
    assert is_in_plain_view(reader, ".match")
    reader.click("#next-page")
    before = count(reader), reader.inner_text("#list")
    reader.goto("about:blank")
    reader.go_back()
    assert (count(reader), reader.inner_text("#list")) == before
    assert reader.inner_text("[name=label] :checked") == "hopelessness"
    reader.go_back()
    assert reader.is_visible("#overview")


@pytest.mark.parametrize("width", [1400, 768, 400])
def test_keys_move_between_matches_with_the_reason_in_view(reader, width):
    reader.set_viewport_size({"width": width, "height": 800})
    reader.get_by_role("button", name="Notes", exact=True).click()
    choose(reader, label="hopelessness")
    reader.press("[name=label]", "Enter")
    for keys, number in [("", 1), ("j" * 5, 6), ("k" * 4, 2)]:
        press(reader, *keys)
        assert reader.inner_text("#match-number") == f"{number} of {POSTS}"
        assert is_in_plain_view(reader, "#list :focus") and is_in_plain_view(reader, "#reasons")
    reader.locator(".match").last.click()
    press(reader, "ArrowDown")  # On to the next page.
    assert reader.inner_text("#match-number") == f"51 of {POSTS}" and is_in_plain_view(reader, "#list :focus")
    assert reader.evaluate("document.documentElement.scrollWidth") <= width
    reason = reader.inner_text("#reasons")
    assert "sees no way out" in reason and "above the threshold of 0.36" in reason and "can't go on" in reason


@pytest.mark.parametrize("view", ["Notes", "Sentences"])
def test_copied_sentences_are_their_text(reader, view):
    reader.get_by_role("button", name=view, exact=True).click()
    reader.locator(".match").nth(1).click()
    reader.evaluate(
        """() => {
            const texts = document.querySelectorAll("#list .ss-text");
            getSelection().setBaseAndExtent(texts[1], 0, texts[3], texts[3].childNodes.length);
        }"""
    )
    press(reader, "Control+c")
    copied = reader.evaluate("navigator.clipboard.readText()")
    assert list(filter(None, copied.splitlines())) == [text for text, _ in LINES[1:]]


def test_print_gives_the_charts_and_only_the_notes_that_were_asked_for(reader):
    def printed():
        reader.pdf(path="printed.pdf")
        return [sheet.extract_text() for sheet in PdfReader("printed.pdf").pages]

    sheets = printed()
    assert len(sheets) <= 5 and "Sentences with the label (%)" in sheets[0] and "It rained" not in "".join(sheets)
    choose(reader, label="hopelessness")
    assert "p119" in printed()[-1]  # It is on the second page of results.


def test_charts_have_one_scale_and_can_be_saved(page, folder):
    visit(page, folder / "report.html")
    drawing = ElementTree.parse(downloaded(page, "#position [data-save=svg]"))
    assert "Sentences in that part of a note with the label (%)" in "".join(drawing.getroot().itertext())
    picture = downloaded(page, "#shares [data-save=png]").read_bytes()
    assert picture.startswith(b"\x89PNG") and len(picture) > 20_000


def test_an_arabic_note_with_long_details(reader):
    reader.get_by_role("button", name="Notes", exact=True).click()
    search(reader, "arabic")
    first, second = (text.bounding_box() for text in reader.locator("#list .ss-text").all())
    prose = reader.locator("#list .ss-prose").bounding_box()
    assert first["x"] + first["width"] == pytest.approx(prose["x"] + prose["width"], abs=2)
    assert second["x"] < first["x"] and LONG_DETAIL in reader.inner_text("#list")


def test_users_text_stays_text(reader):
    reader.get_by_role("button", name="Notes", exact=True).click()
    choose(reader, label="love")
    reader.click(".match")
    assert HOSTILE in "".join(reader.locator("#list .ss-text").all_inner_texts())
    assert reader.inner_text("#list h2") == HOSTILE and f"{HOSTILE}: {HOSTILE}" in reader.inner_text(".ss-details")
    assert reader.title() == "Sentence emotions" and not reader.locator("img").count()
    assert "I love you" in reader.locator("#list mark").all_inner_texts()  # The emoji have not shifted the marks.
    choose(reader, label="fear")
    [row] = rows_of(downloaded(reader, "#export"))
    assert (row["id"], row["sentence"][:2], row["author"]) == ("'=1+1", "'=", "'@wren")


def test_a_correction_survives_a_reload_and_travels_into_training(reader, folder):
    search(reader, "rained")
    reader.locator(".match").first.click()
    reader.get_by_role("checkbox", name="pride").check()
    press(reader, "Escape", "j")
    for _ in range(12):
        press(reader, "Enter")
        reader.keyboard.type("pr\n\n")
    search(reader, "afraid")
    press(reader, "Enter", "n")
    reader.reload()
    assert "✓ you: no label" in reader.inner_text("#list")
    [stored] = reader.evaluate("Object.values(localStorage)")
    assert not any(map(str.isalpha, stored))

    sheet = downloaded(reader, "#download")
    assert rows_of(sheet)[-1]["sentence"].startswith("'=")
    for name in ("predicted", "corpus"):
        run("review", folder / f"{name}.jsonl", "--apply", sheet, "-o", f"{name}-corrected.jsonl")
        records = read_corpus(f"{name}-corrected.jsonl")
        assert records[0].gold == [["pride"], *(gold for _, gold in LINES[1:])] and records[-2].gold == [[]]
    run("train", "corpus-corrected.jsonl", "--ripper", "none", "-o", "model")
    result = json.loads(run("annotate", "--model", "model", stdin="It rained all day.").stdout)
    assert result["sentences"][0]["labels"] == ["pride"]


def test_another_report_in_the_same_place_has_its_own_corrections(page):
    run("report", "--word-scores", "default", *FAST, "-o", "report.html", stdin="I am grateful.")
    visit(page, "report.html", "Notes")
    assert count(page) == "1 sentence in 1 note" and page.inner_text(".ss-positive") == "grateful"
    press(page, "j", "n")
    assert page.is_visible("#download")
    run("report", *FAST, "-o", "report.html", stdin="I am frightened.")
    page.reload()
    page.get_by_role("button", name="Notes", exact=True).click()
    assert not page.is_visible("#download")


def test_a_blind_sample_goes_from_its_page_into_evaluate_and_shares(page, folder):
    predicted = folder / "predicted.jsonl"
    for name in ("sample.html", "sample.csv"):
        run("sample", predicted, "--by-label", "-n", 6, "-o", name)
    visit(page, "sample.html")
    first_label = page.inner_text("#choices label")
    page.check("#choices input")
    press(page, "y", *"n" * (len(rows_of(Path("sample.csv"))) - 5))
    sheet = downloaded(page, "#download")
    answered, blank = rows_of(sheet), rows_of(Path("sample.csv"))
    assert [row["labels"] for row in answered] == [first_label, *["none"] * (len(blank) - 5), *"????"]
    assert [row | {"labels": "?"} for row in answered] == blank and "draw" in blank[0]
    scores = json.loads(run("evaluate", sheet, "--predictions", predicted, "--json").stdout)
    assert scores["sentences"] == len(blank) - 4
    run("shares", predicted, "--validation", sheet, "-o", "shares.csv")
    assert "uncorrected_sentence_share" in rows_of(Path("shares.csv"))[0]


def test_a_download_can_be_read_though_the_text_holds_a_nul(page):
    corpus = write_jsonl(Path("in.jsonl"), [{"id": "a", "text": "I love\0 you. It rained all day."}])
    run("annotate", corpus, *FAST, "-o", "predicted.jsonl")
    run("sample", "predicted.jsonl", "-o", "sample.html")
    visit(page, "sample.html")
    press(page, "n", "n")
    scores = run("evaluate", downloaded(page, "#download"), "--predictions", "predicted.jsonl", "--json").stdout
    assert json.loads(scores)["sentences"] == 2


@pytest.mark.parametrize(
    ("options", "field", "expected"),
    [([], "labels", [[]]), (["--label", "love"], "label_answers", ["love: no"])],
)
def test_a_review_page_goes_into_apply(page, options, field, expected):
    run("review", EXAMPLES / "posts.csv", *FAST, *options, "-o", "review.html")
    visit(page, "review.html")
    press(page, "n", "y", "k", "u")
    run("review", EXAMPLES / "posts.csv", "--apply", downloaded(page, "#download"), "-o", "new.jsonl")
    sentences = [sentence for record in read_jsonl(Path("new.jsonl")) for sentence in record.get("sentences", ())]
    assert [sentence[field] for sentence in sentences if field in sentence] == expected


def test_axe_finds_no_serious_fault(page):
    def faults():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]

    posts = EXAMPLES / "posts.csv"
    run("report", posts, *FAST, "--word-scores", "default", "-o", "report.html")
    run("sample", posts, "-n", 3, "-o", "sample.html")
    run("review", posts, *FAST, "--label", "love", "--top", 3, "-o", "questions.html")
    visit(page, "report.html")
    assert faults() == []
    page.click("#labels [data-label=hopelessness]")
    press(page, "j", "y")
    assert faults() == []
    page.set_viewport_size({"width": 400, "height": 800})
    page.click("#open-note")
    assert faults() == []
    for name in ("sample.html", "questions.html"):
        visit(page, name)
        assert faults() == []
