"""The part that a column plays, from the words of its header."""

import re
from collections.abc import Iterable
from functools import lru_cache

from alloyflow.tables.names import FORECAST, split_header
from alloyflow.tables.spec import Role
from alloyflow.tables.units import quantity

YIELD = (
    r"\b([tclu]?ys\d*|yp|f[tc]y|ry|re[hl]|r[pt] ?0? ?[125]|σ ?(y|ys|s|0 ?2)|sigma ?(y|s|0 ?2)|proof|yield)\b"
    r"|(streck|dehn)grenze|limite d [ée]lasticit|l[íi]mite el[áa]stico|текучест|屈服|降伏|耐力"
)
TENSILE = (
    r"\b(uts\d*|rm\d?|ftu|σ ?(u|b|uts)|sigma ?(u|b)|ultimate|tensile str\w+|zugfestigkeit)\b"
    r"|^ts\d?\b|^tensile$|抗拉|引張強"
)
IMPACT = (
    r"charpy|impact|\b(cvn ?\d*|k[uv] ?\d*|akv|kc[uv])\b|^(av|ve)( ?\d+)?$|absorbed energy"
    r"|kerbschlag|r[ée]silienc|冲击|衝撃"
)
ELONGATION = r"elong|\b(t?el\d*|a ?(5|10|11 3|50|80|100|200)(mm)?)\b"
WHOLE_CURVE = r"\b(transition|upper shelf|use|dbtt|fatt|itt|ndt|vtrs|t ?\d+ ?j)\b|übergangs"
LIFE = (
    r"\b(time|hours|cycles|reversals) (to|at) (rupture|fail|fracture|break|crack|initiat|tertiary|[\d ]+(strain|creep))"
    r"|(rupture|failure|fracture) (time|hours|cycles)|\blife(time)?\b|\b(2?n ?f|ttf|ttr)\b"
    r"|^(log ?\d* )?(t ?r|(creep )?rupture)$|(bruch|stand)zeit|lastspiel|lebensdauer|寿命|долговечн"
)
PHASE = (
    r"\bphases?\b|ferrite|austenite|martensite|bainite|pearlite|cementite|\b(fcc|bcc|hcp|vf|vb|vm|vtm)\b"
    r"|volume fraction"
)
# The results of other tests than the tensile, hardness and impact tests, a field to a line or two.
_OTHER_RESULTS = (
    r"(breaking|fracture|failure|peak) (load|force)|bruch(last|kraft)|l[üu]e?ders|necking|contraction"
    r"|(work|strain) hardening|young|springback|\bearing|(weld|machin|cast|draw)ability|fluidity|shrinkage"
    r"|knoop|\bshore\b|\b(hk ?\d+|hr ?(15|30|45) ?[nt]|ype|ldr|fld ?0?)\b|^(hk|ext|extension|jominy)$"
    r"|\b(kjc|δ?k ?th|da dn|cgr|tts|δ ?σ ?y|δ ?t ?\d+ ?j)\b|(?<!initial )(?<!pre )crack (length|depth|growth)"
    r"|^distortion|embrittlement|fibrosity|lat exp|stress exponent|relaxation$|swelling|recovery strain|hysteresis"
    r"|(mass|weight|volume|thickness|metal|core|iron) (loss|change)|(oxide|scale|rust) (layer )?(thickness|depth)"
    r"|degree of sensiti|tafel|\b(ocp|rct)\b|open circuit|^(penetration|kp|δm|corrosion)$"
    r"|^(specific )?(wear|abrasion|erosion)$|\bwear (volume|scar|track|coefficient|mass|width)"
    r"|permeability|remanence|\bbh ?max\b|magnetostriction|seebeck|thermal diffusivity|damping|^curie$"
    r"|\bgfa\b|glass forming|critical (casting )?(diameter|thickness)"
    r"|^(outcome|verdict|ok ng|cracked|property|measured value)$"
    r"|verschlei|abtrag|korrosions(rate|geschw)|masse\w?verlust|\busure\b|desgaste|snervamento|rottura|alongamento"
    r"|износ|скорость коррозии|腐蚀速|磨损[量率]|収縮率|模量|电阻率|강도|경도|연신율|twardoś|wydłużenie|wytrzymałoś"
    r"|tvrdost|pevnost|tažnost"
)
# Computed from the composition, whatever statistic it is.
_INDEX = (
    r"electronegativ|\b(atomic|covalent) (radi|size|number|weight)|valence|magpie"
    r"|^(pren|ce[vnt]?|pcm|(c|cr|ni|mo|al) ?eq)\b|\b(carbon|chromium|nickel|c|cr|ni|mo|al) equiv"
)
_TEMPERATURE = r"temp(erature|eratur)?"
_TREATMENT = r"temper(ing)?|treatment|process(ing)?|condition|route"

# The first that matches decides, so a phrase comes before its words: a `test temperature` is a
# condition even of a hardness test, and a `transition temperature` is a result.
_RULES: tuple[tuple[Role, str], ...] = (
    ("processing", rf"\b({_TREATMENT}) (designation|description|name|no|number)$|härte ?temp|vordehn"),
    (
        "microstructure",
        r"\b(grain size|ags|astm) (no|nr|number)$|\b(precipitate|particle|number|nodule|twin) density",
    ),
    ("other", _INDEX),
    (
        "label",
        r"^(rank|score|shortlist|(nearest|candidate) row|expected improvement|unnamed\b.*|level 0|year"
        r"|no|nr|num|number|#|s no|sl no|sr no|idx|index|order|set)$"
        r"|^(row|line|entry|record|sample|specimen|heat|melt|cast|casting|batch|lot|coil|plate|ingot|test"
        r"|exp(eriment)?|weld|run)( (no|nr|num|number|index|code|label|#))?$"
        r"|^(alloy|steel|material|grade|class|family|system|series|group|uns|aisi)"
        r"( (no|number|index|code|type|grade|class|family|system|group))?$"
        r"|\b(id|mbid|uid|uuid|identifier|ref|references?|doi|url|link|source|citation|authors?|paper|journal"
        r"|publication|title|name|designation|comments?|notes?|remarks?|statement|description|date|timestamp"
        r"|fold|split|formula|curve|serial|manufacturer|supplier|operator|lab|laboratory|standard$)\b"
        r"|\b(order|po|cert\w*|slab|bar|part|piece|report|job|aa|sheet|page|table|figure) (no|nr|number)$"
        r"|^(customer|data ?sheet|test piece|alloy series|aa)$"
        # The heat, sample, grade, date and remark of a certificate in another language.
        r"|^(charge|schmelze|probe|werkstoff|auftrag|los|versuch|lfd)[ns]? ?(nr|nummer|bezeichnung)?$"
        r"|^(stahlsorte|legierung|datum|bemerkung(en)?|prüfer|quelle|kunde|coul[ée]e|nuance|[ée]chantillon"
        r"|[ée]prouvette|colada|colata|muestra|probeta|плавка|марка|образец)$|序号|编号|牌号|[炉批样]号|番号",
    ),
    (
        "property",
        r"\b(transition|dbtt|fatt|itt|ndt|cpt|cct|tpit|tcrev|t ?\d+ ?j|liquidus|solidus|solvus|transus)\b"
        rf"|übergangs|\bvtrs\b|{LIFE}|larson|^(lmp|mcr)$"
        rf"|^(ms|mf|bs|af|a[cer] ?[13]|tg|tx)( {_TEMPERATURE})?$|melting (point|temp)|martensite start"
        r"|(strain|elongation) (to|at) (rupture|fail|fracture|break)"
        # How a test ended is known only once it has.
        r"|\b(fracture|failure|rupture) (mode|type|location|position|site|origin|appearance)"
        r"|^(fractured?|failure|failed|ruptured|broken|run ?out|censored|pass fail)$"
        rf"|critical (pitting|crevice)|(pitting|crevice|curie) {_TEMPERATURE}"
        r"|(min(imum)?|steady( state)?|secondary) (creep|strain) rate"
        r"|\b(predicted|prediction|std|stdev|deviation|error|uncertainty)\b",
    ),
    (
        "condition",
        rf"\b(test(ing)?|service|exposure|irradiation|charpy|impact|kv|cvn|creep|deformation)"
        rf" ({_TEMPERATURE}|t|time)\b|\b(strain|scan|loading) rate|\b(strain|stress) range|prüf ?temp"
        r"|\b(charpy|impact|cvn|kv|tensile|hardness|fatigue) (specimen|sample|direction|orientation|location"
        r"|position|angle|scale|method)|jominy (distance|depth|position)|probenlage|dicke\b"
        r"|\b(applied|creep|test) (stress|load|potential)|type of test|ionic strength|amplitude|velocity"
        r"|\btest (type|method|solution|mode|condition|direction)|\b(stress|load) ratio|^(σ|sigma)$"
        r"|\b(indent\w*|hardness) load|\bnotch (depth|angle|root|radius|shape|type)|\bgauge\b|测试|试验",
    ),
    (
        "property",
        rf"{YIELD}|{TENSILE}|{IMPACT}|{ELONGATION}|strength|ductility|hardness|hardenability|toughness|modulus"
        r"|conductivity|resistivity|resistance|(?<!energy )(?<!current )(?<!power )(?<!dislocation )density"
        r"|red(uction)? (of|in) area|area reduction|hole expansion|lateral expansion|upper shelf|poisson"
        r"|(corrosion|wear|creep|oxidation|growth) (rate|loss|depth)|(mass|weight) (loss|gain)|fatigue|endurance"
        r"|(fracture|failure|rupture|creep|uniform|plastic|total|compressive|tensile) strain|plasticity"
        r"|(flow|peak|max(imum)?|fracture|rupture|residual) stress|(corrosion|igc|pit|case) depth"
        r"|bend(ing)? angle|bendability|formability|erichsen|shear (area|fracture)|quality index"
        r"|(pitting|corrosion|repassivation|breakdown) (potential|current)|hardening (exponent|rate)"
        r"|coercivity|magneti[sz]ation|thermal expansion|friction(?! (time|pressure|force|stir|weld))"
        r"|roughness|\b[nr] value"
        r"|\b((uel|ra|hv|hr[abc]|hbw?)\d*|[tu]e|roa|her|vhn|bhn|k ?[i1q]c?|j ?[i1]c|ctod|use|cte|ucs|pse"
        r"|e ?(pit|corr|rp|crev)|i ?(corr|pass)|agt|iacs|dwtt|cof|bh[02])\b"
        r"|^([δψ]\d*|ε ?[fpu]|f[sb]r?[uy]|y t|yr|u?ts ?x ?t?el|ec|hc|shear|[nr] ?(0|45|90)|j\d+)$"
        r"|vickers|brinell|rockwell|stiffness|\bred(uction)? area|^(su|sy|target|output|result|response)( ?\d+)?$"
        r"|dehnung|h(ä|ae)rte|festigkeit|zähigkeit|einschnürung|modul\b|leitfähigkeit"
        r"|duret[ée]|allongement|striction|résistance|dureza|alargamiento|resistencia|durezza|allungamento"
        r"|тв[её]рдост|прочност|удлинени|сужени|вязкост|[强強]度|硬[度さ]|伸[长び]|延伸|收缩|絞り|韧性|导电"
        rf"|{_OTHER_RESULTS}",
    ),
    (
        "processing",
        r"temper(ing|ed)?\b|anneal|quench|\bage?ing\b|\baged\b|austeniti[sz]|austemper|normali[sz]"
        r"|homogeni[sz]|solution(i[sz]| (treat|temp|time))|treat|process|cooling|heating|hardening|\broll|forg"
        r"|extru|coiling|\bcold\b|\bhot\b|\b(tss|tag|pwht|hip)\b|reduction|holding|soak|sinter|melting|ingot"
        r"|casting|pouring|heat input|interpass|weld|current|voltage|polarity|laser|power|speed|hatch"
        r"|product form|thermo|partition|pre ?strain|route|pulse energy|holl?omon jaffe|zener holl?omon|\bhjp\b"
        r"|^(cw|(true |equivalent )?strain|deformation( degree)?|draw(ing)? ratio)$|\bpasses\b"
        r"|^(\w+ )?(coating|plating)( (weight|mass))?$"
        r"|anlass|glüh|abschreck|behandlung|haltezeit|auslager|walz|回火|淬火|时效|退火|固溶",
    ),
    (
        "microstructure",
        rf"structure|morpholog|\bgrains?\b|{PHASE}|carbide|graphite|nodul|precipitate|inclusion|porosity"
        r"|dislocation|dendrite|\bs?das\b|(lamella\w*|particle|arm) spacing|^d (1 2|0 5)$|korngr|gefüge|晶粒",
    ),
    (
        "condition",
        rf"\b({_TEMPERATURE}|time|stress|load|ph|chloride|cl|humidity|pressure|frequency|orientation|direction"
        r"|environment|medium|electrolyte|irradiat\w+|dose|fluence|specimen|thickness|width|length|diameter)\b"
        r"|\b(dpa|distance|section size)\b|^(t|depth)$|温度",
    ),
)
_COMPILED = [(role, re.compile(pattern)) for role, pattern in _RULES]
_UNITS_OF_RESULTS = re.compile(
    r"HV|Hv|HR[A-C]|HB|VHN|BHN|%IACS|mpy|mm/y|MS/m|W/\(?m[ ·*/]?K|emu/g|[MG]Pa ?[·*√%]|MPa m"
)
# Energies, densities, strengths in old units, and rates of loss or growth.
_SELDOM_SET = re.compile(
    r"J|J/cm\^?2|kJ/m\^?2|g/cm\^?3|kg/m\^?3|psi|kgf?/mm\^?2|%/[hs]|[mμu]?m/(cycle|y|yr|year|a)|mm\^?3/.+"
    r"|m?g/c?m\^?2.*|[μu]A/cm\^?2|.?(Ω|[oO]hm).*|W/kg|m?V ?\(S[CH]E\)"
)
_EXPOSURES = ("wear", "abrasion", "erosion", "corrosion")
_DUCTILITIES = ("A", "E", "Z", "λ")
_VERDICT = (
    r"(not? |un)?(pass(ed)?|fail(ed)?|ok|accept(ed|able)?|reject(ed)?|satisfactory|go)"
    r"|ng|nok|(n )?i ?o|nio|不?合格"
)
_VERDICTS = re.compile(rf"({_VERDICT})( ; ({_VERDICT}))+")
_CODED = re.compile(r"\b(type|form|method|route|mode|medium|orientation|class|category|code)\b")
_CAN_BE_NEGATIVE = re.compile(
    rf"potential|residual|ratio|\b({_TEMPERATURE}|log\w*|ln|delta|change|gain|shift|dbtt|fatt|itt|ndt|cpt|cct|tpit|tcrev|ph"
    r"|t ?\d+ ?j|e ?(pit|corr|rp|crev)|ms|mf|t|stress|hrc)\b"
)


@lru_cache(maxsize=8192)
def words(name: str) -> str:
    """A name in lower case with single spaces: `YieldStrength` and `yield_strength` are the same words."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", re.sub(r"(?<=\b[A-Z])\.(?=[A-Z]\b)", "", name[:300]))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def role_of(name: str, header: str, unit: str | None) -> Role:
    """By the name that the config gives, then by the header. Either is enough to show a result."""
    if FORECAST.search(header):
        return "label"
    spellings = [split_header(name).short, split_header(header).short, header]
    # `Wear cycles` and `Corrosion days` say how long the test ran.
    if words(spellings[1]) in _EXPOSURES and (quantity(unit) == "time" or unit == "cycles"):
        return "condition"
    found = [_role_of_words(words(text), unit) for text in spellings]
    # What follows a result's name, as in `Elongation (50 mm gauge)` or `YS at test temperature`, is no condition.
    head = words(re.split(r"[(\[,@]| at | after ", spellings[1])[0])
    leads_with_result = quantity(unit) != "temperature" and _role_of_words(head, unit) == "property"
    if leads_with_result or "property" in found[:2] or _UNITS_OF_RESULTS.match(unit or ""):
        return "property"
    return next((role for role in found if role != "other"), _role_of_unit(spellings[1], unit))


def _role_of_words(text: str, unit: str | None) -> Role:
    # Ts in kelvin is a solution temperature, and no tensile strength.
    if text in ("ts", "te") and quantity(unit) in ("temperature", "time"):
        return "processing"
    if text == "tr" and quantity(unit) == "temperature":
        return "processing"
    # A label has no unit: `Plate (mm)` is a thickness.
    fitting = (role for role, pattern in _COMPILED if pattern.search(text) and not (role == "label" and unit))
    return next(fitting, "other")


def _role_of_unit(short: str, unit: str | None) -> Role:
    """Whatever it is called, a stress that nobody applies is a strength."""
    is_ductility = short in _DUCTILITIES and unit == "%"
    if quantity(unit) == "stress" or _SELDOM_SET.fullmatch(unit or "") or is_ductility:
        return "property"
    return "condition" if quantity(unit) in ("temperature", "time") else "other"


def is_index(name: str) -> bool:
    """Whether the header names something computed from the composition, such as a carbon equivalent."""
    return bool(re.search(_INDEX, words(name)))


def are_verdicts(levels: Iterable[str]) -> bool:
    """Whether a column of text says how a test went, whatever its header is."""
    return bool(_VERDICTS.fullmatch(" ; ".join(sorted({words(level) for level in levels}))))


def holds_codes(name: str) -> bool:
    """Whether whole numbers under this header would stand for kinds, as under `Type of melting`."""
    return bool(_CODED.search(words(name)))


def can_be_negative(name: str, role: Role, unit: str | None) -> bool:
    if role == "composition" or unit == "K" or quantity(unit) in ("time", "length", "weight", "atoms"):
        return False
    if re.search(YIELD, words(name)):
        return False
    if quantity(unit) == "temperature" or (unit or "").startswith(("mV", "V")):
        return True
    return role in ("other", "label") or bool(_CAN_BE_NEGATIVE.search(words(name)))
