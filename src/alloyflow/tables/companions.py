"""Headers that belong with a target's: its scatter, its repeats, the other phases of its micrograph."""

import re

from alloyflow.tables.layout import Column
from alloyflow.tables.names import split_header
from alloyflow.tables.roles import PHASE, role_of, words
from alloyflow.tables.units import quantity

_STATISTICS = re.compile(
    r"\b(av(era)?ge?|mean|median|max(imum)?|min(imum)?|s[de]|st(d|dev)?|dev(iation)?|err(or)?|uncertainty|scatter"
    r"|log(10)?|ln|norm(ali[sz]ed)?|pred|fit(ted)?|calc(ulated)?|measured|exp|copy|raw"
    r"|lower|upper|low|high|range|spread|variance|cov|ci)\b"
)
_BEFOREHAND = re.compile(r"\b(initial|prior|starting|before|parent|as (cast|received))\b")
_GRAIN_SIZE = r"grains?( ?(size|diam|radius|area|n[or]\b|number)|$)|\b(ags|astm)\b|korngr|晶粒"
_AUSTENITE = r"austenit|\bp?ags\b|γ"


def accompanies(column: Column, target: Column) -> bool:
    """Whether the column's header shows it to come from the measurement that gave the target."""
    own, stem = _stem(column.header), _stem(target.header)
    if column.role == "composition" or column.formula or not stem:
        return False
    if _BEFOREHAND.search(words(column.header)) and not _BEFOREHAND.search(words(target.header)):
        return False
    if column.role == "other":
        return _repeats(own, stem)
    if column.role != role_of(target.header, target.header, target.unit):
        return False
    if column.role == "microstructure":
        grains = [bool(re.search(_GRAIN_SIZE, text)) for text in (own, stem)]
        if all(grains):
            # The austenite's grains are there before those that form from them.
            return not re.search(_AUSTENITE, own) or bool(re.search(_AUSTENITE, stem))
        if not any(grains) and re.search(PHASE, own) and re.search(PHASE, stem):
            return True
    # `T (°C)` and `t (h)` differ only by what they measure.
    return _repeats(own, stem) and len({quantity(column.unit), quantity(target.unit)} - {None}) < 2


def _repeats(own: str, stem: str) -> bool:
    """`Gloss 2` and `ΔGloss` repeat `Gloss`. A single letter starts too many names, and x12 is no kin of x1."""
    if len(stem) == 1 or stem[-1].isdigit():
        return own == stem
    return bool(re.fullmatch(rf"(δ ?|delta )?{re.escape(stem)}( ?\d+| ratio| change)?", own))


def _stem(header: str) -> str:
    """`YS std` and `log YS` have the stem of `YS`."""
    short = split_header(header).short
    return " ".join(_STATISTICS.sub("", words(short)).split())
