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
_GRAIN_SIZE = r"grain|\b(ags|astm)\b|korngr|晶粒"


def accompanies(column: Column, target: Column) -> bool:
    """Whether the column's header shows it to come from the measurement that gave the target."""
    own, stem = _stem(column.header), _stem(target.header)
    if column.role == "composition" or column.formula or not stem:
        return False
    if _BEFOREHAND.search(words(column.header)) and not _BEFOREHAND.search(words(target.header)):
        return False
    if column.role == "other":
        # A single letter is part of too many names, and the target x1 is no kin of x12.
        inside = rf"(.* )?δ?{re.escape(stem)}( .*)?" if len(stem) > 1 else re.escape(stem)
        return bool(re.fullmatch(inside, own)) or (len(stem) > 1 and stem == own.rstrip("0123456789") != own)
    if column.role != role_of(target.header, target.header, target.unit):
        return False
    if column.role == "microstructure":
        grains = [bool(re.search(_GRAIN_SIZE, text)) for text in (own, stem)]
        if all(grains) or (not any(grains) and re.search(PHASE, own) and re.search(PHASE, stem)):
            return True
    # `T (°C)` and `t (h)` differ only by what they measure.
    return own == stem and len({quantity(column.unit), quantity(target.unit)} - {None}) < 2


def _stem(header: str) -> str:
    """`YS std` and `log YS` have the stem of `YS`."""
    short = split_header(header).short
    return " ".join(_STATISTICS.sub("", words(short)).split())
