"""Parsing the usual dice notation, such as "2d20kh1+5 vs 15"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from dicecam.dice import FACES
from dicecam.errors import DicecamError
from dicecam.rules.fields import plain
from dicecam.rules.limits import MAX_KEEP_POOL, MAX_NOTATION_LENGTH, MAX_POOL
from dicecam.text import listed, quoted

PERCENTILE = "d100"

_TARGET = re.compile(r"(?:(?:versus|against|vs\.?|v\.?)\s*(?:dc|ac)?|dc|ac|>=|≥|(?P<under><=|≤))\s*")
_TERM = re.compile(
    r"""\s*(?P<sign>[+-])?\s*
    (?: (?P<count>\d+)?\s*d\s*(?P<sides>\d+|%) (?:\s*(?P<select>k[hl]?|d[hl])\s*(?P<selected>\d+)?)?
      | (?P<number>\d{1,9})
    )\s*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Term:
    """Dice of one shape, of which the `keep` highest or lowest are added or subtracted."""

    sign: int
    count: int
    shape: str
    keep: int
    keep_lowest: bool = False

    @property
    def keeps_all(self) -> bool:
        return self.keep == self.count

    @property
    def shapes(self) -> tuple[str, ...]:
        """The physical dice that make it."""
        return (PERCENTILE, "d10") if self.shape == PERCENTILE else (self.shape,)

    def __str__(self) -> str:
        keep = "" if self.keeps_all else f"k{'l' if self.keep_lowest else 'h'}{self.keep}"
        return f"{'+' if self.sign > 0 else '-'}{self.count if self.count > 1 else ''}{self.shape}{keep}"


@dataclass(frozen=True)
class Notation:
    terms: tuple[Term, ...]
    modifier: int
    target: int | None
    roll_under: bool

    @property
    def critical_term(self) -> Term | None:
        """The one kept d20 whose natural 20 and natural 1 are criticals."""
        if self.target is None or self.roll_under:
            return None
        return next(
            (term for term in self.terms if (term.sign, term.shape, term.keep) == (1, "d20", 1)), None
        )

    @property
    def target_words(self) -> str:
        return "" if self.target is None else f" {'<=' if self.roll_under else 'vs'} {self.target}"

    def __str__(self) -> str:
        modifier = f"{self.modifier:+}" if self.modifier else ""
        return "".join(map(str, self.terms)).removeprefix("+") + modifier + self.target_words


@lru_cache(maxsize=256)
def parse_notation(text: str) -> Notation:
    if len(text) > MAX_NOTATION_LENGTH:
        raise DicecamError(f"the notation is too long: the limit is {MAX_NOTATION_LENGTH} characters")
    try:
        return _parse(plain(text))
    except DicecamError as error:
        raise DicecamError(f"in {quoted(text)}, {error}") from None


def _parse(text: str) -> Notation:
    target, roll_under = None, False
    if versus := _TARGET.search(text):
        text, after = text[: versus.start()], text[versus.end() :]
        if not re.fullmatch(r"[+-]?\d{1,9}", after):
            raise DicecamError("the target must be one whole number at the end, as in d20+5 vs 15")
        target, roll_under = int(after), bool(versus["under"])

    terms: list[Term] = []
    modifier = position = 0
    while position < len(text):
        match = _TERM.match(text, position)
        if not match or (position and not match["sign"]):
            rest = quoted(text[position:])
            raise DicecamError(f"{rest} is not understood: write a roll like 2d6+3 or 2d20kh1+5 vs 15")
        sign = -1 if match["sign"] == "-" else 1
        if match["number"]:
            modifier += sign * int(match["number"])
        else:
            _add(terms, _term(sign, match))
        position = match.end()
    if not terms:
        raise DicecamError("there are no dice: write a roll like 2d6+3")
    if sum(term.count for term in terms) > MAX_POOL:
        raise DicecamError(f"there are too many dice: the limit is {MAX_POOL}")
    return Notation(tuple(terms), modifier, target, roll_under)


def _term(sign: int, match: re.Match[str]) -> Term:
    shape = PERCENTILE if match["sides"] in ("%", "00") else f"d{int(match['sides'])}"
    if shape not in FACES:
        raise DicecamError(f"a {shape} is not a die that dicecam reads: use {listed(FACES, 'or')}")
    count = int(match["count"] or 1)
    if count == 0:
        raise DicecamError(f"0{shape} has no dice: roll at least one")
    if shape == PERCENTILE and count > 1:
        raise DicecamError("there is no telling which d10 goes with which tens die: roll one d100 at a time")
    select, selected = match["select"], int(match["selected"] or 1)
    keep = count if not select else selected if select.startswith("k") else count - selected
    if not 1 <= keep <= count:
        raise DicecamError(f"{count}{shape} cannot keep {keep} dice: keep from 1 to {count}")
    if keep < count and count > MAX_KEEP_POOL:
        raise DicecamError(f"there are too many dice to keep some of: the limit is {MAX_KEEP_POOL}")
    return Term(sign, count, shape, keep, keep_lowest=keep < count and select in ("kl", "dh"))


def _add(terms: list[Term], new: Term) -> None:
    """Like dice on a mat cannot be told apart, so they must all count in the same way."""
    for position, term in enumerate(terms):
        if shared := set(term.shapes) & set(new.shapes):
            alike = term.shapes == new.shapes == (new.shape,) and term.sign == new.sign
            if not (alike and term.keeps_all and new.keeps_all):
                raise DicecamError(
                    f"there is no telling which {min(shared)} is which: roll the parts separately"
                )
            terms[position] = replace(term, count=term.count + new.count, keep=term.keep + new.keep)
            return
    terms.append(new)
