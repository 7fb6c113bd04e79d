"""One step of the table: the next state, with what to store and announce."""

from dataclasses import dataclass, replace
from typing import Any, Self

from dicecam.rules import Declaration
from dicecam.table import turns
from dicecam.table.roll import Roll
from dicecam.table.state import Declared, Status, TableState


@dataclass(frozen=True)
class Moment:
    """What a pure step cannot make for itself."""

    at: str
    unique: str
    """Ten random hex digits, from which the step's ids are made."""


@dataclass(frozen=True)
class NewPicture:
    roll: str
    number: int
    copy_of: tuple[str, int] | None = None
    """Another roll's picture. None stands for the picture of the throw."""


@dataclass(frozen=True)
class Step:
    """Each method gives a further step. They keep the declaration and the turn order true to the rolls."""

    state: TableState
    moment: Moment
    rolls: tuple[Roll, ...] = ()
    """New and changed rolls, in the order in which they are announced."""
    pictures: tuple[NewPicture, ...] = ()
    notes: tuple[str, ...] = ()
    """About dice that landed and belong to no roll."""

    def setting(self, **changes: Any) -> Self:
        return replace(self, state=replace(self.state, **changes))

    def keeping(self, *pictures: NewPicture) -> Self:
        return replace(self, pictures=(*self.pictures, *pictures))

    def arm(self, declaration: Declaration, retry_of: str | None = None) -> Self:
        return self.setting(last_declared=Declared(self.moment.unique, declaration, retry_of=retry_of))

    def mark_declared(self, status: Status) -> Self:
        declared = self.state.declared
        return self.setting(last_declared=replace(declared, status=status)) if declared else self

    def next_roll(self) -> Roll:
        """An empty roll, under the armed declaration or else the standing one."""
        state = self.state
        armed = state.declared if state.declared and state.declared.status is Status.ARMED else None
        number = state.rolls_begun + 1
        return Roll(
            armed.declaration if armed else state.standing,
            number,
            id=f"{self.moment.unique}{number % 256:02x}",
            at=self.moment.at,
            declaration_id=armed.id if armed else None,
            held=state.holding,
        )

    def play(self, roll: Roll) -> Self:
        """Publishes the roll, as the one in play."""
        is_same = self.state.roll is not None and self.state.roll.id == roll.id
        return self.setting(roll=roll, closes_at_s=self.state.closes_at_s if is_same else None).publish(roll)

    def publish(self, roll: Roll) -> Self:
        state = self.state
        is_current = state.roll is not None and state.roll.id == roll.id
        roll = roll if is_current else _closed(roll)
        # A roll that changes twice in one step is announced once.
        earlier = tuple(each for each in self.rolls if each.id != roll.id)
        known = next((each.revision for each in self.rolls if each.id == roll.id), None)
        roll = replace(roll, revision=known or roll.revision + 1)

        declared = state.last_declared
        if declared and declared.id == roll.declaration_id and not roll.undone:
            status = Status.ROLLING if is_current and not roll.decided else Status.SPENT
            declared = replace(declared, declaration=roll.declaration, status=status)
        return replace(self, rolls=(*earlier, roll)).setting(
            roll=roll if is_current else state.roll,
            last_declared=declared,
            rolls_begun=max(state.rolls_begun, roll.number),
            turns=turns.follow(state.turns, roll),
        )

    def move_on(self) -> Self:
        """Takes the roll out of play. A certain outcome becomes its verdict, and it asks for no more dice."""
        roll, declared = self.state.in_play, self.state.declared
        step = self.setting(roll=None, closes_at_s=None)
        if declared and declared.status is Status.ROLLING:
            step = step.mark_declared(Status.SPENT)
        return step.publish(roll) if roll and _closed(roll) != roll else step


def _closed(roll: Roll) -> Roll:
    roll = roll.without_rethrows()
    roll = replace(roll, final=False) if roll.final else roll
    return replace(roll, final=True) if roll.verdict.certain and not roll.decided else roll
