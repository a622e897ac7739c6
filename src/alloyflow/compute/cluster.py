"""Workers on a Dask cluster: one started here, one that exists, or one made of Slurm jobs."""

import logging
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

from alloyflow.compute.fingerprint import numerics_versions
from alloyflow.compute.spec import ComputeSpec
from alloyflow.compute.tasks import ONE_THREAD, Outcome, WorkerDiedError, run_batch, silence
from alloyflow.errors import UserError, needs_extra

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_CONNECT = 10
# Relative, because the job script quotes no path. A job starts in the folder that it was submitted from.
_SLURM_FOLDER = Path(".alloyflow-cache/slurm")
# A round trip through the scheduler takes about 10 ms, which a second batch on its way hides.
_BATCHES_PER_WORKER = 2


class ClusterWorker:
    """A place for one batch. The scheduler says where it runs, and moves it if a worker dies."""

    def __init__(self, client: Any, wait: float) -> None:
        self._client = client
        self._wait = wait
        self._versions = numerics_versions()

    def run(self, batch: Sequence[bytes]) -> list[Outcome]:
        from distributed import KilledWorker

        try:
            future = self._client.submit(_run_if_alike, self._versions, tuple(batch), pure=False)
            while True:
                try:
                    return future.result(timeout=self._wait)
                except TimeoutError:
                    _wait_for_a_worker(self._client, self._wait)
        except KilledWorker as error:
            raise WorkerDiedError("on the cluster") from error
        except ModuleNotFoundError as error:
            raise UserError(f"The cluster's workers need what is installed here: {error}.") from error
        except Exception as error:
            if isinstance(error, UserError) or self._client.status == "running":
                raise
            raise UserError(
                "The connection to the Dask scheduler was lost. The same command will go on from the "
                "finished fits."
            ) from error


def _run_if_alike(expected: dict[str, str], batch: Sequence[bytes]) -> list[Outcome]:
    """Other versions would give other numbers, and put them in the cache under this machine's name."""
    found = numerics_versions()
    for name, version in expected.items():
        if found.get(name, version) != version:
            raise UserError(
                f"A worker has another {name} ({found[name]}, not {version}). Install the same there."
            )
    return run_batch(batch)


@contextmanager
def cluster_workers(spec: ComputeSpec, count: int) -> Iterator[list[ClusterWorker]]:
    if not (find_spec("distributed") and (spec.kind == "dask" or find_spec("dask_jobqueue"))):
        raise needs_extra(f"compute={spec.kind}", "cluster")
    import dask
    from distributed import Client

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        # Dask's own retries would hide which task kills its worker.
        stack.enter_context(dask.config.set({"distributed.scheduler.allowed-failures": 1}))
        start = _slurm_cluster if spec.kind == "slurm" else _local_cluster
        target = spec.address or stack.enter_context(start(spec, count))
        try:
            client = stack.enter_context(
                Client(target, timeout=min(spec.wait, _SECONDS_TO_CONNECT), set_as_default=False)
            )
        except (OSError, ValueError, TypeError) as error:
            raise UserError(f"No Dask scheduler answers at compute.address={spec.address}: {error}") from None
        _wait_for_a_worker(client, spec.wait)
        if spec.address:
            count = spec.workers or sum(client.nthreads().values())
        yield [ClusterWorker(client, spec.wait) for _ in range(count * _BATCHES_PER_WORKER)]


def _wait_for_a_worker(client: Any, seconds: float) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        raise UserError(
            f"The cluster has had no worker for {seconds:g} s. Start some, or raise compute.wait. "
            "The same command will go on from the finished fits."
        ) from None


def _local_cluster(spec: ComputeSpec, count: int) -> Any:
    from distributed import LocalCluster

    from alloyflow.compute.tls import RunSecurity

    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        security=RunSecurity.temporary(),  # other users of this machine can reach loopback too
        memory_limit=0,
        silence_logs=logging.CRITICAL,
        env=ONE_THREAD,
        preload=[__name__],
    )


def dask_setup(worker: Any) -> None:
    """Dask calls this in each worker of the local cluster, which would otherwise share the terminal."""
    silence(1, 2)


@contextmanager
def _slurm_cluster(spec: ComputeSpec, count: int) -> Iterator[Any]:
    from dask_jobqueue import SLURMCluster

    from alloyflow.compute.tls import RunSecurity

    if not which("sbatch"):
        raise UserError(
            "compute=slurm needs the command `sbatch`. Run alloyflow on the cluster's login node."
        )
    _SLURM_FOLDER.mkdir(parents=True, exist_ok=True)
    slurm = spec.slurm
    where = {"host": slurm.host} if slurm.host else {}
    with SLURMCluster(
        job_name="alloyflow",
        cores=1,
        processes=1,
        memory=slurm.memory,
        walltime=slurm.walltime,
        queue=slurm.queue,
        account=slurm.account,
        interface=slurm.interface,
        log_directory=str(_SLURM_FOLDER),
        python=shlex.quote(sys.executable),
        job_script_prologue=[f"export {name}={value}" for name, value in ONE_THREAD.items()],
        worker_extra_args=["--no-dashboard", "--dashboard-address", f"{_LOOPBACK}:0"],
        security=RunSecurity.temporary(),
        shared_temp_directory=str(_SLURM_FOLDER),  # for this run's keys, readable by the user alone
        silence_logs="critical",
        scheduler_options={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0", **where},
    ) as cluster:
        cluster.adapt(minimum_jobs=count, maximum_jobs=count)  # replaces a job that reaches its walltime
        yield cluster
