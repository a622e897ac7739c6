"""Writes `report.html` and `figures/` for a finished study."""

from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from alloyflow.compute.pool import Compute
from alloyflow.record.manifest import library_versions
from alloyflow.report import numbers, tables, widgets
from alloyflow.report.answer import answer
from alloyflow.report.charts.chart import Chart, file_stems
from alloyflow.report.charts.data import MOST_CORRELATED, data_charts
from alloyflow.report.charts.designs import design_charts
from alloyflow.report.charts.explanations import MOST_ROWS, explanation_charts
from alloyflow.report.charts.models import model_charts
from alloyflow.report.drawings.render import render
from alloyflow.report.methods import methods_paragraph, repeat_command
from alloyflow.report.names import model_name
from alloyflow.report.view import View
from alloyflow.result import Result
from alloyflow.wording import count, listed


@dataclass(frozen=True)
class Shown:
    """A figure as the page holds it. Sizes are in inches."""

    title: str
    file: str
    detail: str
    width: float
    height: float
    base64: str


def write_report(result: Result, folder: Path, compute: Compute) -> None:
    view = View(result)
    figures = _write_figures(view, folder / "figures", compute)
    page = (
        _templates()
        .get_template("page.html")
        .render(
            view=view,
            result=result,
            names=view.names,
            figures=figures,
            answer=answer(view),
            methods=methods_paragraph(view),
            command=repeat_command(result, folder),
            version=library_versions()["alloyflow"],
        )
    )
    (folder / "report.html").write_text(page, encoding="utf-8")


def plan_charts(view: View) -> list[Chart]:
    return [*data_charts(view), *model_charts(view), *explanation_charts(view), *design_charts(view)]


def _write_figures(view: View, folder: Path, compute: Compute) -> dict[tuple[str, str], list[Shown]]:
    """The figures by kind and target."""
    charts, formats = plan_charts(view), view.result.spec.figures.formats
    with compute.stage("Drawing", len(charts)):
        pictures = compute.map(render, [(chart.draw, chart.data, view.stamp, formats) for chart in charts])
    folder.mkdir(parents=True, exist_ok=True)
    figures = defaultdict(list)
    for chart, stem, picture in zip(charts, file_stems(charts, view.names), pictures, strict=True):
        for extension, content in picture.files.items():
            (folder / f"{stem}.{extension}").write_bytes(content)
        encoded = b64encode(picture.files["png"]).decode("ascii")
        figures[chart.kind, chart.target].append(
            Shown(chart.data["title"], f"{stem}.png", chart.detail, picture.width, picture.height, encoded)
        )
    return figures


def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("alloyflow.report"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    typeset = (
        numbers.brief,
        numbers.exact,
        numbers.number,
        numbers.percent,
        numbers.score,
        numbers.with_unit,
    )
    environment.filters |= {
        each.__name__: each for each in (*typeset, count, listed, model_name, tables.records)
    }
    environment.tests["known"] = numbers.known
    environment.globals |= {
        "tables": tables,
        "widgets": widgets,
        "MOST_CORRELATED": MOST_CORRELATED,
        "MOST_ROWS": MOST_ROWS,
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
