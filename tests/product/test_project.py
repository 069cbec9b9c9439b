import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import TEST, TRAIN, run
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data


@pytest.mark.slow
def test_the_template_runs_offline_on_i2b2_files_and_packages_no_text():
    run("template", "study")
    run("convert", TRAIN, "-o", "study/assets/train", "--to", "i2b2")
    run("convert", TEST, "-o", "study/assets/test", "--to", "i2b2-inline")
    for number in range(3):
        Path(f"study/assets/train/planted{number}.txt").write_text('Ring Quarrington , 555-0187 . <e = "instructions">')
    command = [sys.executable, "-m", "spacy", "project", "run", "all", "study"]
    printed = subprocess.check_output(command, text=True, env={**os.environ, "PIP_NO_INDEX": "1"})

    assert all(f"Table {number}." in printed for number in (2, 3, 4)) and "invented" not in printed
    assert "model-last less paper-1" in printed
    assert "Union Mutual" in Path("study/work/report.html").read_text(encoding="utf-8")
    [wheel] = Path("study/work/dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packaged = b"".join(map(archive.read, archive.namelist()))
    assert b"Requires-Dist: spacy-suicide-sent" in packaged.replace(b"_", b"-")
    assert not [word for word in (b"Quarrington", b"quarrington", b"555-0187", b"Mutual") if word in packaged]


@pytest.mark.slow
def test_spacy_finds_no_fault_in_the_config_or_the_sample(monkeypatch):
    run("template", "study")
    monkeypatch.chdir("study")
    runpy.run_path("scripts/convert.py")
    debug_config(Path("configs/config.cfg"))
    debug_data(Path("configs/config.cfg"))  # It exits on a fault.


def test_packaging_names_the_missing_extra(monkeypatch):
    run("template", "study")
    monkeypatch.setitem(sys.modules, "build", None)
    with pytest.raises(SystemExit, match=r"spacy-suicide-sent\[package\]"):
        runpy.run_path("study/scripts/prepare_package.py")
