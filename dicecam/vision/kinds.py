"""The kinds of die that the general reader knows, and the marks that each carries."""

from dataclasses import dataclass

from dicecam.dice import FACES, GO_FIRST_FACES


@dataclass(frozen=True)
class Kind:
    shape: str
    values: dict[str, int]
    """What each mark stands for."""
    share: float
    """How often the renderer draws it. The networks' probabilities include this, so reading allows for it."""
    copies: int = 1
    """How many faces carry each mark."""

    @property
    def marks(self) -> list[str]:
        return list(self.values) * self.copies

    @property
    def solid(self) -> str:
        return "d10" if self.shape == "d100" else self.shape


def _numerals(values: tuple[int, ...], pattern: str = "{}") -> dict[str, int]:
    return {pattern.format(value): value for value in values}


KINDS = {
    "d4": Kind("d4", _numerals(FACES["d4"], "apex {}"), 11),
    "pips": Kind("d6", _numerals(FACES["d6"], "pips {}"), 8),
    "d6": Kind("d6", _numerals(FACES["d6"]), 11),
    "d8": Kind("d8", _numerals(FACES["d8"]), 13),
    "d10": Kind("d10", {str(value % 10): value for value in FACES["d10"]}, 11),
    "d10 to 10": Kind("d10", _numerals(FACES["d10"]), 1.5),
    "d100": Kind("d100", _numerals(FACES["d100"], "{:02}"), 6),
    "d12": Kind("d12", _numerals(FACES["d12"]), 8),
    "d20": Kind("d20", _numerals(FACES["d20"]), 16),
    **{name: Kind("d12", _numerals(faces), 4) for name, faces in GO_FIRST_FACES.items()},
    "fate": Kind("d6", {"minus": -1, "blank": 0, "plus": 1}, 4, copies=2),
}
