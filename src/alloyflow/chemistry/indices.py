"""Well-known indices of steel, which formulas can read by name."""

from typing import NamedTuple


class Index(NamedTuple):
    formula: str
    """Over element symbols, in wt%."""
    source: str
    unit: str | None = "wt%"


_GROSSMANN_CARBON = (
    "where(C <= 0.39, 0.54*C, where(C <= 0.55, 0.171 + 0.001*C + 0.265*C^2,"
    " where(C <= 0.65, 0.115 + 0.268*C - 0.038*C^2, where(C <= 0.75, 0.143 + 0.2*C,"
    " 0.062 + 0.409*C - 0.135*C^2))))"
)
_GROSSMANN_ALLOYS = (
    "where(Mn <= 1.2, 1 + 3.3333*Mn, 5.1*Mn - 1.12)"
    " * where(Ni <= 1.5, 1 + 0.363*Ni, 0.3211 + 1.4501*Ni - 0.6119*Ni^2 + 0.1253*Ni^3)"
    " * (1 + 0.7*Si) * (1 + 2.16*Cr) * (1 + 3*Mo) * (1 + 0.365*Cu) * (1 + 1.73*V)"
)
_WRC = "WRC-1992 diagram, Kotecki and Siewert (1992)"

INDICES: dict[str, Index] = {
    "CE": Index(
        "C + Mn/6 + (Cr + Mo + V)/5 + (Ni + Cu)/15",
        "International Institute of Welding",
    ),
    "Pcm": Index(
        "C + Si/30 + (Mn + Cu + Cr)/20 + Ni/60 + Mo/15 + V/10 + 5*B",
        "Ito and Bessyo",
    ),
    "Cr_eq": Index("Cr + Mo + 1.5*Si + 0.5*Nb", "Schaeffler diagram"),
    "Ni_eq": Index("Ni + 30*C + 0.5*Mn", "Schaeffler diagram"),
    "Cr_eq_WRC": Index("Cr + Mo + 0.7*Nb", _WRC),
    "Ni_eq_WRC": Index("Ni + 35*C + 20*N + 0.25*Cu", _WRC),
    "PREN": Index("Cr + 3.3*(Mo + 0.5*W) + 16*N", "ISO 15156", unit=None),
    "Ms": Index(
        "539 - 423*C - 30.4*Mn - 17.7*Ni - 12.1*Cr - 7.5*Mo",
        "Andrews (1965), JISI 203, 721",
        unit="°C",
    ),
    "DI": Index(
        f"25.4 * {_GROSSMANN_CARBON} * {_GROSSMANN_ALLOYS}",
        "Grossmann's method with the factors of ASTM A255",
        unit="mm",
    ),
}
