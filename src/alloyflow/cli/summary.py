"""Results as the terminal shows them: of a run, of a sweep, and of a table's columns."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from alloyflow.cli.terminal import DIGITS, show, show_notes, show_table
from alloyflow.wording import CAVEATS, exact, figure

if TYPE_CHECKING:
    from alloyflow.design.outcome import Designs
    from alloyflow.result import Result
    from alloyflow.tables.layout import Layout
    from alloyflow.tables.survey import ColumnSurvey

_DESIGNS_SHOWN = 5
_SETTINGS_BESIDE_SCORES = 4
_WIDEST_VALUES = 40


def data_label(label: str) -> str:
    """What to add to a title that rests on such data."""
    return f" ({CAVEATS[label]} data)" if label in CAVEATS else ""


def show_result(result: "Result") -> None:
    label = data_label(result.dataset.label)
    show()
    _show_scores(result, label)
    if result.design and not result.design.failure:
        show()
        _show_designs(result.design, result.dataset.layout, label)
    if result.comparison is not None:
        show()
        show_table(result.comparison, f"Against the paper{label}")
    assert result.folder
    show(f"\nResults: {shown_path(result.folder)}")
    if result.spec.report:
        show(f"Report:  {shown_path(result.folder / 'report.html')}")
    show(f"Run id:  {result.run_id}")


def show_comparison(folders: Sequence[Path], most: int | None = None) -> None:
    """`most` limits the runs shown for each target."""
    from alloyflow.record.compare import compare

    comparison = compare(folders)
    board, settings = comparison.leaderboard, comparison.settings
    shown = board.groupby(["target", "split", "basis"], sort=False).head(most or len(board))
    labels = set(board["data"])
    alike = [name for name in ("name", "split", "basis", "data") if board[name].nunique() == 1]
    shown = shown.drop(columns=alike).round({"q2": 3, "q2_low": 3, "q2_high": 3})
    settings = settings[settings["run"].isin(shown["run"])]
    fits_beside = len(settings.columns) - 1 <= _SETTINGS_BESIDE_SCORES
    if fits_beside:
        shown = shown.merge(settings, on="run", suffixes=(" chosen", ""), how="left")
        shown = shown[[*settings.columns, *shown.columns.drop(settings.columns)]]
        if "model chosen" in shown and (shown["model chosen"] == shown["model"]).all():
            shown = shown.drop(columns="model chosen")
    show_table(shown, f"Leaderboard{data_label(labels.pop()) if len(labels) == 1 else ''}")
    if len(shown) < len(board):
        show(f"The best {most} for each target. `alloyflow compare` with the folder below lists all.")
    if not fits_beside:
        show()
        show_table(settings, "Settings that differ")
    show_notes(comparison.notes, stdout=True)


def shown_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _show_scores(result: "Result", label: str) -> None:
    import pandas as pd

    metrics = result.metrics
    rows = metrics[metrics["chosen"] | ~metrics["model"].str.startswith("baseline_")]
    chosen = rows["final_model"].fillna("") if "final_model" in rows else ""
    table = pd.DataFrame(
        {
            "target": rows["target"],
            "model": rows["model"].where(rows["model"] != "best", "best (finally " + chosen + ")"),
            "split": rows["split"],
            "rows": rows["n"],
            "alloys": rows["n_alloys"],
            "Q²": rows["q2"].round(3),
            "MAE": rows["mae"],
            "RMSE": rows["rmse"],
            "random-split Q²": rows["q2_random_split"].round(3),
            "90% coverage": rows["coverage"].round(2),
        }
    )
    if (table["split"] == "cv").all():
        table = table.drop(columns="split")
    for_new_alloys = result.spec.validation.grouped and not result.spec.validation.column
    show_table(table, f"Held-out scores{' for new alloys' * for_new_alloys}{label}")


def _show_designs(designs: "Designs", layout: "Layout", label: str) -> None:
    """One column for each design, since a terminal has more lines than width."""
    import pandas as pd

    table = designs.table
    best = table[table["shortlist"]].head(_DESIGNS_SHOWN)
    variables = [variable.name for variable in designs.variables]
    predicted = [name for name in table.columns if name.endswith(" predicted")]
    others = [goal.column for goal in designs.objectives if goal.column not in (*variables, *predicted)]
    absent = [name for name in variables if name in layout.composition.amounts and not best[name].any()]
    lines = {
        layout.find(name).label: [exact(value) for value in best[name]]
        for name in variables
        if name not in absent
    }
    for name in predicted:
        target = name.removesuffix(" predicted")
        triples = best[[name, f"{target} lower", f"{target} upper"]].itertuples(index=False)
        lines[target] = [_with_interval(*triple) for triple in triples]
    lines |= {name: [figure(value, DIGITS) for value in best[name]] for name in others}
    shown = pd.DataFrame(
        [[name, *cells] for name, cells in lines.items()], columns=["rank", *map(str, best["rank"])]
    )
    show_table(shown, f"Shortlist from {len(table)} designs, with 90% intervals{label}")
    if absent:
        show(f"None of these has any {', '.join(layout.find(name).short for name in absent)}.")


def _with_interval(predicted: float, lower: float, upper: float) -> str:
    middle, low, high = (figure(value, DIGITS) for value in (predicted, lower, upper))
    return f"{middle} [{low}, {high}]" if low else middle


def value_range(column: "ColumnSurvey") -> str:
    if column.min is not None and column.max is not None:
        return " to ".join(dict.fromkeys(figure(end, DIGITS) for end in (column.min, column.max)))
    levels = ", ".join(column.levels or ())
    return (
        levels
        if len(levels) <= _WIDEST_VALUES
        else f"{levels[: _WIDEST_VALUES - 10]}… ({column.distinct} kinds)"
    )
