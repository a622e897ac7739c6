"""A parsed formula, evaluated on whole columns."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import pairwise
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula.parser import KEYWORDS, PLAIN_NAME, Node, excerpt, parse

ValueOf = Callable[[str], Any]
Functions = Mapping[str, Callable[[Any], Any]]

FUNCTIONS: Functions = {
    "abs": np.abs,
    "sign": np.sign,
    "sqrt": np.sqrt,
    "square": np.square,
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.round,
    "neg": np.negative,
    "negexp": lambda x: np.exp(-x),
    "gauss": lambda x: np.exp(-np.square(x)),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}
# Every other function takes one argument. None stands for two or more.
_ARGUMENTS = {"min": None, "max": None, "clip": 3, "where": 3}
_ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
_CONDITIONS = ("compare", "in", "not in", "and", "or", "not")

# Numbers that agree to twelve digits are equal, so that 0.1 + 0.2 <= 0.3 holds as it does on paper.
_SAME_NUMBER = 1e-12
_NARROWEST_MISS = 1e-12


class Formula:
    """An expression over whole columns. It is parsed here and never reaches `eval`.

    `names` lists what it reads, in order. `converted` holds those read through `wt(...)`,
    and `unconverted` those read as they are. `calls` lists the functions that it uses.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._tree, self.names, self.converted, self.unconverted, self.calls = _read(text)

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[type["Formula"], tuple[str]]:
        return Formula, (self.text,)

    @property
    def is_condition(self) -> bool:
        """Whether it is written to give true or false."""
        return self._tree.kind in _CONDITIONS or (self._tree.kind, self._tree.word) == ("call", "blank")

    def evaluate(self, value_of: ValueOf, functions: Functions = MappingProxyType({})) -> np.ndarray:
        """Numbers, booleans or text, in the shape to which the values broadcast.

        A result that is not finite, such as `log(-1)` or `1/0`, is blank (NaN).
        Each of `functions` takes one array, except `wt`, which takes the name of a column.
        """
        with np.errstate(all="ignore"):
            result = _Evaluation(self.text, value_of, functions).value(self._tree)
        return np.where(np.isfinite(result), result, np.nan) if result.dtype.kind == "f" else result

    def violation(self, value_of: ValueOf, functions: Functions = MappingProxyType({})) -> np.ndarray:
        """How far a condition is from holding, in the unit of its sides: at most 0 exactly where it holds.

        A test with no distance, such as one on text or on a blank, gives 1 where it fails.
        """
        with np.errstate(all="ignore"):
            return np.asarray(_Evaluation(self.text, value_of, functions).violation(self._tree))

    def comparisons(self) -> tuple["Formula", ...]:
        """The single conditions that must all hold: `a <= x <= b and c > 0` has three."""
        return tuple(Formula(self.text[start:end]) for start, end in _single_conditions(self._tree))


def quote(name: str) -> str:
    """The name as a formula spells it, in backticks where needed."""
    if re.fullmatch(PLAIN_NAME, name) and name not in KEYWORDS:
        return name
    return f"`{name.replace('`', '``')}`"


@lru_cache(maxsize=512)
def _read(text: str) -> tuple[Node, tuple[str, ...], tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    tree = parse(text)
    nodes = list(_walk(tree))
    calls = [node for node in nodes if node.kind == "call"]
    for call in calls:
        _check_arguments(text, call)
    names = [node for node in nodes if node.kind == "name"]
    converted = [call.operands[0] for call in calls if call.word == "wt"]
    converted_at = {node.start for node in converted}
    unconverted = [node for node in names if node.start not in converted_at]
    return tree, _words(names), _words(converted), _words(unconverted), _words(calls)


def _walk(tree: Node) -> Iterator[Node]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.operands))


def _words(nodes: list[Node]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node.word for node in nodes))


def _check_arguments(text: str, call: Node) -> None:
    given, wanted = len(call.operands), _ARGUMENTS.get(call.word, 1)
    if call.word == "wt" and (given > 1 or call.operands[0].kind != "name"):
        raise _mistake(text, call, "wt() takes the name of one element, as in wt(N).")
    if call.word in (*FUNCTIONS, *_ARGUMENTS, "blank") and (given != wanted if wanted else given < 2):
        count = {1: "one argument", 3: "three arguments", None: "two or more arguments"}[wanted]
        raise _mistake(text, call, f"{call.word}() takes {count}, but got {given}.")


def _mistake(text: str, node: Node, problem: str) -> UserError:
    return UserError(f'In the formula "{excerpt(text, node.start)}": {problem}')


def _single_conditions(node: Node) -> Iterator[tuple[int, int]]:
    if node.kind == "and":
        for operand in node.operands:
            yield from _single_conditions(operand)
    elif node.kind == "compare":
        yield from ((left.start, right.end) for left, right in pairwise(node.operands))
    else:
        yield node.start, node.end


def _is_text(values: np.ndarray) -> bool:
    return values.dtype.kind == "O"


def _yes_or_no(holds: np.ndarray) -> np.ndarray:
    return np.where(holds, 0.0, 1.0)


def _number_violation(left: np.ndarray, operator: str, right: np.ndarray) -> np.ndarray:
    excess = right - left if ">" in operator else left - right
    same = (left == right) | (np.abs(excess) < _SAME_NUMBER * np.minimum(np.abs(left), np.abs(right)))
    excess = np.where(same, 0.0, np.nan_to_num(excess, nan=np.nan, posinf=1.0, neginf=-1.0))
    if operator == "==":
        excess = np.abs(excess)
    elif operator == "!=":
        excess = np.where(same, 1.0, -np.abs(excess))
    elif operator in ("<", ">"):
        excess = np.where(same, _NARROWEST_MISS, excess)
    return np.where(np.isnan(excess), 1.0, excess)


class _Evaluation:
    """One pass over a tree. A condition's truth is read off its violation, so the two cannot disagree."""

    def __init__(self, text: str, value_of: ValueOf, functions: Functions) -> None:
        self.text = text
        self.value_of = lru_cache(maxsize=None)(value_of)
        self.functions = functions

    def mistake(self, node: Node, problem: str) -> UserError:
        return _mistake(self.text, node, problem)

    def spelling(self, node: Node) -> str:
        return excerpt(self.text[node.start : node.end])

    def value(self, node: Node) -> np.ndarray:
        match node.kind:
            case "number":
                return np.asarray(float(node.word))
            case "text":
                return np.asarray(node.word, dtype=object)
            case "name":
                values = np.asarray(self.value_of(node.word))
                return values.astype(float if values.dtype.kind in "biuf" else object, copy=False)
            case "negate":
                return np.asarray(-self.numbers(node.operands[0]))
            case "arithmetic":
                result = self.numbers(node.operands[0])
                for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = _ARITHMETIC[operator](result, self.numbers(operand))
                return np.asarray(result)
            case "call":
                return np.asarray(self.call(node))
            case _:
                return np.asarray(self.violation(node) <= 0)

    def numbers(self, node: Node) -> np.ndarray:
        values = self.value(node)
        if _is_text(values):
            advice = (
                "Quotes make text; a name goes in backticks."
                if node.kind == "text"
                else "Compare it with == or !=, as in where(quench == 'water', 1, 0)."
            )
            raise self.mistake(node, f"{self.spelling(node)} is text, where a number is needed. {advice}")
        return values.astype(float, copy=False)

    def call(self, node: Node) -> Any:
        name, first = node.word, node.operands[0]
        if name == "blank":
            values = self.value(first)
            return pd.isna(values) if _is_text(values) else ~np.isfinite(values)
        if name == "where":
            yes, no = self.value(node.operands[1]), self.value(node.operands[2])
            self.check_alike(node.operands[1], yes, node.operands[2], no)
            return np.where(self.violation(first) <= 0, yes, no)
        if name in _ARGUMENTS:
            arguments = [self.numbers(operand) for operand in node.operands]
            if name == "clip":
                return np.minimum(np.maximum(arguments[0], arguments[1]), arguments[2])
            return reduce(np.minimum if name == "min" else np.maximum, arguments)
        function = FUNCTIONS.get(name) or self.functions.get(name)
        if function is None:
            choice = nearest_choice(name, [*_ARGUMENTS, "blank", *self.functions, *FUNCTIONS])
            whole = f"If {self.spelling(node)} is the name of a column, put it in backticks."
            raise self.mistake(node, f"there is no function '{name}'. {choice} {whole}")
        if len(node.operands) > 1:
            raise self.mistake(node, f"{name}() takes one argument, but got {len(node.operands)}.")
        return function(first.word if name == "wt" else self.numbers(first))

    def violation(self, node: Node) -> np.ndarray:
        match node.kind:
            case "and" | "or":
                combine = np.maximum if node.kind == "and" else np.minimum
                return reduce(combine, map(self.violation, node.operands))
            case "not":
                inner = self.violation(node.operands[0])
                return np.where(inner > 0, -inner, np.maximum(-inner, _NARROWEST_MISS))
            case "compare":
                sides = pairwise((operand, self.value(operand)) for operand in node.operands)
                links = zip(sides, node.operators, strict=True)
                return reduce(np.maximum, (self.compare(*a, operator, *b) for (a, b), operator in links))
            case "in" | "not in":
                item, *choices = node.operands
                values = self.value(item)
                operator, combine = ("==", np.minimum) if node.kind == "in" else ("!=", np.maximum)
                each = (self.compare(item, values, operator, one, self.value(one)) for one in choices)
                return reduce(combine, each)
            case _:
                return self.flag_violation(node)

    def flag_violation(self, node: Node) -> np.ndarray:
        values = self.value(node)
        if _is_text(values) or not np.all((values == 0) | (values == 1) | np.isnan(values)):
            spelling = self.spelling(node)
            example = f"{spelling} == 'tube'" if _is_text(values) else f"{spelling} > 0"
            raise self.mistake(node, f"{spelling} is not true or false. Write a comparison, as in {example}.")
        return _yes_or_no(values == 1)

    def compare(self, left: Node, a: np.ndarray, operator: str, right: Node, b: np.ndarray) -> np.ndarray:
        self.check_alike(left, a, right, b)
        if not _is_text(a):
            return _number_violation(a.astype(float, copy=False), operator, b.astype(float, copy=False))
        if operator not in ("==", "!="):
            raise self.mistake(left, f"{self.spelling(left)} is text, which has no order. Use ==, != or in.")
        blank = pd.isna(a) | pd.isna(b)
        equal = np.where(blank, "", a) == np.where(blank, "", b)
        return _yes_or_no((equal == (operator == "==")) & np.logical_not(blank))

    def check_alike(self, left: Node, a: np.ndarray, right: Node, b: np.ndarray) -> None:
        if _is_text(a) != _is_text(b):
            text, number = (left, right) if _is_text(a) else (right, left)
            raise self.mistake(
                left,
                f"{self.spelling(text)} is text but {self.spelling(number)} is a number. "
                "Put a category in quotes, a name in backticks, and a number in neither.",
            )
