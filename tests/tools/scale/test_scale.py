import os
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, run

from corpus_tools import label_sentences

pytestmark = [pytest.mark.extras, pytest.mark.filterwarnings("ignore:.*need a look")]

POSTS = pd.read_csv(EXAMPLES / "posts.csv", keep_default_na=False)
COMPARED = ["id", "sentence_number", "author", "sentence", "labels", "evidence", "score_love"]


def rows(frame):
    listed = frame["labels"].map(lambda labels: labels if isinstance(labels, str) else ", ".join(labels))
    table = frame.assign(labels=listed).fillna({"score_love": 0, "evidence": ""})
    return sorted(table[COMPARED].values.tolist())


@pytest.fixture(scope="module")
def scheduler():
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def posts():
    Path("posts").mkdir()
    POSTS[:8].to_parquet("posts/a.parquet", row_group_size=3)
    POSTS[8:].to_parquet("posts/b.parquet")
    return "posts"


def test_python_the_command_line_and_dask_agree(posts, scheduler):
    run("annotate", posts, "-o", "one.parquet", "--jobs", 2)
    run("annotate", posts, "-o", "parts", "--scheduler", scheduler)
    assert rows(pd.read_parquet("parts")) == rows(pd.read_parquet("one.parquet")) == rows(label_sentences(POSTS))
    assert run("shares", "parts").stdout == run("shares", "one.parquet").stdout


def test_an_interrupted_run_resumes(posts, scheduler):
    command = ["annotate", posts, "-o", "parts", "--scheduler", scheduler]
    run(*command)
    whole, parts = rows(pd.read_parquet("parts")), sorted(Path("parts").glob("part-*"))
    Path("parts/_SUCCESS").unlink()
    Path("parts/.suicide-sent-killed").mkdir()
    parts.pop(1).rename("parts/.suicide-sent-killed/half.parquet")
    written = [part.stat().st_mtime_ns for part in parts]
    assert "interrupted" in run("shares", "parts", status=1).stderr
    assert "other input, settings or model" in run(*command, "--model", "rules", status=1).stderr
    assert "3 were already done" in run(*command).stderr
    assert rows(pd.read_parquet("parts")) == whole and [part.stat().st_mtime_ns for part in parts] == written


def test_a_large_row_group_is_shared_out(scheduler):
    texts = [f"Day {number}." for number in range(4500)]
    pd.DataFrame({"text": texts}).to_parquet("in.parquet")
    run("annotate", "in.parquet", "-o", "parts", "--scheduler", scheduler, "--model", "fast")
    labelled = pd.read_parquet("parts")
    assert len(list(Path("parts").glob("part-*"))) == 3 and labelled["sentence"].tolist() == texts
    assert labelled["id"].tolist() == [f"in-{number}" for number in range(1, 4501)]


def test_a_local_cluster_keeps_folder_columns_and_reports_a_bad_row():
    pd.DataFrame({"text": ["I love you.", "x" * 1_000_001], "year": 2020}).to_parquet("in", partition_cols=["year"])
    result = run("annotate", "in", "-o", "parts", "--scheduler", "local", "--jobs", 1, "--rows", "document", status=3)
    assert "part-000000.parquet:2" in result.stderr
    assert pd.read_parquet("parts").loc[0, ["year", "love_count"]].tolist() == [2020, 1]


def test_spark_agrees():
    from pyspark.sql import SparkSession

    from corpus_tools.scale import spark

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate() as session:
        posts = session.createDataFrame(POSTS.values.tolist(), list(POSTS)).repartition(2)
        labelled = pd.DataFrame([row.asDict() for row in spark.label_sentences(posts).collect()])
    assert rows(labelled) == rows(label_sentences(POSTS))
