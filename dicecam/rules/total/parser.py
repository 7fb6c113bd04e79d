"""Reading dice notation, such as "2d20kh1+5 vs 15"."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, Transformer, Tree, UnexpectedInput, v_args
from lark.exceptions import VisitError

from dicecam.dice import FACES, FATE_FACES
from dicecam.errors import DicecamError
from dicecam.rules import limits
from dicecam.rules.total.notation import (
    OPERATIONS,
    PERCENTILE,
    THROWN_AS,
    Condition,
    Notation,
    Product,
    Sum,
    Term,
)
from dicecam.rules.typed import FATE
from dicecam.text import listed, one_line, quoted

_GRAMMAR = r"""
start: _COMMAND? sum (target | criticals | EDGE)*

sum: SIGN* product (SIGN+ product)*
?product: atom | product TIMES [SIGN] atom
?atom: dice | NUMBER -> number | EDGE -> edge_alone | "(" sum ")"

dice: [NUMBER] DIE (select | explode | reroll | successes | EDGE)*
select: SELECT [NUMBER]
explode: EXPLODE | EXPLODE_ON NUMBER
reroll: REROLL [COMPARISON] NUMBER
successes: COUNT COMPARISON NUMBER

target: VERSUS [SIGN] NUMBER
criticals: CRIT NUMBER | NOCRIT

_COMMAND: /\/r(oll)?\b/i
NUMBER: /\d+/
SIGN: /[-+\u2010-\u2015\u2212\u02d7\u2796]/
TIMES: /[*\/\u00d7\u00f7]/
DIE: /[dw]\s*(\d+|%|f(ate|udge)?)/i
// A bare d drops only when it is joined on, or "10d6 d4" would drop four dice for want of a plus.
SELECT: /k[hl]?|d[hl]|(?<!\s)d(?=\d)/i
// Likewise "d6!>=5" explodes on 5 or 6, and "d6! >= 5" has a target.
EXPLODE_ON.2: /!(>=?|\u2265|=|(?=\d))/
EXPLODE: "!"
REROLL: /r[or]?/i
COUNT: "cs"i
COMPARISON: /[<>]=?|[=\u2264\u2265]/
VERSUS: /(versus|against|vs?\.?)\s*(dc|ac)?|dc|ac|[<>]=|[\u2264\u2265]/i
EDGE: /(with\s+)?(dis(adv(antage)?)?|adv(antage)?)/i
CRIT: "crit"i
NOCRIT: /no\s?crit/i

%ignore " "
"""
_LABEL = re.compile(r"\[([^\[\]]*)\]|#(.*)")
_SIGNS = {"=": "", "\u2264": "<=", "\u2265": ">=", "\u00d7": "*", "\u00f7": "/"}
_OTHER_NAMES = {"%": PERCENTILE, "00": "d00", "f": FATE, "fate": FATE, "fudge": FATE}
_EXAMPLE = "write a roll like 2d6+3 or 2d20kh1+5 vs 15"


class _Refusal(Exception):
    def __init__(self, problem: str, place: Token | None = None) -> None:
        super().__init__(problem)
        self.place = None if place is None else place.start_pos


@lru_cache(maxsize=256)
def parse_notation(text: str) -> Notation:
    if len(text) > limits.MAX_NOTATION_LENGTH:
        raise DicecamError(f"the notation is too long: the limit is {limits.MAX_NOTATION_LENGTH} characters")
    text = one_line(unicodedata.normalize("NFKC", text))
    labels = (one_line(bracketed or rest) for bracketed, rest in _LABEL.findall(text))
    # Labels become spaces, so that every character keeps its place for the messages.
    bare = _LABEL.sub(lambda label: " " * len(label[0]), text)
    try:
        return replace(_parse(bare), label=", ".join(dict.fromkeys(filter(None, labels))))
    except UnexpectedInput as error:
        if getattr(error, "token", None) == "":
            raise DicecamError(f"{quoted(text)} is cut short: {_EXAMPLE}") from None
        place = error.pos_in_stream or 0
        problem = f"{quoted(text[place:])} is not understood: {_EXAMPLE}"
        raise DicecamError(f"in {quoted(text)}, at character {place + 1}, {problem}") from None
    except _Refusal as error:
        where = "" if error.place is None else f" at character {error.place + 1},"
        raise DicecamError(f"in {quoted(text)},{where} {error}") from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


def _parse(text: str) -> Notation:
    tree = _parser().parse(text)
    try:
        notation: Notation = _Builder().transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    edges = list(tree.scan_values(lambda value: getattr(value, "type", None) == "EDGE"))
    notation = _with_edge(notation, *edges) if edges else notation
    _check_whole(notation)
    is_at_least = notation.comparison == ">=" and not notation.looks_like_counting
    return replace(notation, comparison="vs") if is_at_least else notation


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def start(self, total: Sum, *options: Tree[Token] | Token) -> Notation:
        notation = Notation(total)
        for option in _once_each(options):
            word, *_, number = option.children
            assert isinstance(word, Token) and isinstance(number, Token)
            if option.data == "target":
                sign = _SIGNS.get(word, str(word))
                target = _number(number) * (-1 if option.children[1] not in (None, "+") else 1)
                notation = replace(notation, target=target, comparison=sign if sign in ("<=", ">=") else "vs")
            elif number.type == "NOCRIT":
                notation = replace(notation, critical_from=None)
            elif 2 <= _number(number) <= 20:
                notation = replace(notation, critical_from=_number(number))
            else:
                raise _Refusal("a critical range starts from 2 to 20", number)
        return notation

    def criticals(self, *words: Token) -> Tree[Token]:
        return Tree("criticals", [words[0], words[-1]])

    def sum(self, *parts: Token | Sum) -> Sum:
        total, minuses = Sum(), 0
        for part in parts:
            if isinstance(part, Sum):
                total, minuses = total.plus("-" if minuses % 2 else "+", part), 0
            else:
                minuses += part != "+"
        return _within_limit(total)

    def product(self, left: Sum, times: Token, minus: Token | None, right: Sum) -> Sum:
        sign, right = _SIGNS.get(times, str(times)), Sum().plus("+" if minus in (None, "+") else "-", right)
        if sign == "/" and (right.parts or not right.modifier):
            raise _Refusal("divide by a number other than 0", times)
        if left.parts or right.parts:
            return Sum((("+", Product(left, sign, right)),))
        return _within_limit(Sum((), OPERATIONS[sign](left.modifier, right.modifier)))

    def number(self, digits: Token) -> Sum:
        return Sum((), _number(digits))

    def edge_alone(self, _: Token) -> Sum:
        return Sum((("+", Term("d20")),))

    def dice(self, count: Token | None, die: Token, *changes: Tree[Token] | Token) -> Sum:
        sides = die[1:].strip().lower()
        name = _OTHER_NAMES.get(sides) or f"d{int(sides)}"
        if name not in THROWN_AS:
            raise _Refusal(f"a {name} is not a die that dicecam reads: use {listed(THROWN_AS, 'or')}", die)
        term = Term(name, _number(count) if count else 1)
        if term.count == 0:
            raise _Refusal(f"0{name} has no dice: roll at least one", count)
        for change in sorted(_once_each(changes), key=lambda change: change.data == "select"):
            term = _changed(term, str(change.data), *change.children)
        _check_term(term, count or die)
        return Sum((("+", term),))


def _once_each(options: tuple[Tree[Token] | Token, ...]) -> list[Any]:
    """Advantage is left for later, since it belongs to the d20 wherever it is written."""
    trees: list[Any] = [option for option in options if isinstance(option, Tree)]
    for n, tree in enumerate(trees):
        if tree.data != "reroll" and any(tree.data == earlier.data for earlier in trees[:n]):
            raise _Refusal(
                f"{quoted(tree.children[0])} repeats what is said already: remove one", tree.children[0]
            )
    return trees


def _number(digits: Token) -> int:
    if int(digits) > limits.MAX_NUMBER:
        raise _Refusal(f"the number is too large: the limit is {limits.MAX_NUMBER:,}", digits)
    return int(digits)


def _within_limit(total: Sum) -> Sum:
    if abs(total.modifier) > limits.MAX_NUMBER:
        raise _Refusal(f"the numbers come to too much: the limit is {limits.MAX_NUMBER:,}")
    return total


def _condition(comparison: str | None, number: Token) -> Condition:
    return Condition(_SIGNS.get(comparison or "=", str(comparison)), _number(number))


def _changed(term: Term, change: str, word: Token, *rest: Any) -> Term:
    if change == "explode":
        return replace(term, explodes=True, explodes_on=_condition(word[1:], rest[0]) if rest else None)
    if change == "reroll":
        once = word.lower() == "ro"
        if term.rerolls and once != term.once:
            raise _Refusal(
                "a die is thrown again either once or until it changes: use r or ro, not both", word
            )
        return replace(term, rerolls=(*term.rerolls, _condition(*rest)), once=once)
    if change == "successes":
        if not _condition(*rest).comparison:
            raise _Refusal("count successes with cs>= or cs<=, as in 5d10cs>=8", word)
        return replace(term, successes=_condition(*rest))
    selected, keeps = _number(rest[0]) if rest[0] else 1, word.lower().startswith("k")
    if term.explodes and not keeps:
        raise _Refusal(
            "exploding dice have no set number to drop from: say how many to keep, as in 4d6!kh3", word
        )
    keep = selected if keeps else term.count - selected
    if not 1 <= keep <= term.count:
        raise _Refusal(f"{term.count}{term.die} cannot keep {keep} dice: keep from 1 to {term.count}", word)
    if keep == term.count and not term.explodes:
        return term
    return replace(term, keep=keep, lowest=word.lower() in ("kl", "dh"))


def _check_term(term: Term, place: Token) -> None:
    if term.is_pair and replace(term, count=1) != Term(term.die):
        raise _Refusal(
            f"a {term.die} is two dice, which cannot be kept, rerolled, exploded or counted", place
        )
    if term.successes and term.die == "d20" and (term.keep or term.count) == 1:
        successes = term.successes
        start = successes.number if successes.comparison in (">", ">=") else 19
        raise _Refusal(
            f"cs counts successes, and a lone d20 has none to count: for criticals write crit {start}", place
        )
    most = limits.MAX_CHANGING_KEEP_POOL if term.asks_for_dice else limits.MAX_KEEP_POOL
    if term.keep and term.count > most:
        raise _Refusal(f"there are too many dice to keep some of: the limit is {most}", place)
    faces = {term.face(shown) for shown in FACES.get(term.shapes[0], FATE_FACES)}
    lasting = faces if term.once else {face for face in faces if not term.is_rerolled(face)}
    if all(term.is_explosion(face, max(faces)) for face in lasting):
        raise _Refusal(f"{term} would be thrown for ever: leave it a face to stop on", place)


def _with_edge(notation: Notation, edge: Token, *more: Token) -> Notation:
    if more:
        raise _Refusal("give adv or dis once", more[0])
    parts, is_worse = list(notation.sum.parts), "dis" in edge.lower()
    for n, (sign, term) in enumerate(parts):
        # Sheets write 2d20 adv as well as d20 adv.
        if sign == "+" and isinstance(term, Term) and term.count <= 2 and replace(term, count=1).is_one_d20:
            parts[n] = (sign, replace(term, count=2, keep=1, lowest=is_worse))
            if term.keep is None or term.lowest == is_worse:
                return replace(notation, sum=replace(notation.sum, parts=tuple(parts)))
    raise _Refusal(f"{quoted(edge)} needs a single d20, as in d20+5 adv", edge)


def _check_whole(notation: Notation) -> None:
    terms = notation.terms
    if not terms:
        raise _Refusal("there are no dice: write a roll like 2d6+3")
    if sum(term.count for term in terms) > limits.MAX_POOL:
        raise _Refusal(f"there are too many dice: the limit is {limits.MAX_POOL}")
    if pair := next((term for term in terms if term.is_pair and term.count > 1), None):
        raise _Refusal(f"there is no telling which tens go with which units: roll one {pair.die} at a time")
    # Like dice on a mat cannot be told apart, so they must all count in the same way.
    shape, uses = Counter(shape for term in terms for shape in dict.fromkeys(term.shapes)).most_common(1)[0]
    if uses > 1:
        raise _Refusal(f"there is no telling which {shape} is which: roll the parts separately")
    if notation.critical_from not in (20, None) and (not notation.d20 or notation.comparison == "<="):
        raise _Refusal("crit is for one kept d20 that must roll high, as in d20+5 vs 15 crit 19")
    widest = {term: (-100 * term.count, 100 * term.count) for term in terms}
    if max(map(abs, notation.sum.bounds(widest))) > limits.MAX_TOTAL:
        raise _Refusal("the total could be too large: multiply by less")
    if len(str(notation)) > limits.MAX_NOTATION_LENGTH:
        raise _Refusal(
            f"there is too much when it is written out: the limit is {limits.MAX_NOTATION_LENGTH} characters"
        )
