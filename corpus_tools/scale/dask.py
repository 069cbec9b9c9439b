"""Carries out a partitioned run on a Dask cluster."""

from contextlib import ExitStack

from tqdm import tqdm

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.extras import require

from .partitions import Run

LOCAL = "local"


def carry_out(run: Run, scheduler: str, jobs: int | None, progress: bool) -> int:
    """`scheduler` is an address, or "local" for a cluster on this machine. Returns the partitions done."""
    require("dask", "distributed")
    from distributed import Client, LocalCluster, as_completed

    waiting = run.start()
    if not waiting:
        return 0
    with ExitStack() as stack:
        if scheduler == LOCAL:
            cluster = LocalCluster(n_workers=jobs, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
            scheduler = stack.enter_context(cluster).scheduler_address
        try:
            client = stack.enter_context(Client(scheduler))
        except (OSError, ValueError):
            raise InputError(f'cannot reach a Dask scheduler at {scheduler}; give its address, or "local"') from None
        tasks = [client.submit(partition.write, run.labeller, run.fingerprint, pure=False) for partition in waiting]
        for task in tqdm(as_completed(tasks), "Partitions", len(tasks), disable=not progress):
            task.result()
    return len(waiting)
