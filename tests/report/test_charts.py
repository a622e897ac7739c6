"""The figures: what they plot, and that every label can be read."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from alloyflow.report.charts.chart import chart, file_stems
from alloyflow.report.drawings import explanations, models
from alloyflow.report.drawings.style import style
from alloyflow.report.drawings.text import all_fitted
from alloyflow.report.page import plan_charts
from alloyflow.report.view import View


def unreadable(planned, monkeypatch):
    """The texts that leave the figure or lie on one another."""
    boxes, draw = [], Text.draw

    def draw_and_note(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes.append((text.get_text(), text.get_window_extent(renderer).padded(-2)))

    with style(), monkeypatch.context() as patch:
        patch.setattr(Text, "draw", draw_and_note)
        figure = planned.draw(**planned.data).figure
        FigureCanvasAgg(figure).draw()
    assert boxes
    outside = [text for text, box in boxes if (box.min < 0).any() or (box.max > figure.bbox.max).any()]
    crossed = [(a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]
    return [(planned.kind, fault) for fault in outside + crossed]


def one_of_each_kind(result):
    return {each.kind: each for each in reversed(plan_charts(View(result)))}


def test_no_label_is_cut_off_or_overlaps_in_a_study_with_designs(designed, monkeypatch):
    charts = one_of_each_kind(designed)
    assert {"pareto", "radar", "element_pairs", "optimizer_history", "blanks", "recovered"} <= set(charts)
    assert [fault for each in charts.values() for fault in unreadable(each, monkeypatch)] == []


def test_nor_with_8_targets_and_130_long_names(study, monkeypatch):
    random = np.random.default_rng(0)
    names = [f"Some quantity with a very long and tiresome name, number {i} of 130 (mm)" for i in range(130)]
    frame = pd.DataFrame(random.normal(size=(40, 130)) * 1e5, columns=names)
    targets = {f"A property measured in a laboratory, sort {i} (MPa)": 10.0 ** (2 * i - 6) for i in range(8)}
    frame = frame.assign(**{name: frame[names[0]] * size for name, size in targets.items()})
    charts = one_of_each_kind(study(frame, **{"dataset.targets": list(targets), "validation.folds": 2}))
    assert [fault for each in charts.values() for fault in unreadable(each, monkeypatch)] == []


def test_nor_with_rival_models_a_search_descriptors_and_an_equation(study, steels, monkeypatch):
    settings = {"dataset.targets": ["YS"], "dataset.ignore": ["noise"], "validation.folds": 2}
    settings |= {"search.trials": 3, "search.models": ["ridge"], "models.symbolic.params.generations": 3}
    rivals = one_of_each_kind(study(steels, model=["ridge", "symbolic"], search="random", **settings))
    settings = {"dataset.targets": ["YS"], "validation.folds": 2}
    described = one_of_each_kind(study(steels, descriptors="elemental", selector="correlation", **settings))
    charts = [
        *(
            rivals[kind]
            for kind in ("leaderboard", "convergence", "shap_by_model", "equation", "equation_front")
        ),
        *(described[kind] for kind in ("selection", "elements", "shap_beeswarm")),
    ]
    assert [fault for each in charts for fault in unreadable(each, monkeypatch)] == []


def test_a_parity_plot_shows_the_held_out_predictions(designed):
    planned = one_of_each_kind(designed)["parity"]
    with style():
        [axes] = planned.draw(**planned.data).figure.axes
    held_out = designed.predictions.query("target == 'YS (MPa)' and model == 'ridge'")
    _, training, shown, _ = axes.lines
    np.testing.assert_array_equal(shown.get_xydata(), held_out[["measured", "predicted"]])
    assert not np.allclose(np.sort(training.get_ydata()), np.sort(shown.get_ydata()))


@pytest.mark.parametrize(
    ("measured", "share", "band"),
    [
        ([100, 100, 100, 100, 100], None, "±10% (80% of rows)"),
        ([100, 100, 100, 100, 100], 0.05, "±5% (40% of rows)"),
        ([-40, 0, 10, 20, 30], None, "±10 °C (80% of rows)"),
    ],
)
def test_the_error_band_states_how_many_rows_it_holds(measured, share, band):
    rows = pd.DataFrame({"measured": measured, "predicted": np.add(measured, [1, -4, 7, -9, 30])})
    with style():
        sheet = models.parity("", "", rows, rows, rows[:0], "", models.error_band(rows, "°C", share))
    assert band in [text.get_text() for text in sheet.figure.texts]


def test_an_equation_breaks_only_between_its_terms():
    latex = r"3 + \frac{a + b}{c} - 2 \cdot \left(\mathrm{x\{} - 1\right)"
    assert explanations.terms_of(latex) == [
        "3",
        r"+ \frac{a + b}{c}",
        r"- 2 \cdot \left(\mathrm{x\{} - 1\right)",
    ]


def test_files_get_safe_names_that_differ_even_if_case_is_ignored(designed):
    charts = [chart("parity", print, detail=detail) for detail in ("Tag", "tag", "../a/b: <c>", "钢" * 200)]
    stems = file_stems(charts, View(designed).names)
    assert stems[:3] == ["parity_Tag", "parity_tag_2", "parity_a_b_c"]
    assert len(stems[3].encode()) < 120


def test_long_names_that_differ_only_in_the_middle_stay_apart():
    names = [f"Reading of thermocouple number {i} in the log of the furnace" for i in (1, 12, 13)]
    with style():
        assert len(set(all_fitted([*names, "C"], 1.2, 8))) == 4


def test_errors_of_a_property_that_spans_decades_are_ratios():
    life = np.geomspace(1, 1e5, 20)
    rows = pd.DataFrame({"measured": life, "predicted": 2 * life, "upper": np.nan, "in_domain": True})
    with style():
        [axes] = models.residuals("", "life (h)", "h", rows).figure.axes
    np.testing.assert_allclose(axes.lines[0].get_ydata(), 2)
