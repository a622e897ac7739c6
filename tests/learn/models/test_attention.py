import pickle
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import skops.io

from alloyflow.errors import UserError
from alloyflow.learn.models.attention import AttentionRegressor
from alloyflow.learn.selectors import AttentionSelector

needs_torch = pytest.mark.skipif(find_spec("torch") is None, reason="needs the extra 'attention'")


def planted(rows, inputs):
    """Inputs 5, 2 and 8 act, in three shapes and three very different units. The others are decoys."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, inputs))
    y = 2 * X[:, 5] + 1.5 * np.sin(1.5 * X[:, 2]) + X[:, 8] ** 2 + 0.3 * rng.normal(size=rows)
    return X * 10.0 ** (np.arange(inputs) % 7 - 3), 800 + 50 * y


@pytest.fixture(scope="module")
def fitted():
    X, y = planted(500, 50)
    return AttentionRegressor(steps=300).fit(X[:300], y[:300]), X[300:], y[300:]


@needs_torch
def test_the_true_inputs_come_first_among_many_decoys(fitted):
    model, X, y = fitted
    assert set(np.argsort(-model.attention_weights_)[:3]) == {2, 5, 8}
    assert model.attention_weights_.sum() == pytest.approx(1)
    assert model.score(X, y) > 0.9


@needs_torch
def test_a_saved_model_is_plain_data_and_predicts_a_row_alone_as_among_others(fitted):
    model, X, _ = fitted
    stored = pickle.dumps(model)
    assert b"torch" not in stored
    for loaded in pickle.loads(stored), skops.io.loads(skops.io.dumps(model), trusted=[type(model)]):
        assert loaded.predict(X[-1:]) == pytest.approx(model.predict(X)[-1:], rel=1e-12)


@needs_torch
def test_a_seed_repeats_whatever_torchs_own_state():
    import torch

    X, y = planted(40, 9)
    predictions = []
    for seed, torch_seed in (1, 0), (1, 7), (2, 0):
        torch.manual_seed(torch_seed)
        predictions.append(
            AttentionRegressor(steps=10, device="cpu", random_state=seed).fit(X, y).predict(X).tolist()
        )
    assert predictions[0] == predictions[1] != predictions[2]


@needs_torch
def test_training_stops_early_when_it_only_memorizes_alloys():
    rng = np.random.default_rng(1)
    alloy = np.repeat(np.arange(60), 5)
    X, y = rng.normal(size=(60, 8))[alloy], rng.normal(size=60)[alloy]
    model = AttentionRegressor(steps=200, patience=50)
    assert model.fit(X, y, groups=alloy).steps_ <= 50
    assert model.fit(X, y).steps_ > 150


@needs_torch
def test_a_constant_target_or_input_does_no_harm():
    X = np.column_stack([np.arange(12.0), np.full(12, 0.1)])
    model = AttentionRegressor(steps=10)
    assert model.fit(X, np.full(12, 5.0)).predict(X) == pytest.approx(5)
    assert model.fit(X, X[:, 0]).predict([[3, 99]]) == model.predict([[3, 0.1]])


@needs_torch
def test_the_selector_keeps_the_heavy_inputs_and_those_it_must():
    selector = AttentionSelector(threshold=0.1, keep=[0], network={"steps": 200}).fit(*planted(300, 12))
    assert np.flatnonzero(selector.get_support()).tolist() == [0, 2, 5, 8]


@needs_torch
def test_the_selector_keeps_the_leading_inputs_when_none_reaches_the_threshold():
    selector = AttentionSelector(threshold=0.9, most=4, network={"steps": 10}).fit(*planted(40, 12))
    assert set(np.flatnonzero(selector.get_support())) == set(np.argsort(-selector.importances_)[:4])


@needs_torch
@pytest.mark.parametrize("settings", [{"heads": 0}, {"dropout": 30}, {"steps": 1.5}, {"device": "gpu"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(UserError, match=next(iter(settings))):
        AttentionRegressor(**settings).fit(*planted(20, 9))


def test_without_torch_the_message_has_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UserError, match=r'pip .* install "torch>=[\d.]+"\n') as refusal:
        AttentionRegressor().fit(*planted(20, 9))
    assert f'uv pip install --python "{sys.executable}" "torch' in str(refusal.value)
