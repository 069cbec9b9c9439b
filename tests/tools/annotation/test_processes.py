"""Real processes, stopped in each way that they are stopped in use."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import count, islice
from pathlib import Path

import pandas as pd
import psutil
import pytest
from conftest import NOTE, read_jsonl, write_jsonl
from loky import cpu_count

from corpus_tools.annotation.processes import WorkerPool

pytestmark = pytest.mark.skipif(cpu_count() < 2, reason="needs two cores")

ANNOTATE = [sys.executable, "-m", "corpus_tools", "annotate", "--jobs", "2"]
PATIENCE = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_worker(process):
    with suppress(psutil.NoSuchProcess):
        return not any(name in " ".join(process.cmdline()) for name in ("resource_tracker", "rmtree"))


def drafts():
    return [path for path in Path().rglob(".suicide-sent-*/new/*") if path.name != "_run.json"]


@contextmanager
def annotating(*arguments):
    """A long run that has begun to write. Afterwards none of its processes may be left."""
    with open("errors.txt", "w") as errors:
        command = [*ANNOTATE, "--model", "rules", *arguments]
        # A shell starts a background job, as these tests may be, with Ctrl-C ignored.
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        parent = psutil.Popen(command, stderr=errors, start_new_session=True, preexec_fn=heed_ctrl_c)
    family = [parent]
    try:
        wait_until(lambda: any(path.stat().st_size for path in drafts()))
        family += parent.children(recursive=True)
        yield parent, [child for child in family[1:] if is_worker(child)]
        wait_until(lambda: all(map(has_ended, family)))
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture(params=["pool", pytest.param("dask", marks=pytest.mark.extras)])
def route(request):
    texts = pd.DataFrame({"text": [f"{NOTE} " * 20] * 40_000})
    texts.to_parquet("in.parquet", row_group_size=20_000)
    return ["in.parquet", "-o", *(["out.jsonl"] if request.param == "pool" else ["parts", "--scheduler", "local"])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "send"), [(signal.SIGTERM, os.kill), (signal.SIGHUP, os.killpg), (signal.SIGINT, os.killpg)]
)
def test_a_request_to_stop_ends_every_process_and_leaves_no_text(route, number, send):
    with annotating(*route) as (parent, _):
        send(parent.pid, number)
        assert parent.wait(PATIENCE) == 128 + number
    assert not list(Path().rglob(".suicide-sent-*")) and not Path("out.jsonl").exists()
    assert "Traceback" not in Path("errors.txt").read_text()


@pytest.mark.slow
def test_a_killed_parent_leaves_neither_workers_nor_text(route):
    with annotating(*route) as (parent, workers):
        assert len(workers) == 2
        parent.kill()
    wait_until(lambda: not list(Path().glob("**/.suicide-sent-*")))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_leaves_the_earlier_output_and_no_draft(how):
    Path("out.jsonl").write_text("earlier")
    command = [sys.executable, "-m", "corpus_tools", "convert", "-", "-o", "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        while not any(path.stat().st_size for path in drafts()):
            process.stdin.write(b'{"text": "I love you."}\n' * 1000)
        process.send_signal(how)
        process.wait(PATIENCE)
    wait_until(lambda: os.listdir() == ["out.jsonl"])
    assert Path("out.jsonl").read_text() == "earlier"


@pytest.mark.slow
def test_a_worker_killed_while_it_sends_a_result_gives_an_error():
    write_jsonl(Path("in.jsonl"), [{"text": f"{NOTE} " * 20}] * 10_000)
    with annotating("in.jsonl", "-o", "out.jsonl") as (parent, workers):
        parent.suspend()  # Nothing reads the results now, so a worker stalls halfway through one.
        wait_until(lambda: all(worker.cpu_percent(0.2) == 0 for worker in workers))
        for worker in workers:
            worker.kill()
        parent.resume()
        assert parent.wait(PATIENCE) == 1
    [message] = Path("errors.txt").read_text().splitlines()
    assert "a worker process died" in message and sorted(os.listdir()) == ["errors.txt", "in.jsonl"]


@pytest.mark.extras
def test_dask_does_a_dead_workers_part_again_and_clears_its_draft():
    pd.DataFrame({"text": [f"{NOTE} " * 20] * 600}).to_parquet("in.parquet")
    with annotating("in.parquet", "-o", "parts", "--scheduler", "local", "--jobs", "1") as (parent, [worker]):
        worker.kill()
        assert parent.wait(PATIENCE) == 0
    assert sorted(os.listdir("parts")) == ["_SUCCESS", "_run.json", "part-000000.parquet"]


def test_a_worker_that_crashes_gives_an_error():
    with closing(WorkerPool(2)) as pool, pytest.raises(ChildProcessError):
        list(pool.map(os._exit, [1, 1]))


def test_results_come_in_order_and_the_input_is_read_as_needed():
    def slow_at_first(number):
        time.sleep(0.2 * (number == 0))
        return number

    numbers = count()
    with closing(WorkerPool(2)) as pool:
        assert list(islice(pool.map(slow_at_first, numbers), 10)) == list(range(10))
    assert next(numbers) < 20


def test_workers_share_the_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4096")
    with closing(WorkerPool(2)) as pool:
        assert list(pool.map(os.getenv, ["OMP_NUM_THREADS"])) == [str(cpu_count() // 2)]


@pytest.mark.slow
def test_nohup_still_holds():
    command = ["nohup", *ANNOTATE, "--jobs", "1", "--model", "rules", "-", "--from", "jsonl", "-o", "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        wait_until(drafts)
        process.send_signal(signal.SIGHUP)
        process.communicate(b'{"text": "I love you."}\n')
    assert process.returncode == 0 and len(read_jsonl(Path("out.jsonl"))) == 1


@pytest.mark.extras
def test_the_encoder_runs_on_two_cores():
    love = [{"text": "I love you."}]
    write_jsonl(Path("in.jsonl"), love + [{"text": ""}] * 1000 + love)  # Enough for two batches.
    subprocess.run([*ANNOTATE, "--model", "encoder", "in.jsonl", "-o", "out.jsonl"], check=True, timeout=PATIENCE)
    first, *_, last = read_jsonl(Path("out.jsonl"))
    assert first["sentences"][0]["labels"] == last["sentences"][0]["labels"] == ["love"]
