"""From one die's rolls to a cautious verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from dicecam.errors import DicecamError
from dicecam.fairness import statistics
from dicecam.fairness.faces import checked, not_a_face
from dicecam.text import listed


class Finding(StrEnum):
    """None of them says that a die is fair, because no number of rolls can show that."""

    TOO_FEW_ROLLS = "too-few-rolls"
    NO_EVIDENCE_OF_BIAS = "no-evidence-of-bias"
    EVIDENCE_OF_BIAS = "evidence-of-bias"


@dataclass(frozen=True)
class FaceCount:
    """One bar of the histogram. `low` and `high` bound the face's true share of rolls."""

    face: int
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

    @property
    def finding(self) -> Finding:
        if self.p_value is None or self.rolls < self.needed:
            return Finding.TOO_FEW_ROLLS
        biased = self.p_value < statistics.SIGNIFICANCE
        return Finding.EVIDENCE_OF_BIAS if biased else Finding.NO_EVIDENCE_OF_BIAS

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        if self.finding is Finding.TOO_FEW_ROLLS:
            sentences = [f"Too few rolls for a verdict: {self.rolls} of {self.needed}."]
        elif self.finding is Finding.NO_EVIDENCE_OF_BIAS:
            sentences = [
                f"No evidence of bias in {self.rolls} rolls (p = {self.p_value:.4f}).",
                f"They would probably have shown one face coming up {self.detectable_bias:.0%} too often,"
                " but could miss a smaller bias.",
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
        if self.p_value < 0.0001:
            p_value, rarity = "p < 0.0001", "less than once in 10,000"
        else:
            p_value, rarity = f"p = {self.p_value:.4f}", f"about once in {1 / self.p_value:,.0f}"
        standing_out = {
            "often": [face.face for face in self.faces if face.low > face.expected_share],
            "rarely": [face.face for face in self.faces if face.high < face.expected_share],
        }
        culprits = [f"{listed(faces)} came up too {how}." for how, faces in standing_out.items() if faces]
        return [
            f"Evidence of bias in {self.rolls} rolls ({p_value}):",
            f"an unbiased die gives counts this uneven {rarity} tests.",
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
    values: Sequence[int], faces: Sequence[int], *, unread: int = 0, planned: int | None = None
) -> Report:
    """Test the values that one die showed, in the order rolled. A number may be on several `faces`.

    Whatever reports while rolls are still arriving must fix `planned` beforehand: a test that is repeated
    after every throw sooner or later flags an unbiased die. Only the first `planned` rolls then count.
    """
    die = checked(tuple(faces))
    copies = Counter(sorted(die))
    shares = [count / len(die) for count in copies.values()]
    fewest = -(-statistics.MIN_EXPECTED_COUNT * len(die) // min(copies.values()))
    if planned is not None and planned < fewest:
        raise DicecamError(f"{planned} rolls are too few to test this die: plan at least {fewest}")
    seen = Counter(values[:planned])
    if strays := seen.keys() - copies.keys():
        raise DicecamError(not_a_face(min(strays), die))

    rolls = seen.total()
    histogram = tuple(
        FaceCount(face, seen[face], share, *statistics.simultaneous_interval(seen[face], rolls, len(copies)))
        for face, share in zip(copies, shares, strict=True)
    )
    if rolls < (planned or 1):
        return Report(rolls, unread, planned or fewest, histogram, None, None, None)
    chi_square, p_value = statistics.chi_square([bar.count for bar in histogram], shares)
    detectable = statistics.detectable_bias(rolls, len(copies), min(shares))
    return Report(rolls, unread, planned or fewest, histogram, chi_square, p_value, detectable)
