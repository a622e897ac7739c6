"""What a sweep gains: two workers against one, and many small jobs against starting them one by one.

python benchmarks/sweep.py [SMALL_JOBS] [FITTING_JOBS]
"""

import statistics
import subprocess
import sys
import tempfile
import time

import psutil

SMALL = "dataset=simulated_steel dataset.targets=[YS] model=ridge report=false explain=false"
FITTING = SMALL.replace("ridge", "random_forest") + " cache=false"
STARTED_ALONE = 3


def command(settings: str) -> list[str]:
    return [sys.executable, "-m", "alloyflow", "run", *settings.split()]


def sweep(settings: str, jobs: int) -> tuple[float, list[float]]:
    """The whole command's seconds, and the MB that it and its workers hold as each job ends."""
    megabytes, messages = [], []
    start = time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        psutil.Popen(
            command(f"-m {settings} seed=range({jobs})"),
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as driver,
    ):
        for line in driver.stderr:
            messages.append(line)
            if line.startswith("[") and len(megabytes) < jobs - 1:  # after the last, the workers may be gone
                megabytes.append(sum(one.memory_info().rss for one in (driver, *driver.children())) / 1e6)
        assert driver.wait() == 0, "".join(messages)
        return time.perf_counter() - start, megabytes


def one_by_one(settings: str) -> float:
    """The seconds for one job, in a folder whose store and cache an earlier job has made."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(STARTED_ALONE + 1):
            start = time.perf_counter()
            subprocess.run(command(f"{settings} seed={seed}"), cwd=folder, capture_output=True, check=True)
            seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def main(small_jobs: int = 100, fitting_jobs: int = 12) -> None:
    print("| Measure | Base | Sweep | Ratio |\n| --- | --- | --- | --- |")
    alone = one_by_one(SMALL) * small_jobs
    swept, megabytes = sweep(SMALL, small_jobs)
    what = f"{small_jobs} small jobs, against one by one (scaled from {STARTED_ALONE})"
    print(f"| {what} | {alone:.0f} s | {swept:.0f} s | {alone / swept:.1f}× |")
    early, late = megabytes[small_jobs // 10], megabytes[-1]
    what = "Memory after a tenth of the jobs, and at the end"
    print(f"| {what} | {early:.0f} MB | {late:.0f} MB | {late / early:.2f} |")

    # The difference between a long sweep and a short one leaves out the start-up, which no worker can share.
    long, short = (
        [sweep(f"{FITTING} compute.workers={workers}", jobs)[0] for workers in (1, 2)]
        for jobs in (fitting_jobs + 2, 2)
    )
    for what, (one, two) in {
        f"{fitting_jobs + 2} jobs of forests on one worker and on two, whole command": long,
        "The same, less a sweep of two such jobs": [a - b for a, b in zip(long, short, strict=True)],
    }.items():
        print(f"| {what} | {one:.0f} s | {two:.0f} s | {one / two:.2f}× |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
