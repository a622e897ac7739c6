"""One fit of every model, imputer and selector, and one explanation, on tables of growing size.

A run with five folds makes 21 such fits. The seconds are processor time on one thread.
Usage: parts.py [ROWSxINPUTS | GROUP=OPTION ...]
"""

import multiprocessing
import os
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import psutil
from commands import markdown, options, settings_for
from threadpoolctl import threadpool_limits
from wide import shape, table

SIZES = ["100x10", "100x130", "2000x10", "2000x130", "20000x10", "20000x130"]
PATIENCE = 20
"""The seconds after which a step is given up, on larger tables too."""
held = {}


def read(size, option):
    from alloyflow.config.compose import compose
    from alloyflow.config.overrides import parse_override
    from alloyflow.learn.setup import plan_targets
    from alloyflow.running import read_dataset

    spec = compose([parse_override(each) for each in settings_for(option)], table_given=True)
    dataset = read_dataset(spec, table(size))
    [held["plan"]] = plan_targets(spec, dataset)
    rows = held["plan"].setup.rows(dataset.frame, dataset.alloy)
    held["rows"] = rows.without(rows.inner_fold == 0)


def prepare():
    from alloyflow.learn.preparation import prepare

    _, held["fold"] = prepare(held["plan"].setup, held["rows"])


def fit():
    from alloyflow.learn.fitting import fit

    [model] = held["plan"].models.values()
    held["members"] = [fit(held["fold"], member) for member in model.parts]
    for fitted in held["members"]:
        fitted.predict(held["fold"].held_out)


def explain():
    from alloyflow.learn.explain import attribute

    for fitted in held["members"]:
        attribute(fitted, held["fold"].train[:200], held["fold"].train[-50:], 0)


def seconds(step):
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        start = time.process_time()
        step()
        return time.process_time() - start


class Runner:
    """A process that can be stopped in mid-fit, and whose peak memory is one part's."""

    def __init__(self, option, steps):
        self.option, self.steps, self.pool, self.peak = option, steps, None, 0

    def time(self, size, count):
        """The seconds of the first `count` steps, or of fewer if one takes too long."""
        if self.pool is None:
            self.pool = multiprocessing.get_context("spawn").Pool(1)
            self.process = self.pool.apply(os.getpid)
            self.time("40x10", len(self.steps))  # loads the libraries
        self.pool.apply(read, (size, self.option))
        times, worker = [], psutil.Process(self.process)
        for step in self.steps[:count]:
            deadline, answer = worker.cpu_times().user + PATIENCE, self.pool.apply_async(seconds, (step,))
            while not answer.ready():
                self.peak = max(self.peak, worker.memory_info().rss)
                if worker.cpu_times().user > deadline:
                    self.stop()
                    return times
                answer.wait(0.05)
            times.append(answer.get())
        return times

    def stop(self):
        if self.pool:
            self.pool.terminate()
        self.pool = None


def measure(option, sizes):
    steps = [prepare, fit, explain] if option.startswith("model=") else [prepare]
    runner, line, reached = Runner(option, steps), {"part": f"`{option}`"}, {}
    for size in sizes:
        smaller = [
            count for other, count in reached.items() if np.less_equal(shape(other), shape(size)).all()
        ]
        count, first = min(smaller, default=len(steps)), int(len(steps) > 1)
        times = runner.time(size, count) if count > first else []
        reached[size] = len(times)
        shown = [f"{max(round(each, 2), 0.01):.2g}" for each in times[first:]]
        line[size] = " + ".join(shown + [f"over {PATIENCE}"] * (len(times) < len(steps)))
    runner.stop()
    line["peak MB"] = round(runner.peak / 1e6, -1)
    print(line, file=sys.stderr, flush=True)
    return line


if __name__ == "__main__":
    sizes = [each for each in sys.argv[1:] if "=" not in each] or SIZES
    parts = [each for each in sys.argv[1:] if "=" in each]
    with ThreadPoolExecutor(psutil.cpu_count(logical=False)) as threads:
        lines = threads.map(
            partial(measure, sizes=sizes), parts or options("model", "imputer", "descriptors", "selector")
        )
        print(markdown(pd.DataFrame(lines).rename(columns=lambda name: name.replace("x", " × "))))
