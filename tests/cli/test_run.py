"""The commands from end to end, on a small made-up table."""

import contextlib
import io
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import alloyflow
from alloyflow.cli.main import main

EXPERIMENT = """
model: ridge
dataset: {path: heats (1).csv, targets: [YS], label: simulated}
validation: {folds: 2}
compute: {workers: 1}
report: false
explain: false
budget: quick
"""
GOALS = "experiment=small design.maximize=YS optimizer.generations=3"


def command(line):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(shlex.split(line))
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    rng = np.random.default_rng(0)
    heats = pd.DataFrame({"C (wt%)": rng.uniform(0.1, 0.9, 36), "Mn (wt%)": rng.uniform(0.2, 2, 36)}).round(2)
    heats["YS (MPa)"] = 200 + 900 * heats["C (wt%)"] + 80 * heats["Mn (wt%)"] + rng.normal(0, 5, 36)
    heats.to_csv(folder / "heats (1).csv", index=False)
    (folder / "experiments").mkdir()
    (folder / "experiments/small.yaml").write_text(EXPERIMENT)
    with contextlib.chdir(folder):
        return SimpleNamespace(folder=folder, heats=heats, printed=command(f"run {GOALS} output=first"))


@pytest.fixture(autouse=True)
def in_project(working_folder, first_run, monkeypatch):
    monkeypatch.chdir(first_run.folder)


def cached():
    return {path.name for path in Path(".alloyflow-cache").iterdir()}


def test_a_run_ends_with_its_scores_its_designs_and_where_they_lie(first_run):
    printed = first_run.printed
    assert printed.status == 0, printed.err
    metrics, designs = pd.read_csv("first/metrics.csv"), pd.read_csv("first/designs.csv")
    (score,) = [line.split() for line in printed.out.splitlines() if " ridge " in line]
    assert float(score[5]) == round(metrics.loc[metrics["chosen"], "q2"].item(), 3) > 0.9
    (carbon,) = [line.split() for line in printed.out.splitlines() if line.startswith("C (wt%)")]
    assert float(carbon[2]) == designs.loc[0, "C (wt%)"]
    assert printed.out.count("(simulated data)") == 2
    assert "Results: first" in printed.out
    assert "Inputs: C (wt%), Mn (wt%)" in printed.err
    assert "\x1b" not in printed.out + printed.err


def test_new_goals_refit_nothing_and_impossible_ones_exit_2_with_the_models_saved():
    before = cached()
    printed = command(f"run {GOALS} 'design.constraints=[YS >= 5000]' output=impossible")
    assert printed.status == 2
    assert "YS >= 5000" in printed.err.partition("Error:")[2]
    assert "Held-out scores" in printed.out
    assert len(cached() - before) == 1  # the design itself
    assert command("predict impossible 'heats (1).csv'").status == 0


def test_predict_gives_the_same_on_standard_output_in_a_file_and_in_python():
    new = pd.DataFrame({"Mn (wt%)": [1.0], "C (wt%)": [0.5]})
    new.to_csv("new.csv", index=False)
    shown = pd.read_csv(io.StringIO(command("predict first new.csv").out))
    assert shown["YS (MPa) predicted"].item() == pytest.approx(200 + 450 + 80, abs=15)
    assert command("predict first new.csv --out made/here.csv").out == ""
    pd.testing.assert_frame_equal(pd.read_csv("made/here.csv"), shown)
    in_python = alloyflow.load(Path("first")).predict(new)
    assert in_python["YS (MPa) predicted"].item() == pytest.approx(shown["YS (MPa) predicted"].item())
    assert command("predict first new.csv --out ./new.csv").status == 2
    assert "Name it made.csv" in command("predict first new.csv --out made.xlsx").err
    assert "may hold results" in command("suggest first --out made/here.csv").err
    pd.testing.assert_frame_equal(pd.read_csv("new.csv"), new)


def test_suggest_chooses_among_candidates():
    stock = pd.DataFrame({"C (wt%)": [0.2, 0.85, 0.3], "Mn (wt%)": [0.5, 1.7, 0.9]})
    stock.to_csv("stock.csv", index=False)
    printed = command("suggest first -n 1 --candidates stock.csv")
    assert pd.read_csv(io.StringIO(printed.out))["C (wt%)"].tolist() == [0.85], printed.err


def test_a_sheet_says_that_its_data_is_simulated_and_still_reads_back():
    assert command("suggest first -n 1 --out round.csv").status == 0
    sheet = pd.read_csv("round.csv")
    assert sheet["data"].tolist() == ["simulated"]
    sheet.assign(**{"YS (MPa)": 1150}).to_csv("round.csv", index=False)
    table = alloyflow.read_table(["heats (1).csv", "round.csv"])
    assert (len(table), "data" in table) == (37, False)


def test_rerun_says_whether_the_results_match():
    printed = command("rerun first")
    assert (printed.status, "The results match" in printed.out) == (0, True), printed.out


def test_a_sweep_goes_on_past_a_failed_job_and_gives_the_numbers_of_a_single_run():
    printed = command(
        "run -m experiment=small dataset.targets=YS,UTS seed=0,1 compute.workers=2 cache=false output=swept"
    )
    assert printed.status == 2, printed.err
    assert "2 of 4 jobs failed:\n  dataset.targets=UTS seed=0: " in printed.err
    assert printed.err.count("Inputs: ") == 1
    assert printed.out.count(" ridge ") == 2
    assert command("compare swept").out.count(" ridge ") == 2
    (same_seed,) = Path("swept").glob("000*")
    for table in ("metrics.csv", "predictions.csv"):
        assert (same_seed / table).read_text() == Path("first", table).read_text()


def test_python_takes_a_frame_and_the_same_settings(first_run, capsys):
    frame = pd.read_csv("heats (1).csv")
    result = alloyflow.run(
        "experiment=small", {"dataset.path": frame}, dataset={"targets": ("YS",)}, seed=np.int64(0)
    )
    assert result.metrics["mae"].tolist() == pytest.approx(pd.read_csv("first/metrics.csv")["mae"].tolist())
    assert result.designs is None
    assert "<table" in result._repr_html_()
    assert alloyflow.load().folder == result.folder
    assert capsys.readouterr() == ("", "")
    with pytest.raises(alloyflow.UserError, match="Did you mean 'search'"):
        alloyflow.run(frame, serach="bayes")


def test_the_cache_can_be_cleared(tmp_path, monkeypatch):
    shutil.copytree(".alloyflow-cache", tmp_path / ".alloyflow-cache")
    monkeypatch.chdir(tmp_path)
    assert " 0.0 MB" not in command("cache").out
    assert command("cache clear").status == 0
    assert not cached()
