"""docs/extending.md, followed to the letter in a folder outside the package."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import HuberRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PAGE = (Path(__file__).parents[1] / "docs/extending.md").read_text("utf-8")
FILES = re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", PAGE, re.S | re.M)
RUN, PREDICT, RERUN = re.findall(r"^alloyflow ((?:run|predict|rerun) .*)", PAGE, re.M)


def command(line):
    """`-P` keeps the working folder off the path, as the installed command does."""
    path = os.pathsep.join([".", *filter(None, [os.environ.get("PYTHONPATH")])])
    arguments = [sys.executable, "-P", "-m", "alloyflow", *shlex.split(line)]
    done = subprocess.run(
        arguments, env=os.environ | {"PYTHONPATH": path}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_model_an_imputer_and_an_optimizer_of_ones_own(steels):
    for name, text in FILES:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    heats = steels(alloys=40, rows=1)
    heats.loc[::8, "T"] = np.nan
    heats.to_csv("heats.csv", index=False)
    inputs = heats.drop(columns="YS")
    inputs.to_csv("new_heats.csv", index=False)

    printed = command(f"{RUN} compute.workers=2 optimizer.generations=3 report=false explain=false")
    assert "The imputer 'quartile'" in printed
    assert "The optimizer my_optimizer.Jitter" in printed

    Path("conf").rename("out_of_sight")
    assert "They repeat the stored predictions" in command(PREDICT)
    filled = inputs.fillna(inputs.quantile(0.25)).assign(was_blank=inputs["T"].isna())
    huber = make_pipeline(StandardScaler(), HuberRegressor(max_iter=1000)).fit(filled, heats["YS"])
    assert pd.read_csv("predicted.csv")["YS predicted"].to_numpy() == pytest.approx(
        huber.predict(filled), rel=1e-4
    )
    assert "The results match" in command(RERUN)
