"""Tables in the style of public ones: no result becomes an input, and no input is lost."""

import numpy as np
import pytest

# The inputs, then what must be left out. The first of those is the target.
TABLES = {
    "fatigue": (
        "NT; THT; THt; CT; Ct; DT; TT; Tt; RedRatio; dA; dB; dC; C; Mn",
        "Fatigue; Sl. No.; Fracture",
    ),
    "low alloy": ("C; Mn; Nb + Ta; Ceq; Temperature (°C)", "0.2% Proof Stress (MPa); Alloy code; Y/T; YP"),
    "creep": (
        "Cr; Re; W; σ0 (MPa); Max stress (MPa); Total strain range (%); AGS No.; Time at 600 °C; Tr (°C)",
        "tr (h); LMP; MCR; Time to 1% strain (h); Rupture strain; Fracture mode; Runout; 2Nf; Data sheet",
    ),
    "aluminium": (
        "Mg; Zn; Ag; Temper; Temper designation; Precipitate density; Hardness location",
        "Rm; Ftu; e (%); EC; k (W/m·K); σ (MS/m); Bend angle; AA number; EL2",
    ),
    "certificate": (
        "C; Mn; Al ges.; Härtetemperatur; KV-Temp; Probenlage; Vordehnung",
        "KV; Charge; Probe-Nr.; Werkstoff; Order no; Rp0,2; Re; Rm; Ag; A5; Z; KV1; Av; Brucheinschnürung; E-Modul",
    ),
    "high entropy": (
        "Co; Cr; Ni; VEC; δ; Lattice distortion; Electronegativity std",
        "HV; ε (%); E; CYS; ρ (g/cm3); Plasticity",
    ),
    "elongation as δ": ("C; Mn", "σb; δ; ψ; 炉号; Твердость; Résilience"),
    "letters": ("A; B; D; E; Z", "YS"),
    "S-N": (
        "C; Mn; σa (MPa); Thermal cycles; Frequency",
        "UTS; Cycles; N (cycles); log N; Test duration; N_f",
    ),
    "rupture": (
        "Cr; Mo; Stress (MPa); Ageing time (h)",
        "EL; Test time (h); Hours; Failure time; Creep (%/h)",
    ),
    "creep curve": ("Cr; Mo; Stress (MPa); Test time (h)", "Creep strain (%)"),
    "exposure": (
        "Cr; Cu; Corrosion days; Cycles; Test duration (h); Coating thickness; Applied potential (mV)",
        "Mass change; Oxide thickness (µm); Δm (mg/cm2); CR (µm/yr); OCP (mV); Rp (Ω·cm2); ip (µA/cm2); Verdict",
    ),
    "wear": (
        "C; Cr; Wear cycles; Wear load (N); Sliding distance (m); Test duration; Friction time (s)",
        "COF; Wear (mg); Wear scar; K (mm3/Nm); Knoop; HR30T; Verschleiß; 磨损量; 경도",
    ),
    "repeats": (
        "C; Mn; Initial gloss; Glossary",
        "Gloss; Gloss 2; Gloss3; ΔGloss; Gloss ratio; Gloss upper; Gloss_sd",
    ),
    "numbered": ("x; x2; x12", "x1"),
    "phases": (
        "C; Mn; Austenitizing temperature; Grain size; Initial ferrite (%)",
        "Ferrite (%); Pearlite (%); Retained austenite",
    ),
    "grains": (
        "C; Nb; Prior austenite grain size; Ferrite (%)",
        "Grain size (µm); ASTM grain size no; Grain size max",
    ),
    "time and temperature": ("C; Mn; t (h)", "T (°C); T (K)"),
    "rupture strength": ("Cr; Mo; Test duration (h)", "Creep rupture strength (MPa)"),
    "fatigue strength": ("C; Mn; Cycles; Stress ratio", "Fatigue strength (MPa)"),
    "cyclic hardening": ("C; Mn; Cycles; Strain amplitude (%)", "Peak stress (MPa)"),
    "strain in time": ("C; Mn; Hours; Stress (MPa)", "Strain (%); Strain 2 (%)"),
    "rupture strain": ("C; Mn; Stress (MPa)", "Rupture strain (%); Hours"),
    "no load": ("C; Mn; Duration (h)", "YS; Fatigue limit (MPa)"),
    "finishing": ("C; Mn; Tf (C); Stress amplitude", "YS; tf (h)"),
    "transformed grains": ("C; Mn; Austenite grain size", "Ferrite grain size; Grain size max"),
    "refined grains": ("Si; Mg; Grain refiner (wt%)", "Grain size"),
    "inhibited": ("Cr; Ni; Corrosion inhibitor (ppm)", "Corrosion; Corrosion 2"),
    "sliding": ("C; Cr; Wear distance (m)", "Wear"),
    "coated": ("C; Mn; Zn coating (g/m2); Coating weight (g/m2)", "YS; Coating adhesion (MPa); Δm (g/m2)"),
    "erosion": ("Cr; Ni; Impact angle; Impact velocity", "Wear rate"),
}


@pytest.mark.parametrize("style", TABLES)
def test_inputs_are_told_from_results_and_labels(load, style):
    inputs, others = (names.split("; ") for names in TABLES[style])
    random = np.random.default_rng(0)
    dataset = load({name: random.uniform(0.1, 0.9, 8) for name in inputs + others}, targets=others[:1])
    assert list(dataset.inputs) == inputs


@pytest.mark.parametrize("verdicts", ["pass/Fail", "OK/NG", "accept/reject", "OK/not OK"])
def test_a_column_of_verdicts_is_a_result(load, verdicts):
    table = {"Mn": np.arange(6) / 9, "Bend test": verdicts.split("/") * 3, "Peened": ["yes", "no"] * 3}
    table["YS"] = [300, 340, 310, 390, 350, 320]
    assert load(table).inputs == ("Mn", "Peened")
    assert "Bend test" in load(table, roles={"Bend test": "other"}).inputs


def test_inputs_that_are_not_recognised_are_named_and_a_given_role_wins(load):
    table = {name: np.arange(5.0) / 9 for name in ("Mn", "Z", "q7", "YS")}
    notes = [note.text for note in load(table, roles={"Z": "other"}).notes]
    assert any("not recognised: Z, q7." in text for text in notes)
