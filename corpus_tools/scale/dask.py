"""Carries out a partitioned run on a Dask cluster."""

import logging
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.extras import require

from ..annotation.processes import hang_up_held_back
from .partitions import PartitionedRun

LOCAL = "local"
_LOCAL_SETTINGS = {
    # These serve the dashboard, which we do not start, and would interrupt each worker 150 times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.gil.enabled": False,
    # With this set, each batch would hand its memory back to the system and then ask for it again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


def _local_cluster(jobs: int | None) -> Any:
    """Dask gives each worker's libraries one thread, and ends the workers if this process is killed."""
    from dask.system import CPU_COUNT
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=min(jobs or CPU_COUNT, CPU_COUNT),
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Its health check would claim a fixed port.
        # Near a limit Dask pauses a worker until it frees memory, which one that holds only a model never does.
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


def carry_out(run: PartitionedRun, scheduler: str, jobs: int | None, progress: bool) -> int:
    """`scheduler` is an address, or "local" for a cluster on this machine. Returns the partitions done."""
    require("dask", "distributed")
    from dask import config
    from distributed import Client, KilledWorker, as_completed

    waiting = run.start()
    if not waiting:
        return 0
    with ExitStack() as stack:
        stack.callback(run.clear_drafts)
        if scheduler == LOCAL:
            stack.enter_context(config.set(_LOCAL_SETTINGS))
            with hang_up_held_back():
                scheduler = stack.enter_context(_local_cluster(jobs)).scheduler_address
        try:
            client = stack.enter_context(Client(scheduler))
        except (OSError, ValueError):
            raise InputError(f'cannot reach a Dask scheduler at {scheduler}; give its address, or "local"') from None
        tasks = [client.submit(partition.write, run.labeller, run.fingerprint, pure=False) for partition in waiting]
        try:
            for task in tqdm(as_completed(tasks), "Partitions", len(tasks), disable=not progress):
                task.result()
        except KilledWorker:
            raise ChildProcessError("workers keep dying, perhaps for lack of memory; try fewer of them") from None
    return len(waiting)
