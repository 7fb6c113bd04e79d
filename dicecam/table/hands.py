"""Dice that have just arrived, and the tests that say whether a roll has a place for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from dicecam.rules import Declaration, State
from dicecam.table.audience import Audience, narrowest
from dicecam.table.owning import claim, is_gm, tied_to
from dicecam.table.players import Player
from dicecam.table.roll import PoolDie, Roll
from dicecam.table.state import CONSOLE_SEAT, Play
from dicecam.table.trays import MatChange

STRAGGLER_S = 3
"""For this long after a verdict, a die that lands still joins the roll."""
NEW_PICTURE = -1
"""A die's picture until its roll has numbered the picture of this throw."""


@dataclass(frozen=True)
class Hand:
    """The dice of one throw, or of one typing, that have not been dealt yet."""

    dice: tuple[PoolDie, ...]
    audience: Audience
    players: Sequence[Player]
    clock_s: float
    change: MatChange | None = None
    """None for typed dice."""

    @property
    def real(self) -> list[PoolDie]:
        return [die for die in self.dice if die.is_real]

    @property
    def was_surely_thrown(self) -> bool:
        """Otherwise somebody may only have tidied up, which never changes a verdict."""
        return not all(die.may_be_unthrown for die in self.real)

    def without(self, dice: Iterable[PoolDie]) -> "Hand":
        gone = {die.id for die in dice}
        return replace(self, dice=tuple(die for die in self.dice if die.id not in gone))

    def put_in(self, roll: Roll, dice: Iterable[PoolDie]) -> Roll:
        """The roll as it would be with these dice."""
        roll = replace(roll, mat=self.change.mat) if self.change else roll
        if not self.change and roll.declaration.one_set and not roll.declaration.pool:
            # Typing is not limited by the dice that the table owns.
            roll = replace(roll, declaration=roll.declaration.model_copy(update={"one_set": False}))
        return claim(roll.with_dice(dice), self.players)

    def fits(self, roll: Roll, dice: Sequence[PoolDie]) -> bool:
        """Whether the roll has a place for all of these."""
        longer = self.put_in(roll, dice)
        if not all(die in longer.counted for die in longer.dice[len(roll.dice) :] if die.is_real):
            return False
        if roll.dice and roll.verdict.state is State.IMPOSSIBLE:
            return len(longer.verdict.extra) <= len(roll.verdict.extra)
        return longer.verdict.state is not State.IMPOSSIBLE

    def is_stray(self, roll: Roll, die: PoolDie) -> bool:
        """Whether it is no die, or none that these rules use."""
        return not self.put_in(replace(roll, dice=()), [die]).counted

    def is_whole_roll(self, declaration: Declaration, dice: Sequence[PoolDie]) -> bool:
        """Whether these dice would do by themselves, perhaps after some of them are rerolled."""
        alone = self.put_in(Roll(declaration), dice)
        is_full = len(alone.counted) >= sum(each.count for each in declaration.pool) > 0
        return alone.is_complete or (alone.verdict.asked and is_full)

    def owner_in(self, roll: Roll, die: PoolDie) -> str | None:
        """The player whose roll this die would make it."""
        longer = self.put_in(roll, [die])
        declaration, placed = roll.declaration, longer.dice[-1]
        if longer.is_order:
            return placed.owner_id if declaration.who else None
        if declaration.is_shared:
            return placed.owner_id if placed.is_signed and not declaration.is_declared else None
        return tied_to(longer, placed, self.players)

    def allowed_in(self, play: Play) -> list[PoolDie]:
        """A player's dice never enter another player's roll, nor one that the GM declared for themselves."""
        roll = play.roll
        if roll.player is None and play.declarer != CONSOLE_SEAT:
            return list(self.dice)
        # At a table where the GM has no dice of their own, the console also declares for whoever throws next.
        is_for_anybody = not (
            roll.player or roll.held or any(it.gm and (it.colours or it.dice) for it in self.players)
        )

        def is_allowed(die: PoolDie) -> bool:
            owner = self.owner_in(roll, die)
            is_the_gms = roll.player is None and is_gm(owner, self.players)
            return owner in (None, roll.player) or is_the_gms or (is_for_anybody and not die.is_signed)

        return [die for die in self.dice if is_allowed(die)]

    def owned_in(self, play: Play) -> list[PoolDie]:
        """Those that belong to whoever the play belongs to. The console's declaration is the GM's own."""

        def is_theirs(owner: str | None) -> bool:
            if play.roll.player is None:
                return play.declarer == CONSOLE_SEAT and is_gm(owner, self.players)
            return owner == play.roll.player

        return [die for die in self.dice if is_theirs(self.owner_in(play.roll, die))]

    def may_alter(self, roll: Roll) -> bool:
        """A secret die goes to a public roll only where that roll has asked for a die."""
        return narrowest(roll.audience, self.audience) == roll.audience

    def is_straggling(self, play: Play) -> bool:
        settled, change = play.settled, self.change
        if settled is None or change is None:
            return False
        is_same_tray = settled.tray == change.tray.id
        since_s = change.time_s - settled.time_s if is_same_tray else self.clock_s - settled.clock_s
        return since_s - change.waited_s <= STRAGGLER_S

    def lifted_from(self, roll: Roll) -> list[PoolDie]:
        """The roll's dice that were picked up from the tray in which these have landed."""
        change = self.change
        return [die for die in roll.counted if change and die.tray == change.tray.id and self.lacks(die)]

    def lacks(self, die: PoolDie) -> bool:
        """Whether the die has left its place on the mat, perhaps to be one of these."""
        return not die.track or self.holding(die) is not None

    def holding(self, die: PoolDie) -> PoolDie | None:
        """The one of these that is the same die, moved or thrown."""
        return next(
            (it for it in self.dice if it.track and (it.tray, it.track) == (die.tray, die.track)), None
        )
