import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from alloyflow.config.compose import compose
from alloyflow.config.overrides import parse_override
from alloyflow.errors import UserError
from alloyflow.learn.predictor import Member, prediction_columns
from alloyflow.learn.setup import plan_targets
from alloyflow.record import packing
from alloyflow.record.model import StoredModel, write_model

CONF = Path(__file__).parents[2] / "conf"
OPTIONS = [
    f"{group}={path.stem}"
    for group in ("model", "imputer", "descriptors")
    for path in sorted(CONF.glob(f"{group}/*"))
]


class OwnRidge(Ridge):
    """A user's estimator, which is on no list."""


@pytest.fixture
def folder(result, tmp_path):
    write_model(result.dataset, result.models, tmp_path / "model")
    return tmp_path / "model"


def expected(result):
    frame = result.dataset.frame
    return prediction_columns({t: p.forecast(frame) for t, p in result.models.chosen.items()}, frame.index)


@pytest.mark.parametrize("option", OPTIONS)
def test_every_built_in_option_loads_without_a_refit(option, result, tmp_path):
    if option == "model=attention":
        pytest.importorskip("torch")
    given = [option, "budget=quick", "dataset.targets=[YS]"]
    given += [] if option.startswith("model=") else ["model=decision_tree"]
    given += ["models.formula.params.expression=900 + 800*C"] * (option == "model=formula")
    [plan] = plan_targets(compose([parse_override(text) for text in given], table_given=True), result.dataset)
    [model] = plan.models.values()
    members = [
        Member(name=name, model=one, weight=1) for name, one in (model.members or {"one": model}).items()
    ]
    [simple] = result.models.chosen.values()
    blueprint = simple.blueprint.model_copy(update={"setup": plan.setup, "members": tuple(members)})
    predictor = blueprint.refit(result.dataset.frame, result.dataset.alloy)

    packing.save(predictor, tmp_path / "fitted")
    frame = result.dataset.frame.assign(C=lambda table: table["C"] * 1.01)
    before, after = predictor.forecast(frame), packing.load(tmp_path / "fitted").forecast(frame)
    np.testing.assert_array_equal(after.predicted, before.predicted)
    np.testing.assert_array_equal(after.remoteness, before.remoteness)


def test_the_stored_model_predicts_as_the_fresh_one(result, folder, heats):
    model = StoredModel(folder)
    pd.testing.assert_frame_equal(model.predict(heats)[1], expected(result), check_exact=True)
    assert model.notes == ()
    pd.testing.assert_frame_equal(model.dataset.frame, result.dataset.frame, check_exact=True)
    assert model.dataset.alloy.tolist() == result.dataset.alloy.tolist()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:500])])
def test_models_that_do_not_load_are_refitted(result, folder, heats, damage):
    damage(folder / "fitted.skops")
    model = StoredModel(folder)
    pd.testing.assert_frame_equal(model.predict(heats)[1], expected(result))
    [note] = model.notes
    assert "refitted" in note.text and "repeat the stored" in note.text and not note.warning


def test_a_users_own_estimator_is_refitted_and_not_loaded(result, folder):
    [(target, predictor)] = result.models.chosen.items()
    fitted = replace(predictor.fitted[0], estimator=OwnRidge())
    packing.save({target: replace(predictor, fitted=(fitted,))}, folder / "fitted.skops")
    assert "OwnRidge, which alloyflow does not load" in StoredModel(folder).notes[0].text


def test_drift_from_the_stored_predictions_is_reported(folder):
    stored = json.loads((folder / "blueprints.json").read_text())
    stored["targets"]["YS (MPa)"]["check"]["3"] += 12.5
    (folder / "blueprints.json").write_text(json.dumps(stored))
    [note] = StoredModel(folder).notes
    assert note.warning and "'YS (MPa)' by up to 12.5 MPa" in note.text


def test_a_changed_table_is_refused(folder):
    table = pd.read_parquet(folder / "table.parquet")
    table.loc[0, "C"] += 0.001
    table.to_parquet(folder / "table.parquet")
    with pytest.raises(UserError, match="damaged or was changed"):
        _ = StoredModel(folder).dataset


def test_unseen_categories_and_remote_rows_are_flagged(folder, heats):
    rows = heats.iloc[[0, 0, 0]].assign(quench=["oil", "brine", "oil"], C=[heats.at[0, "C"]] * 2 + [2.5])
    _, predicted, notes = StoredModel(folder).predict(rows)
    assert predicted["YS (MPa) in_domain"].tolist() == [True, False, False]
    warnings = " ".join(note.text for note in notes if note.warning)
    assert "never saw in 1 of 3 rows: 'brine'" in warnings and "2 of 3 rows lie far" in warnings


def test_an_element_that_the_table_lacks_puts_a_row_outside_the_domain(folder, heats):
    _, predicted, _ = StoredModel(folder).predict(heats.iloc[[0, 0]].assign(Nb=[0, 0.05]))
    assert predicted["YS (MPa) in_domain"].tolist() == [True, False]


def test_missing_columns_are_named(folder, heats):
    with pytest.raises(UserError, match=r"'Cr'.*'T'"):
        StoredModel(folder).predict(heats.drop(columns=["Cr", "T"]))


def test_batches_keep_the_order_of_the_rows(result, folder, heats):
    picks = np.random.default_rng(0).integers(len(heats), size=12_000)
    predicted = StoredModel(folder).predict(heats.iloc[picks])[1]
    np.testing.assert_allclose(predicted.to_numpy(float), expected(result).to_numpy(float)[picks])
