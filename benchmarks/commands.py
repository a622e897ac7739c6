"""Times whole commands, and prints tables."""

import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil

CONF = Path(__file__).resolve().parents[1] / "conf"
AUSTENITIC_TUBES = (
    'dataset.where=["water_quenched == 1 and product_form == 1 and melting == 1",'
    '"not blank(grains) and not blank(solution_time)"]'
)


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the command and its workers together."""


def timed(arguments, folder):
    """Runs Python with these arguments. Its output is left in `stdout` and `stderr` in the folder."""
    peak, start = 0, time.perf_counter()
    with Path(folder, "stdout").open("w") as out, Path(folder, "stderr").open("w") as errors:
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=out, stderr=errors)
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(one.memory_info().rss for one in (watched, *watched.children(recursive=True)))
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    if process.returncode:
        sys.exit(f"{arguments} failed:\n{Path(folder, 'stderr').read_text()}")
    return Timing(time.perf_counter() - start, peak / 1e6)


def timed_run(overrides, folder, output="run"):
    return timed(["-m", "alloyflow", "run", *overrides, f"output={output}"], folder)


def options(*groups):
    """Each built-in option of these groups, as it is typed."""
    files = [file for group in groups for file in sorted((CONF / group).glob("*.yaml"))]
    left_out = {"none"} if find_spec("torch") else {"none", "attention"}
    return [f"{file.parent.name}={file.stem}" for file in files if file.stem not in left_out]


def settings_for(option):
    """What runs this option on the tables of wide.py."""
    formula = [
        "models.formula.params.expression=a + b*Mn^c",
        "models.formula.params.constants={a: 1, b: 1, c: 1}",
    ]
    return ["dataset.targets=YS", option, *(formula if option == "model=formula" else ())]


def markdown(table):
    def cell(value):
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"

    rows = [
        list(table.columns),
        ["---"] * table.shape[1],
        *([cell(v) for v in row] for row in table.astype(object).to_numpy()),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
