import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from conftest import ROOT, run

pytestmark = pytest.mark.extras


def test_a_wheel_installs_from_a_folder_with_no_network_and_runs_outside_the_checkout():
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".git", ".venv", "*.egg-info", "work"))
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "source", "-o", "wheels"], check=True)
    shutil.rmtree("source")
    assert next(Path("wheels").iterdir()).stat().st_size < 50_000_000
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--find-links", "wheels", "--no-deps"]
    subprocess.run([*pip, "--target", "site", "spacy-suicide-sent"], check=True)

    def installed(*arguments, stdin=""):
        # Without site, Python finds the dependencies but not the editable install.
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(["site", sysconfig.get_path("purelib")])}
        command = [sys.executable, "-S", "site/bin/suicide-sent", *arguments]
        return subprocess.check_output(command, input=stdin, text=True, env=environment)

    assert '"labels":["love"]' in installed("annotate", stdin="I love you.")
    assert "wish_to_die" in installed("annotate", "--model", "constructs", stdin="I wish I were dead.")
    installed("report", "--word-scores", "default", "-o", "report.html", stdin="I love you.")
    installed("style", "--language", "ru", "-o", "style.csv", stdin="Я тут.")
    installed("template", "from-wheel")
    run("template", "from-checkout")
    files = [sorted(path.relative_to(f) for path in Path(f).rglob("*")) for f in ("from-wheel", "from-checkout")]
    assert files[0] == files[1] and Path("site/spacy_suicide_sent/models/encoder/model.npz").is_file()
