import json
import os
import shutil
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import yaml

from alloyflow.compute.cache import DiskCache
from alloyflow.compute.pool import Compute
from alloyflow.errors import UserError
from alloyflow.record.entries import Entry
from alloyflow.record.find import find_run
from alloyflow.record.recording import record_refusal, recording
from alloyflow.record.store import Store
from alloyflow.record.stored import open_run
from alloyflow.record.sweep import sweeping
from alloyflow.record.tracking import TrackedRun
from alloyflow.study import run_study

COMMAND = [
    *(
        sys.executable,
        "-m",
        "alloyflow",
        "run",
        "dataset.path=heats.csv",
        "dataset.targets=[YS]",
        "model=ridge",
    ),
    *("validation.folds=2", "compute.workers=1", "explain=false", "report=false"),
]


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_folder_holds_the_results_and_what_made_them(result, record):
    saved = record(result, output="out")
    assert sorted(path.name for path in saved.folder.iterdir()) == [
        *(
            "config.yaml",
            "importance.csv",
            "metrics.csv",
            "model",
            "predictions.csv",
            "run.json",
            "table.csv",
        ),
        "trials.csv",
    ]
    assert yaml.safe_load(Path("out/config.yaml").read_text())["format"] == 1
    manifest = json.loads(Path("out/run.json").read_text())
    assert (manifest["seed"], manifest["run_id"]) == (0, saved.run_id)
    assert manifest["versions"]["pandas"] == pd.__version__
    assert ",'=water," in Path("out/table.csv").read_text().replace("\n", ",")
    assert "data" not in pd.read_csv("out/metrics.csv")


@pytest.mark.parametrize("label", ["simulated", "stand_in"])
def test_every_table_of_a_made_up_run_says_so(study, record, logged, heats, label):
    design = {"design": {"maximize": ["YS"]}, "optimizer": {"generations": 2}}
    saved = record(study(dataset={"label": label}, explain=True, **design))
    tables = {path.stem: pd.read_csv(path) for path in saved.folder.glob("*.csv")}
    tables["predict"] = open_run(saved.folder).predict_with_notes(heats)[0]
    assert len(tables["designs"]) and len(tables["importance"])
    for name, table in tables.items():
        assert table.columns[-1] == "data" and (table["data"] == label).all(), name
    assert {run.data.tags["data"] for run in logged("")} == {label}


def test_a_folder_with_another_run_is_left_alone(result, record):
    record(result, output="out")
    before = snapshot("out")
    with pytest.raises(UserError, match=r"already holds config.yaml"):
        record(result, output="out")
    assert snapshot("out") == before


@pytest.mark.parametrize("own_file", ["thesis.docx", "metrics.csv"])
def test_a_folder_with_the_users_files_is_left_alone(result, record, own_file):
    Path("out").mkdir()
    Path("out", own_file).write_text("mine")
    with pytest.raises(UserError, match=f"already holds {own_file}"):
        record(result, output="out")
    with pytest.raises(UserError, match="names the file"):
        record(result, output=f"out/{own_file}")
    assert snapshot("out") == {Path("out", own_file): b"mine"}


def test_two_commands_cannot_share_a_folder(result, record):
    with recording(result.spec.model_copy(update={"output": "out"}), result.dataset) as run:
        with pytest.raises(UserError, match="Another command is writing"):
            record(result, output="out")
        run.save(result)
    assert open_run(Path("out")).run_id


@pytest.mark.parametrize(
    ("error", "status"), [(UserError("no such luck"), "FAILED"), (KeyboardInterrupt(), "KILLED")]
)
def test_a_run_that_stops_is_not_finished_and_can_be_taken_up(result, record, logged, error, status):
    spec = result.spec.model_copy(update={"output": "out"})
    with pytest.raises(type(error)), recording(spec, result.dataset) as run:
        run.save(result)
        raise error
    [stopped] = logged()
    assert stopped.info.status == status and str(error) in stopped.data.tags["error"]
    with pytest.raises(UserError, match=f"has not finished.*{error}"):
        find_run("out")
    with pytest.raises(UserError, match="no run has finished"):
        find_run("latest")

    Path("out/notes.txt").write_text("mine")
    with pytest.raises(UserError, match="already holds"):
        record(result, output="out")
    Path("out/notes.txt").unlink()
    assert record(result, output="out").run_id == open_run(find_run("latest")).run_id


def test_four_commands_at_once_give_four_runs_in_one_experiment(heats, logged):
    heats.to_csv("heats.csv", index=False)
    commands = [
        subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        for _ in range(4)
    ]
    for command in commands:
        errors = command.communicate()[1]
        assert command.returncode == 0, errors
        assert "mlflow" not in errors.lower()
    runs = logged()
    assert [run.info.status for run in runs] == ["FINISHED"] * 4
    assert {open_run(folder).run_id for folder in Path("outputs").iterdir()} == {
        run.info.run_id for run in runs
    }


def test_runs_that_start_together_share_one_data_set(result, record, logged):
    record(result, tracking={"experiment": "another"})
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(record, [result] * 6))
    assert [len(run.inputs.dataset_inputs) for run in logged()] == [1] * 6


def test_a_killed_run_is_closed_by_the_next_command_and_a_live_one_is_not(result, record, logged):
    record(result)
    script = (
        "import sys; from alloyflow.record import entries, store, tracking\n"
        "run = tracking.TrackedRun(store.Store.at(None), 'alloyflow', entries.Entry('doomed', {}, {}))\n"
        "print(run.run_id, flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        doomed = f"attributes.run_id = '{other.stdout.readline().decode().strip()}'"
        record(result)
        assert logged(doomed)[0].info.status == "RUNNING"
        other.kill()
    record(result)
    assert logged(doomed)[0].info.status == "KILLED"


def test_a_killed_run_that_was_then_deleted_is_no_obstacle(result, record):
    store = Store.at(None)
    killed = TrackedRun(store, "alloyflow", Entry("doomed", {}, {}))
    store.connect().delete_run(killed.run_id)
    killed.abandon()
    assert record(result).run_id
    assert not list(Path("mlruns/.running").iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_clear_error_and_the_fits_survive(result, record, logged, monkeypatch):
    def fit():
        return run_study(result.spec, result.dataset, Compute(disk=DiskCache(Path("cache"), 1e9)))

    spec = result.spec.model_copy(update={"output": "out"})
    with pytest.raises(UserError, match=r"no room.*No space left"), recording(spec, result.dataset) as run:
        (run.folder / "predictions.csv").symlink_to("/dev/full")
        run.save(fit())
    assert logged()[0].info.status == "FAILED"
    with pytest.raises(UserError, match="has not finished"):
        find_run("out")

    monkeypatch.setattr("sklearn.linear_model.Ridge.fit", lambda *_: pytest.fail("fitted again"))
    pd.testing.assert_frame_equal(record(fit(), output="out").metrics, result.metrics)


def test_a_moved_project_with_an_awkward_name_keeps_working(
    result, record, heats, mlflow, tmp_path, monkeypatch
):
    old, new = tmp_path / "alloy work 100%", tmp_path / "12%25 Cr? #2 ré"
    old.mkdir()
    monkeypatch.chdir(old)
    first = record(result, output="results/first")
    expected = open_run(first.folder).predict_with_notes(heats)[0]
    monkeypatch.chdir(tmp_path)
    shutil.move(old, new)
    monkeypatch.chdir(new)

    assert find_run(first.run_id[:6]) == Path("results/first")
    pd.testing.assert_frame_equal(open_run(find_run("latest")).predict_with_notes(heats)[0], expected)
    client = Store.at(None).connect()
    for run_id in (first.run_id, record(result).run_id):
        assert "metrics.csv" in [artifact.path for artifact in client.list_artifacts(run_id)]
        [model] = client.get_run(run_id).outputs.model_outputs
        location = client.get_logged_model(model.model_id).artifact_location
        assert mlflow.artifacts.load_dict(f"{location}/dataset.json")["name"] == "table"
    assert [path.name for path in tmp_path.iterdir()] == [new.name]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_folder_whose_name_is_no_text_costs_no_results(result, record, tmp_path, monkeypatch):
    project = tmp_path / os.fsdecode("Stähle".encode("latin-1"))
    project.mkdir()
    monkeypatch.chdir(project)
    with pytest.raises(UserError, match=r"results are in .*out.*no text.*tracking.uri"):
        record(result, output="out")
    assert len(open_run(Path("out")).metrics) == len(result.metrics)
    assert list(tmp_path.iterdir()) == [project]


def test_a_store_that_is_deleted_between_runs_is_made_again(result, record, logged):
    record(result)
    shutil.rmtree("mlruns")
    assert [record(result).run_id] == [run.info.run_id for run in logged()]


def test_a_damaged_store_costs_no_results(result, record):
    Path("mlruns").mkdir()
    Path("mlruns/mlflow.db").write_text("this is no database" * 100)
    with pytest.raises(UserError, match=r"results are in .*out.*not a database"):
        record(result, output="out")
    assert len(open_run(Path("out")).metrics) == len(result.metrics)


def test_a_deleted_experiment_is_named_with_the_way_out(result, record, logged):
    record(result)
    Store.at(None).connect().delete_experiment(logged()[0].info.experiment_id)
    with pytest.raises(UserError, match=r"was deleted.*tracking.experiment"):
        record(result)


def test_a_remote_server_gets_the_run_and_no_password_is_kept(
    result, record, logged, serve, mlflow, tmp_path, capfd
):
    server = Store.at("server")
    server.connect()
    with serve(
        "server", "--backend-store-uri", server.uri, "--artifacts-destination", "server/files"
    ) as address:
        tracking = {"uri": f"http://ada:hunter2@{address}"}
        saved = record(result, tracking=tracking)
        [run] = logged(uri=f"http://{address}")
        assert (run.info.run_id, run.info.status) == (saved.run_id, "FINISHED")
        [copy] = Path("server/files").rglob("run.json")
        assert open_run(copy.parent).run_id == saved.run_id

    # The server has now stopped.
    with pytest.raises(UserError, match=f"results are in .*out.* at http://{address} .*refused") as raised:
        record(result, tracking=tracking, output="out")
    assert open_run(find_run("latest")).predictors
    shown = "".join(traceback.format_exception(raised.value))
    assert "hunter2" not in f"{shown}{capfd.readouterr()}{saved.spec.model_dump()}"
    assert not [path for path, content in snapshot(tmp_path).items() if b"hunter2" in content]
    assert not Path("mlruns/mlflow.db").exists()

    # Results that MLflow lacks give way to the same study, and to no other.
    with pytest.raises(UserError, match="already holds"):
        record(result, output="out", seed=1)
    assert record(result, output="out").run_id


def test_a_sweep_is_grouped_with_its_keys_as_parameters(result, record, logged):
    with sweeping(result.spec) as sweep:
        folders = [
            record(result, sweep.job(i, {"models.ridge.params.alpha": f"{i}.5"})).folder for i in (0, 1)
        ]
        record_refusal(result.spec, sweep.job(2, {"dataset.where": "Zr > 1"}), UserError("no column 'Zr'"))
    assert [folder.name for folder in folders] == ["000_alpha=0.5", "001_alpha=1.5"]
    refused, second, first = logged(f"tags.sweep = '{sweep.name}' and tags.kind = 'study'")
    assert (first.info.run_name, second.data.params["models.ridge.params.alpha"]) == ("alpha=0.5", "1.5")
    assert (refused.info.status, refused.data.tags["error"]) == ("FAILED", "no column 'Zr'")
    assert len(logged("params.`models.ridge.params.alpha` = '1.5' and tags.kind = 'model'")) == 1


def test_a_sweep_takes_up_its_own_folder_only_while_unfinished(result, record):
    spec = result.spec.model_copy(update={"output": "out"})
    with pytest.raises(KeyboardInterrupt), sweeping(spec) as sweep:
        record(result, sweep.job(0, {}))
        raise KeyboardInterrupt
    with pytest.raises(UserError, match="already holds"):
        record(result, output="out")
    with pytest.raises(UserError, match="already holds"), sweeping(spec.model_copy(update={"seed": 7})):
        pass
    with sweeping(spec) as sweep, suppress(UserError), recording(spec, result.dataset, sweep.job(0, {})):
        raise UserError("One job fails, and the sweep goes on to its end.")
    with sweeping(spec) as sweep:
        record(result, sweep.job(0, {}))
        with pytest.raises(UserError, match="already holds"):
            record(replace(result, spec=result.spec.model_copy(update={"seed": 7})), sweep.job(0, {}))
    with pytest.raises(UserError, match="already holds"), sweeping(spec):
        pass
