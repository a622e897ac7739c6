"""A paper's claims about its table and its imputers."""

from collections.abc import Iterator

from alloyflow.audit.protocol import numeric_columns
from alloyflow.audit.verdicts import Verdict, on_names, on_number
from alloyflow.compute.pool import Compute
from alloyflow.learn.imputers.judging import EVERY_CELL, recover
from alloyflow.learn.outcome import Recovery
from alloyflow.paper import ImputerClaim, PaperSpec
from alloyflow.tables.dataset import Dataset
from alloyflow.tables.missing import describe_missing


def table_facts(paper: PaperSpec, dataset: Dataset) -> Iterator[Verdict]:
    if "rows" in paper.table:
        yield on_number("rows", paper.table["rows"], [len(dataset.frame)], is_share=False)
    if paper.table.keys() - {"rows"}:
        missing = describe_missing(dataset.frame[list(numeric_columns(dataset))])
        facts = {
            "blank_cells": ("share of cells that are blank", missing.cell_share),
            "blank_rows": ("share of rows with a blank", missing.row_share),
            "blank_columns": ("share of columns with a blank", missing.column_share),
            "mcar_p": ("p of Little's MCAR test", missing.mcar_p),
        }
        for fact, published in paper.table.items():
            if fact in facts:
                quantity, ours = facts[fact]
                yield on_number(quantity, published, [] if ours is None else [ours], is_share=True)


def imputers(
    claim: ImputerClaim, dataset: Dataset, strict: Recovery | None, seed: int, compute: Compute
) -> Iterator[Verdict]:
    """The paper hides single cells and recovers them from every other column, the targets included."""
    table = dataset.frame[list(numeric_columns(dataset))].dropna(axis=1, how="all")
    loose = recover(table, dataset.layout, claim.among, None, EVERY_CELL, seed, compute)

    def mean_q2(recovery: Recovery | None) -> dict[str, float]:
        if recovery is None:
            return {}
        scores = recovery.scores
        scores = scores[scores["column"].isin(dataset.inputs) & scores["imputer"].isin(claim.among)]
        return dict(scores.groupby("imputer")["q2"].mean().sort_values(ascending=False))

    ours, new_alloys = mean_q2(loose), mean_q2(strict)
    yield on_names("best imputer", [claim.winner], list(ours)[:1], list(new_alloys)[:1] or None)
    quantity = f"{claim.winner}: mean hide-and-recover Q² of the inputs"
    yield on_number(
        quantity, claim.q2, [ours[claim.winner]], is_share=True, new_alloys=new_alloys.get(claim.winner)
    )
