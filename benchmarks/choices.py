"""A whole run with each built-in option, from the command line and from Python, where the workers stay warm.

Usage: choices.py [GROUP=OPTION ...]. All else is as cheap as it can be: ridge, and no report.
"""

import contextlib
import sys
import tempfile
import time

import pandas as pd
from commands import markdown, options, settings_for, timed_run
from wide import table

import alloyflow

SMALL, LARGER = "100x10", "2000x10"
BY_GROUP = {
    "search": ["model=lightgbm", "search.trials=12", "validation=holdout"],
    "optimizer": ["design.maximize=[YS]", "design.minimize=[cost]"],
}


def in_python(frame, settings):
    start = time.perf_counter()
    alloyflow.run(frame, settings)
    return time.perf_counter() - start


def measure(option):
    group = option.partition("=")[0]
    settings = ["model=ridge"] * (group not in ("model", "search")) + BY_GROUP.get(group, [])
    settings += [*settings_for(option), "report=false", "cache=false"]
    seconds = timed_run(["dataset.path=table.csv", *settings], ".", option.replace("=", "-")).seconds
    line = {"option": f"`{option}`", f"command, {SMALL}": seconds}
    line |= {f"Python, {size}": in_python(table(size), settings) for size in (SMALL, LARGER)}
    print(line, file=sys.stderr, flush=True)
    return line


if __name__ == "__main__":
    chosen = sys.argv[1:] or options("model", "imputer", "descriptors", "selector", "search", "optimizer")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        table(SMALL).to_csv("table.csv", index=False)
        in_python(table(SMALL), [*settings_for("model=ridge"), "report=false"])
        print(
            markdown(pd.DataFrame(map(measure, chosen)).rename(columns=lambda name: name.replace("x", " × ")))
        )
