"""The formula language of filters, derived columns, goals, formula models and simulated tables."""

from alloyflow.formula.evaluation import FUNCTIONS, Formula, quote

__all__ = ["FUNCTIONS", "Formula", "quote"]
