"""The `model/` folder of a run: all that predicting needs, as plain data and as fitted estimators."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alloyflow.errors import UserError
from alloyflow.formula import Formula, quote
from alloyflow.learn.outcome import Models
from alloyflow.learn.predictor import Blueprint, Predictor, prediction_columns
from alloyflow.record import packing
from alloyflow.record.table import read_dataset, write_dataset
from alloyflow.schema import Note, Spec
from alloyflow.tables.dataset import Dataset, read_like
from alloyflow.tables.new_rows import foreign_elements
from alloyflow.wording import CAVEATS, quoted, some

MODEL = "model"
_BLUEPRINTS = "blueprints.json"
_FITTED = "fitted.skops"
_MOST_CHECK_ROWS = 200
_ROWS_PER_BATCH = 5000
# As a share of the largest prediction: above what another CPU's rounding does, below what a test can measure.
_DRIFT = 1e-6


class _Learned(Spec):
    """What was learned for one target."""

    chosen: str
    blueprints: dict[str, Blueprint]
    check: dict[int, float]
    """The chosen model's predictions for some rows, which a loaded or refitted model must repeat."""


class _Blueprints(Spec):
    targets: dict[str, _Learned]


def write_model(dataset: Dataset, models: Models, folder: Path) -> tuple[Note, ...]:
    folder.mkdir()
    write_dataset(dataset, folder)
    learned = {}
    for target, predictor in models.chosen.items():
        by_name = models.predictors[target]
        chosen = next(name for name, other in by_name.items() if other is predictor)
        rows = models.training[(models.training["target"] == target) & (models.training["model"] == chosen)]
        rows = rows.iloc[:: -(-len(rows) // _MOST_CHECK_ROWS)]
        learned[target] = _Learned(
            chosen=chosen,
            blueprints={name: other.blueprint for name, other in by_name.items()},
            check=dict(zip(rows["row"].tolist(), rows["predicted"].tolist(), strict=True)),
        )
    (folder / _BLUEPRINTS).write_text(_Blueprints(targets=learned).model_dump_json(), encoding="utf-8")
    try:
        packing.save(models.chosen, folder / _FITTED)
    except packing.Unloadable as reason:
        return (Note(text=f"The models will be refitted whenever this run is used, because {reason}."),)
    return ()


def input_columns(dataset: Dataset, predictors: Mapping[str, Predictor]) -> tuple[str, ...]:
    """The columns that new rows must have, in the table's order. Derived inputs are computed from them."""
    inputs = {name for predictor in predictors.values() for name in predictor.inputs}
    sources = {source for name in inputs for source in dataset.layout.sources(Formula(quote(name)))}
    return tuple(column.name for column in dataset.layout.columns if column.name in sources)


def labelled(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """With a last column, `data`, if the table rests on simulated or stand-in data."""
    if label not in CAVEATS:
        return table
    return pd.concat([table, pd.Series(label, index=table.index, name="data", dtype="str")], axis=1)


class StoredModel:
    """The chosen model of each target, read from a `model/` folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def dataset(self) -> Dataset:
        return read_dataset(self._folder)

    @property
    def predictors(self) -> dict[str, Predictor]:
        return self._loaded[0]

    @property
    def notes(self) -> tuple[Note, ...]:
        """Whether the models had to be refitted, and how far they then drifted."""
        return self._loaded[1]

    def predict(
        self, table: Path | pd.DataFrame, **file_keys: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame, tuple[Note, ...]]:
        """The rows as they were read, their prediction columns, and what the user should know."""
        needed = input_columns(self.dataset, self.predictors)
        rows, notes = read_like(table, self.dataset.layout, needed, keep_extras=True, **file_keys)
        # Kernel models compare each new row with each training row, so batches bound the memory.
        batches = (
            rows.iloc[start : start + _ROWS_PER_BATCH] for start in range(0, len(rows), _ROWS_PER_BATCH)
        )
        predicted = pd.concat(self._predict_batch(batch) for batch in batches)
        shown = [name for name in rows if name in needed or rows[name].notna().any()]
        return rows[shown], predicted, (*self.notes, *notes, *self._unseen(rows), *self._remote(predicted))

    def _predict_batch(self, rows: pd.DataFrame) -> pd.DataFrame:
        forecasts = {target: predictor.forecast(rows) for target, predictor in self.predictors.items()}
        predicted = prediction_columns(forecasts, rows.index)
        foreign = foreign_elements(rows, self.dataset.layout).any(axis=1)
        predicted.loc[foreign, [f"{target} in_domain" for target in forecasts]] = False
        return predicted

    def _unseen(self, rows: pd.DataFrame) -> Iterator[Note]:
        for name in input_columns(self.dataset, self.predictors):
            if self.dataset.layout.find(name).kind != "category":
                continue
            new = rows[name].dropna()
            new = new[~new.isin(self.dataset.frame[name])]
            if len(new):
                values = some(map(quoted, new.unique()), 5)
                text = (
                    f"'{name}' has values that the run never saw in {len(new)} of {len(rows)} rows: {values}."
                )
                yield Note(text=text, warning=True)

    def _remote(self, predicted: pd.DataFrame) -> Iterator[Note]:
        for target in self.predictors:
            if far := int((~predicted[f"{target} in_domain"]).sum()):
                yield Note(
                    text=f"{far} of {len(predicted)} rows lie far from the data on '{target}', so the run's "
                    f"scores do not speak for them. They have '{target} in_domain' false.",
                    warning=True,
                )

    @cached_property
    def _loaded(self) -> tuple[dict[str, Predictor], tuple[Note, ...]]:
        path = self._folder / _BLUEPRINTS
        try:
            learned = _Blueprints.model_validate_json(path.read_bytes()).targets
        except (OSError, ValueError) as error:
            raise UserError(
                f"{path} is missing or damaged. `alloyflow rerun` makes the run again."
            ) from error
        try:
            return self._fitted(learned), ()
        except packing.Unloadable as reason:
            return self._refitted(learned, reason)

    def _fitted(self, learned: dict[str, _Learned]) -> dict[str, Predictor]:
        fitted, frame = packing.load(self._folder / _FITTED), self.dataset.frame
        try:
            drifts = [_drift(fitted[target], one, frame) for target, one in learned.items()]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise packing.Unloadable(f"they fail with the installed libraries: {error}") from error
        if any(drifts):
            raise packing.Unloadable("they no longer repeat the stored predictions")
        return dict(fitted)

    def _refitted(
        self, learned: dict[str, _Learned], reason: Exception
    ) -> tuple[dict[str, Predictor], tuple[Note, ...]]:
        frame, predictors, drifted = self.dataset.frame, {}, []
        for target, one in learned.items():
            predictors[target] = one.blueprints[one.chosen].refit(frame, self.dataset.alloy)
            if drift := _drift(predictors[target], one, frame):
                unit = self.dataset.layout.find(target).unit or ""
                drifted.append(f"'{target}' by up to {drift:.3g} {unit}".rstrip())
        outcome = "They repeat the stored predictions."
        if drifted:
            outcome = f"They drift from the stored predictions: {', '.join(drifted)}."
        text = f"The models were refitted from the run's table and parameters, because {reason}. {outcome}"
        return predictors, (Note(text=text, warning=bool(drifted)),)


def _drift(predictor: Predictor, learned: _Learned, frame: pd.DataFrame) -> float:
    """The largest gap to the stored predictions, or 0 where it is only rounding."""
    stored = np.array(list(learned.check.values()))
    gap = float(np.abs(predictor.forecast(frame.loc[list(learned.check)]).predicted - stored).max())
    return 0.0 if gap <= _DRIFT * np.abs(stored).max() else gap
