"""Times the report of 7,000 posts: writing it, opening it in Chromium, and filtering it.

Usage: report_page.py [DATA]. Needs Playwright, and `chromium` on the path.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from common import COMMAND, DATA, HAS_DATA, post_texts, seconds
from playwright.sync_api import sync_playwright

from corpus_tools import write_corpus

REPEATS = 5
FILTERS = [("label", "8"), ("search", "user-1"), ("search", "e"), ("lowest", "0.5"), ("order", "highest")]

# Each script ends once the browser has drawn the result.
DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
OPENED = f"async () => {{ {DRAWN} return performance.now(); }}"
FILTERED = f"""async ([name, value]) => {{
    const field = document.querySelector(`[name=${{name}}]`), start = performance.now();
    field.value = value;
    field.dispatchEvent(new Event("input", {{ bubbles: true }}));
    {DRAWN} return performance.now() - start;
}}"""


def time_in_browser(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, opening = browser.new_page(viewport={"width": 1400, "height": 900}), []
        for _ in range(REPEATS):
            page.goto("about:blank")
            page.goto(report.as_uri())
            opening.append(page.evaluate(OPENED))
        print(f"Opening: {median(opening):.0f} ms")
        for view in ("Sentences", "Notes"):
            page.get_by_role("button", name=view, exact=True).click()
            for name, value in FILTERS:
                times = []
                for _ in range(REPEATS):
                    page.evaluate(FILTERED, [name, ""])
                    times.append(page.evaluate(FILTERED, [name, value]))
                found = page.inner_text("#count")
                print(f"{view}, {name} {value}: {median(times):.0f} ms, at worst {max(times):.0f}; {found}")
                page.evaluate(FILTERED, [name, ""])


with tempfile.TemporaryDirectory() as folder:
    predicted, report = Path(folder, "predicted.jsonl"), Path(folder, "report.html")
    posts = DATA / "cssrs" / "posts.csv" if HAS_DATA else Path(folder, "posts.csv")
    if not HAS_DATA:
        write_corpus(({"id": f"user-{number}", "text": text} for number, text in enumerate(post_texts() * 3)), posts)
    subprocess.run([*COMMAND, "annotate", posts, "--model", "fast", "-o", predicted], check=True)
    writing = seconds(lambda: subprocess.run([*COMMAND, "report", predicted, "-o", report], check=True))
    print(f"Writing: {writing:.1f} s, {report.stat().st_size / 1e6:.1f} MB")
    time_in_browser(report)
