"""What lies in a tray, with what the table made of each die."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dicecam.dice import Doubt, Reading
from dicecam.picture import Picture
from dicecam.table.audience import EVERYBODY
from dicecam.table.roll import Roll
from dicecam.table.step import Step

_BLOT = 128
_SECRETS_REMEMBERED = 100


class Lying(NamedTuple):
    reading: Reading
    """As corrected, but where it lies now."""
    track: int
    roll: str | None = None
    id: int | None = None
    aside: str | None = None
    """Why it is in no roll."""


@dataclass
class TrayContents:
    tray: str
    dice: dict[int, Reading] = field(default_factory=dict)
    aside: dict[int, str] = field(default_factory=dict)
    secret: dict[int, str] = field(default_factory=dict)
    """The roll of each die that the public may not see. A die that has left may come back."""

    @property
    def has_secrets(self) -> bool:
        return not self.secret.keys().isdisjoint(self.dice)

    def with_secrets_kept(self, thrown: dict[int, Reading], but_for: Container[str]) -> dict[int, Reading]:
        """A secret die that may only have been moved must not give its face away in the question."""
        kept = {track for track, roll in self.secret.items() if roll not in but_for}
        return {
            track: replace(die, value=None, symbols=None, plausible=()) if track in kept else die
            for track, die in thrown.items()
        }

    def see(self, lying: dict[int, Reading]) -> None:
        self.dice = lying
        self.aside = {track: why for track, why in self.aside.items() if track in lying}
        gone = [track for track in self.secret if track not in lying]
        for track in gone[:-_SECRETS_REMEMBERED]:
            del self.secret[track]

    def follow(self, step: Step, is_own_throw: bool) -> None:
        if is_own_throw:
            self.aside |= {track: aside.reason for track, aside in step.aside if track}
        for roll in step.rolls:
            unthrown = {die.track for die in roll.dice if die.may_be_unthrown}
            if not roll.held:
                self.secret = {track: key for track, key in self.secret.items() if key != roll.id}
            elif roll.shown is None and (step.audience == EVERYBODY or is_own_throw):
                for track in (die.track for die in roll.dice if die.track and die.tray == self.tray):
                    known = self.secret.get(track, roll.id)
                    self.secret[track] = known if track in unthrown else roll.id

    def lying(self, rolls: Sequence[Roll]) -> list[Lying]:
        dealt = {die.track: (roll, die) for roll in rolls for die in roll.dice if die.tray == self.tray}
        return [
            Lying(
                replace(dealt[track][1].reading, box=seen.box), track, dealt[track][0].id, dealt[track][1].id
            )
            if track in dealt
            else Lying(seen, track, aside=self.aside.get(track))
            for track, seen in self.dice.items()
            if track in dealt or seen.doubt is not Doubt.MAYBE_NO_DIE
        ]

    def without_secrets(self, picture: Picture, but_for: Sequence[str]) -> Picture:
        """A secret die that is left lying must not show in another roll's picture."""
        boxes = [
            self.dice[track].box
            for track, roll in self.secret.items()
            if roll not in but_for and track in self.dice
        ]
        picture = picture.copy() if boxes else picture
        for left, top, right, bottom in filter(None, boxes):
            margin = (right - left) // 4
            picture[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin] = _BLOT
        return picture
