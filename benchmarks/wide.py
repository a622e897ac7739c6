"""Whole commands on simulated tables of growing size, with their peak memory.

Usage: wide.py [ROWSxINPUTS ...]
"""

import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from commands import markdown, timed, timed_run

import alloyflow

SIZES = ["100x10", "100x130", "2000x10", "2000x130", "20000x30", "20000x130"]
ELEMENTS = ["C", "Mn", "Si", "Cr", "Ni", "Mo"]
ROWS_PER_ALLOY = 5


def shape(size):
    return tuple(map(int, size.split("x")))


def table(size):
    """Friedman's first function over three elements and two treatments, among decoys, with 2% blanks."""
    rows, inputs = shape(size)
    rng = np.random.default_rng(0)
    elements = rng.uniform(0.1, 1.1, (rows // ROWS_PER_ALLOY, len(ELEMENTS))).repeat(ROWS_PER_ALLOY, axis=0)
    steps = rng.uniform(0, 1, (rows, inputs - len(ELEMENTS)))
    a, b, c, d, e = *elements.T[:3], *steps.T[:2]
    strength = 400 + 20 * (
        10 * np.sin(np.pi * a * d) + 20 * (b - 0.5) ** 2 + 10 * c + 5 * e + rng.normal(size=rows)
    )
    steps[rng.random(steps.shape) < 0.02] = np.nan
    names = [*ELEMENTS, *(f"setting {i}" for i in range(steps.shape[1]))]
    return pd.DataFrame(np.hstack([elements, steps]), columns=names).assign(YS=strength).round(3)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure(size):
    with tempfile.TemporaryDirectory() as folder:
        path, settings = Path(folder) / "table.csv", ["dataset.path=table.csv", "dataset.targets=YS"]
        table(size).to_csv(path, index=False)

        def command(line):
            return timed(["-m", "alloyflow", *line.split()], folder).seconds

        run = timed_run(settings, folder)
        stages = re.findall(r"(.*): done in (.*)", Path(folder, "stderr").read_text(encoding="utf-8"))
        line = {
            "rows × inputs": size.replace("x", " × "),
            "`run`": run.seconds,
            "peak MB": run.megabytes,
            "Q²": pd.read_csv(Path(folder) / "run/metrics.csv").query("chosen")["q2"].item(),
            "of which figures": dict(stages)["Drawing"].removesuffix(" s"),
            "again with a goal": timed_run([*settings, "design.maximize=YS"], folder, "designed").seconds,
            "`suggest`": command("suggest designed"),
            "`inspect`": command("inspect table.csv"),
            "`read_table()`": seconds(alloyflow.read_table, path),
            "`predict`": command("predict run table.csv"),
            "`.predict()`": seconds(alloyflow.load(Path(folder) / "run").predict, table(size)),
        }
    print(line, stages, file=sys.stderr, flush=True)
    return line


if __name__ == "__main__":
    print(markdown(pd.DataFrame(map(measure, sys.argv[1:] or SIZES))))
