"""Turns the text of a formula into a tree. `evaluation.py` gives the tree its meaning."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from alloyflow.errors import UserError

MOST_CHARACTERS = 100_000
MOST_NESTING = 100

KEYWORDS = frozenset({"and", "or", "not", "in"})
PLAIN_NAME = r"[^\W\d]\w*"
_NAME_PART = re.compile(rf"{PLAIN_NAME}|`(?:[^`]|``)+`")
_TOKEN = re.compile(
    r"(?P<space>\s+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<symbol>not\s+in\b|\*\*|[<>=!]=|[-+*/^<>(),\[\]≤≥≠×·−])"
    rf"|(?P<name>(?:{_NAME_PART.pattern})(?:\.(?:{_NAME_PART.pattern}))*)"
    r"""|(?P<text>'[^']*'|"[^"]*")"""
)
# Equations get pasted from papers, so their signs are read too.
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "·": "*", "−": "-"}
_ADVICE = {
    "=": "Write == to compare.",
    "&": "Write 'and'.",
    "|": "Write 'or'.",
    "!": "Write 'not', or != to compare.",
    "`": "A name in backticks needs a closing backtick.",
    "'": "Text needs a closing quote.",
    '"': "Text needs a closing quote.",
}
_TOO_DEEP = f"it nests deeper than the limit of {MOST_NESTING} levels. Split it into derived columns."
_BACKTICK_ADVICE = "A name with spaces or signs goes in backticks, as in `UTS (MPa)`."

Kind = Literal[
    "number", "text", "name", "call", "negate", "not", "arithmetic", "compare", "in", "not in", "and", "or"
]
_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN, _POWER = range(8)
_BINDING = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in", "not in"), _COMPARE),
    **dict.fromkeys("+-", _SUM),
    **dict.fromkeys("*/", _PRODUCT),
    "^": _POWER,
}
_CHAIN_KINDS: dict[int, Kind] = {_OR: "or", _AND: "and", _COMPARE: "compare"}


class Node(NamedTuple):
    """A piece of a formula, which spans `text[start:end]`.

    A run such as `a + b - c` is one node with an operator between each two operands,
    so a long equation is a wide tree and not a deep one.
    """

    kind: Kind
    start: int
    end: int
    word: str = ""
    operands: tuple["Node", ...] = ()
    operators: tuple[str, ...] = ()


class _Token(NamedTuple):
    kind: str
    word: str
    start: int
    end: int


def parse(text: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        raise UserError(
            f"The formula that starts '{text[:40]}' has {len(text):,} characters; the limit is "
            f"{MOST_CHARACTERS:,}. Split it into derived columns."
        )
    return _Parser(text).whole()


def excerpt(text: str, around: int = 0) -> str:
    """The text, cut down to what lies near one position if it is long."""
    start = max(0, around - 80)
    end = start + 160
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def _mistake(text: str, position: int, problem: str) -> UserError:
    return UserError(
        f'Cannot read the formula "{excerpt(text, position)}" at character {position + 1}: {problem}'
    )


def _tokens(text: str) -> Iterator[_Token]:
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            character = text[position]
            advice = _ADVICE.get(character, _BACKTICK_ADVICE)
            raise _mistake(text, position, f"{character!r} is not expected. {advice}")
        kind, word = str(match.lastgroup), match.group()
        if kind == "symbol" or word in KEYWORDS:
            yield _Token("symbol", _SPELLINGS.get(word, " ".join(word.split())), *match.span())
        elif kind != "space":
            yield _Token(kind, word, *match.span())
        position = match.end()
    yield _Token("end", "", position, position)


def _unquoted(name: str) -> str:
    parts = _NAME_PART.findall(name)
    return ".".join(part[1:-1].replace("``", "`") if part.startswith("`") else part for part in parts)


class _Parser:
    """Precedence climbing, with the precedence of Python's operators."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokens(text)
        self.next = next(self.tokens)
        self.depth = 0

    def whole(self) -> Node:
        node = self.expression(_OR)
        if self.next.kind != "end":
            raise self.unexpected("an operator")
        # A first operand gains levels after it has been read, so the finished tree is measured as well.
        level = [node]
        for _ in range(MOST_NESTING + 1):
            level = [operand for parent in level for operand in parent.operands]
        if level:
            raise _mistake(self.text, level[0].start, _TOO_DEEP)
        return node

    def take(self) -> _Token:
        token, self.next = self.next, next(self.tokens)
        return token

    def at(self, *symbols: str) -> bool:
        return self.next.kind == "symbol" and self.next.word in symbols

    def binding(self) -> int:
        return _BINDING.get(self.next.word, -1) if self.next.kind == "symbol" else -1

    def expect(self, symbol: str) -> _Token:
        if not self.at(symbol):
            raise self.unexpected(f"'{symbol}'")
        return self.take()

    def unexpected(self, wanted: str) -> UserError:
        found = "the formula ends" if self.next.kind == "end" else f"found '{excerpt(self.next.word)}'"
        problem = f"expected {wanted}, but {found}."
        if self.next.kind in ("name", "number") or self.at("(", "["):
            problem += f" A product needs its *, as in 2*Si. {_BACKTICK_ADVICE}"
        return _mistake(self.text, self.next.start, problem)

    def nested(self, weakest: int) -> Node:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise _mistake(self.text, self.next.start, _TOO_DEEP)
        node = self.expression(weakest)
        self.depth -= 1
        return node

    def expression(self, weakest: int) -> Node:
        """Reads as far as the operators bind at least as tightly as `weakest`."""
        node = self.operand(weakest)
        while (binding := self.binding()) >= weakest:
            node = self.membership(node) if self.at("in", "not in") else self.chain(node, binding)
        return node

    def chain(self, first: Node, binding: int) -> Node:
        operands, operators = [first], []
        # An exponent may be signed and holds any further power: 2^-x, and 2^3^2 is 2^9.
        inner = _SIGN if binding == _POWER else binding + 1
        while self.binding() == binding and not self.at("in", "not in"):
            operators.append(self.take().word)
            operands.append(self.nested(inner))
        kind = _CHAIN_KINDS.get(binding, "arithmetic")
        return Node(kind, first.start, operands[-1].end, "", tuple(operands), tuple(operators))

    def membership(self, item: Node) -> Node:
        kind: Kind = "in" if self.take().word == "in" else "not in"
        if not self.at("(", "["):
            raise self.unexpected("a list, such as ['tube', 'bar']")
        choices, end = self.bracketed()
        if self.binding() >= _COMPARE:
            raise self.unexpected("'and' or 'or' after the list")
        return Node(kind, item.start, end, "", (item, *choices))

    def bracketed(self) -> tuple[tuple[Node, ...], int]:
        closing = ")" if self.take().word == "(" else "]"
        items = [self.nested(_OR)]
        while self.at(","):
            self.take()
            items.append(self.nested(_OR))
        return tuple(items), self.expect(closing).end

    def operand(self, weakest: int) -> Node:
        if self.at("-", "+"):
            sign = self.take()
            node = self.nested(_SIGN)
            if sign.word == "+":
                return node._replace(start=sign.start)
            return Node("negate", sign.start, node.end, "", (node,))
        if self.at("not") and weakest <= _NOT:
            start = self.take().start
            node = self.nested(_NOT)
            return Node("not", start, node.end, "", (node,))
        if self.at("("):
            start = self.take().start
            node = self.nested(_OR)
            return node._replace(start=start, end=self.expect(")").end)
        if self.next.kind in ("symbol", "end"):
            raise self.unexpected("a name or a number")
        return self.value(self.take())

    def value(self, token: _Token) -> Node:
        if token.kind == "number":
            return Node("number", token.start, token.end, token.word)
        if token.kind == "text":
            return Node("text", token.start, token.end, token.word[1:-1])
        if self.at("(") and "`" not in token.word:
            arguments, end = self.bracketed()
            return Node("call", token.start, end, token.word, arguments)
        return Node("name", token.start, token.end, _unquoted(token.word))
