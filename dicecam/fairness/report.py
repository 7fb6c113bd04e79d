"""From one die's rolls to a cautious verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from dicecam.errors import DicecamError
from dicecam.fairness import sequential as any_time
from dicecam.fairness import statistics
from dicecam.fairness.faces import Side, checked, not_a_face
from dicecam.text import listed


class Finding(StrEnum):
    """None of them says that a die is fair, because no number of rolls can show that."""

    TOO_FEW_ROLLS = "too-few-rolls"
    NO_EVIDENCE_OF_BIAS = "no-evidence-of-bias"
    EVIDENCE_OF_BIAS = "evidence-of-bias"


@dataclass(frozen=True)
class FaceCount:
    """One bar of the histogram. `low` and `high` bound the face's true share of rolls."""

    face: Side
    count: int
    expected_share: float
    low: float
    high: float


@dataclass(frozen=True)
class Report:
    rolls: int
    unread: int
    needed: int
    """The number of rolls at which a verdict is given."""
    faces: tuple[FaceCount, ...]
    chi_square: float | None
    p_value: float | None
    """None with no rolls, and until a planned count is reached."""
    detectable_bias: float | None
    sequential: bool = False
    """The p-value and the intervals hold however often they are looked at. There is no chi-square."""

    @property
    def finding(self) -> Finding:
        biased = self.p_value is not None and self.p_value < statistics.SIGNIFICANCE
        if self.p_value is None or (self.rolls < self.needed and not (self.sequential and biased)):
            return Finding.TOO_FEW_ROLLS
        return Finding.EVIDENCE_OF_BIAS if biased else Finding.NO_EVIDENCE_OF_BIAS

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        if self.finding is Finding.TOO_FEW_ROLLS:
            sentences = [f"Too few rolls for a verdict: {self.rolls} of {self.needed}."]
        elif self.finding is Finding.NO_EVIDENCE_OF_BIAS and self.sequential:
            most = max(face.high / face.expected_share for face in self.faces) - 1
            sentences = [
                f"No evidence of bias so far, in {self.rolls} rolls.",
                f"One face might still be coming up {_percent(most)} too often,"
                " and more rolls will narrow that.",
            ]
        elif self.finding is Finding.NO_EVIDENCE_OF_BIAS:
            assert self.detectable_bias is not None
            sentences = [
                f"No evidence of bias in {self.rolls} rolls (p = {self.p_value:.4f}).",
                f"They would probably have shown one face coming up {_percent(self.detectable_bias)}"
                " too often, but could miss a smaller bias.",
            ]
        else:
            sentences = self._bias_in_words()
        if self.unread:
            sentences.append(
                f"Unread and left out: {self.unread} of {self.rolls + self.unread} rolls."
                " A face that is hard to read can look like a bias."
            )
        return " ".join(sentences)

    def _bias_in_words(self) -> list[str]:
        assert self.p_value is not None
        bound, gives = ("at most", "ever reaches") if self.sequential else ("about", "gives")
        if self.p_value < 0.0001:
            p_value, rarity = "p < 0.0001", "less than once in 10,000"
        else:
            p_value, rarity = f"p = {self.p_value:.4f}", f"{bound} once in {1 / self.p_value:,.0f}"
        standing_out = {
            "often": [face.face for face in self.faces if face.low > face.expected_share],
            "rarely": [face.face for face in self.faces if face.high < face.expected_share],
        }
        culprits = [f"{listed(faces)} came up too {how}." for how, faces in standing_out.items() if faces]
        return [
            f"Evidence of bias in {self.rolls} rolls ({p_value}):",
            f"an unbiased die {gives} counts this uneven {rarity} tests.",
            *(culprits or ["No single face stands out."]),
            "Confirm it with a fresh set of rolls.",
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            **asdict(self),
            "faces": [asdict(face) for face in self.faces],
            "finding": self.finding.value,
            "verdict": self.verdict,
        }


def assess(
    values: Sequence[Side],
    faces: Sequence[Side],
    *,
    unread: int = 0,
    planned: int | None = None,
    sequential: bool = False,
) -> Report:
    """Test the values that one die showed, in the order rolled. A number may be on several `faces`.

    Whatever reports while rolls are still arriving must be `sequential`, or fix `planned` beforehand: the
    usual test, repeated after every throw, sooner or later flags an unbiased die. Only the first `planned`
    rolls count.
    """
    die = checked(tuple(faces))
    copies = Counter(sorted(die, key=_numbers_first))
    shares = [count / len(die) for count in copies.values()]
    fewest = -(-statistics.MIN_EXPECTED_COUNT * len(die) // min(copies.values()))
    if planned is not None and planned < fewest:
        raise DicecamError(f"{planned} rolls are too few to test this die: plan at least {fewest}")
    seen = Counter(values[:planned])
    if strays := seen.keys() - copies.keys():
        raise DicecamError(not_a_face(min(strays, key=_numbers_first), die))

    rolls, counts = seen.total(), [seen[face] for face in copies]

    def interval(count: int, share: float) -> tuple[float, float]:
        if sequential:
            return any_time.lasting_interval(count, rolls, len(copies), share)
        return statistics.simultaneous_interval(count, rolls, len(copies))

    histogram = tuple(
        FaceCount(face, count, share, *interval(count, share))
        for face, count, share in zip(copies, counts, shares, strict=True)
    )
    if sequential:
        p_value = any_time.p_value(counts, shares) if rolls else None
        return Report(rolls, unread, fewest, histogram, None, p_value, None, sequential=True)
    if rolls < (planned or 1):
        return Report(rolls, unread, planned or fewest, histogram, None, None, None)
    chi_square, p_value = statistics.chi_square(counts, shares)
    detectable = statistics.detectable_bias(rolls, len(copies), min(shares))
    return Report(rolls, unread, planned or fewest, histogram, chi_square, p_value, detectable)


def _percent(share: float) -> str:
    """Millions of rolls narrow a bias to less than 1%, but never to nothing."""
    return f"{share:.0%}" if share >= 0.01 else f"{100 * share:.1g}%"


def _numbers_first(side: Side) -> tuple[bool, Side]:
    return isinstance(side, str), side
