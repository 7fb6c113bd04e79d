"""Dice that are asked about without having been seen at rest."""

from dataclasses import dataclass

from dicecam.dice import Reading
from dicecam.tracking.account import MOMENT_S
from dicecam.tracking.decide import Gap, History


@dataclass
class StandIns:
    dice: dict[int, Reading]
    gap: Gap | None = None
    _hidden_at: float = 0

    def give_up(self, history: History) -> frozenset[int]:
        """Once all that was covered has been in view for a moment. Gives those that were only feared."""
        if not (self.gap and self.dice):
            return frozenset()
        if history.hides(self.gap.where, self.gap.time_s):
            self._hidden_at = history.account.time_s
        if history.account.seen_at - max(self._hidden_at, self.gap.time_s) < MOMENT_S:
            return frozenset()
        given_up, self.dice = self.dice, {}
        return frozenset(() if self.gap.counted else given_up)
