"""The page in a real browser."""

from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
from PIL import Image

from alloyflow.compute.pool import Compute
from alloyflow.report.drawings.render import render
from alloyflow.report.page import plan_charts, write_report
from alloyflow.report.view import View
from alloyflow.tables.write import read_written

SCRIPT = "</script><script>window.ran=1</script>"


def ranks(page, selector):
    return [int(rank) for rank in page.locator(selector).evaluate_all("all => all.map(e => e.dataset.rank)")]


def downloaded(page, selector):
    with page.expect_download() as event:
        page.click(selector)
    return event.value.path()


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def box_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"], box["y"], box["width"], box["height"]


def test_the_page_opens_with_the_answer_and_holds_every_figure(visit, report):
    page = visit(report)
    assert page.locator("h2").all_inner_texts()[0] == "In short"
    assert page.inner_text(".lead").startswith("For a new alloy, YS and EL can be predicted well.")
    shown = page.locator(".pictures img").evaluate_all(
        "all => all.map(e => [e.dataset.file, e.naturalWidth])"
    )
    files = {path.name: Image.open(path) for path in (report / "figures").iterdir()}
    assert dict(shown) == {name: image.width for name, image in files.items()}
    assert {round(image.info["dpi"][0]) for image in files.values()} == {300}
    assert (report / "report.html").stat().st_size < 3e6


def test_the_shortlist_is_printed_exactly_as_designed(visit, report, designed):
    rows = (
        visit(report)
        .locator(".shortlist tr")
        .evaluate_all("all => all.map(r => [...r.cells].map(c => c.innerText))")
    )
    printed = {row[0]: row[1:] for row in rows}
    shortlist = designed.designs[designed.designs["shortlist"]]
    for column in ("C (wt%)", "Mn (wt%)", "tempering temperature (°C)"):
        assert [float(cell) for cell in printed[column]] == list(shortlist[column])
    assert "100%" not in printed["EL >= 9"]


def test_the_figures_of_a_simulated_table_are_stamped(designed, report):
    first = plan_charts(View(designed))[0]
    stamped, plain = (
        render(first.draw, first.data, stamp, ()).files["png"] for stamp in ("Simulated data", "")
    )
    assert stamped != plain
    assert stamped in [path.read_bytes() for path in (report / "figures").glob("*.png")]


def test_headers_and_cells_stay_text(visit, report):
    page = visit(report)
    assert page.evaluate("window.ran") is None
    assert page.inner_text("h1") == SCRIPT
    assert {SCRIPT, "$x^$ {{ 7*7 }}"} <= set(
        page.locator("#explorer select[name=x] option").all_inner_texts()
    )
    assert "<b>oil</b>" in page.inner_text("table.columns")
    sheet = downloaded(page, "#explorer [name=download]").read_text(encoding="utf-8")
    assert "'=1+1" in sheet
    assert ",=1+1" not in sheet


def test_dragging_a_limit_filters_the_plot_the_table_and_the_download(visit, report, designed):
    page, designs = visit(report), designed.designs
    assert sorted(ranks(page, "#explorer .design")) == list(designs["rank"])

    x, y, width, height = box_of(page.locator(".limit .track").first)
    drag(page, (x + 9, y + height / 2), (x + 0.6 * width, y + height / 2))
    least = float(page.locator(".limit output").first.inner_text().split()[0])
    kept = designs[designs["YS (MPa) predicted"].round() >= least]
    assert 0 < len(kept) < len(designs)
    assert sorted(ranks(page, "#explorer .design")) == list(kept["rank"])
    assert ranks(page, "#explorer tbody tr") == list(kept["rank"][:10])
    sheet = read_written(downloaded(page, "#explorer [name=download]"))
    pd.testing.assert_frame_equal(
        sheet, kept.assign(data="simulated").reset_index(drop=True), check_dtype=False
    )

    page.click("#explorer [name=reset]")
    assert page.inner_text(".count").startswith(f"{len(designs)} of {len(designs)}")


def test_the_table_sorts_best_first_and_follows_a_click_on_the_plot(visit, report, designed):
    page, designs = visit(report), designed.designs
    by_elongation = list(designs.sort_values("EL (%) predicted", ascending=False, kind="stable")["rank"])
    page.click("#explorer th button:has-text('EL (%)')")
    assert ranks(page, "#explorer tbody tr") == by_elongation[:10]

    strongest = designs.at[designs["YS (MPa) predicted"].idxmax(), "rank"]
    x, y, width, height = box_of(page.locator(f".design[data-rank='{strongest}']"))
    page.mouse.click(x + width / 2, y + height / 2)
    assert ranks(page, "#explorer tr.selected") == [strongest]


def test_the_cube_turns_and_a_parallel_axis_filters(visit, report, designed):
    page, designs = visit(report), designed.designs
    page.click("[value=cube]")
    x, y, width, height = box_of(page.locator("#explorer .plot"))
    before = page.locator(".design[data-rank='1']").bounding_box()
    drag(page, (x + 20, y + height / 2), (x + 140, y + height / 2))
    assert page.locator(".design[data-rank='1']").bounding_box() != before

    page.click("[value=parallel]")
    x, y, width, height = box_of(page.locator(".rail").nth(1))
    drag(page, (x + width / 2, y + 10), (x + width / 2, y + 0.4 * height))
    most = float(page.locator(".limit output").nth(1).inner_text().split()[-1])
    kept = designs[designs["EL (%) predicted"].round(1) <= most]
    assert 0 < len(kept) < len(designs)
    assert sorted(ranks(page, "#explorer .design")) == list(kept["rank"])
    assert "Simulated data" in "".join(
        ElementTree.parse(downloaded(page, "#explorer [name=save]")).getroot().itertext()
    )


def test_a_response_curve_follows_the_choices(visit, report):
    page = visit(report)
    page.select_option("#responses [name=target]", "EL (%)")
    page.select_option("#responses [name=input]", "C (wt%)")
    page.select_option("#responses [name=alloy]", "Design 1")
    x, y, width, height = box_of(page.locator("#responses .plot"))
    readings = []
    for share in (0.1, 0.95):
        page.mouse.move(x + share * width, y + height / 2)
        readings.append(float(page.inner_text("#responses .readout b").split(" is ")[1].split()[0]))
    assert readings[0] > readings[1] + 5
    assert "Design 1" in page.inner_text("#responses .readout")


def test_a_phone_needs_no_sideways_scrolling_and_print_drops_the_controls(visit, report):
    page = visit(report, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    assert page.locator("#explorer .plot svg").is_visible()
    assert page.locator("nav:visible, select:visible, input:visible").count() == 0


def test_goals_that_nothing_meets_and_a_paper_are_reported(visit, study, steels, tmp_path):
    result = study(
        steels.drop(columns="noise"),
        explain=False,
        **{
            "dataset.targets": ["YS"],
            "design.constraints": ["YS >= 5000"],
            "figures.formats": ["svg", "pdf"],
        },
    )
    comparison = pd.DataFrame(
        {
            "quantity": ["R²", "best model", "rows"],
            "published": [0.99, "<i>svr</i>", 212],
            "ours": [0.9, "<i>svr</i>", None],
            "low": [0.85, None, None],
            "high": [0.93, None, None],
            "new_alloys": [0.8, None, None],
            "holds": pd.array([False, True, None], dtype="boolean"),
            "note": ["Ours is lower.", "", None],
        }
    )
    write_report(replace(result, comparison=comparison), tmp_path, Compute())
    page = visit(tmp_path)
    assert "No design meets the goals." in page.inner_text(".lead")
    assert "YS >= 5000" in page.inner_text("#answer .banner")
    assert page.locator("#explorer, #explanations").count() == 0
    assert "1 of the 2 that could be checked" in page.inner_text("#paper")
    assert page.locator(".paper tbody td:last-child").all_inner_texts() == ["no", "yes", "–"]
    assert "<i>svr</i>" in page.inner_text(".paper")
    assert (tmp_path / "figures/parity_YS.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "figures/parity_YS.svg").getroot().tag.endswith("svg")
