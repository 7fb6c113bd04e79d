"""The sets of dice that are in play."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from dicecam.rules import Habits
from dicecam.rules.fields import by_group
from dicecam.session.configuration import Configuration, SettingsChange
from dicecam.session.status import Status
from dicecam.sets import DiceSet, load_sets
from dicecam.sets.library import in_place_of, stored_sets
from dicecam.store.settings import Settings
from dicecam.table.players import in_renamed_set, with_set_renamed


class DiceInPlay:
    def __init__(self, configuration: Configuration, status: Status) -> None:
        self.set = load_sets(configuration.settings.sets)
        self._configuration, self._status = configuration, status
        configuration.react(self._react)

    def follow(self, old: str, new: str | None) -> None:
        """If the table plays with a set that has been changed, renamed or removed, it takes that up."""
        if changes := after_change_of_set(self._configuration.settings, old, new):
            self._configuration.change(changes)
        self.note_change_of_sets()

    def note_change_of_sets(self) -> None:
        """Makes every console list the sets again."""
        self._status.show("sets", time.time_ns() // 1000)

    def keep_rules_fitting(self, rules_in_play: Callable[[], str]) -> None:
        """Choosing other dice will change rules that could not use them, unless rules are given too."""

        def fit(before: DiceSet) -> None:
            # With no rules chosen the table has its game's, or else the dice's own.
            for rules in (None, self.set.usual_rules):
                if self.set.ids != before.ids and not self.set.fits(rules_in_play()):
                    self._configuration.change({"rules": rules})

        def react(change: SettingsChange) -> None:
            if "sets" in change.named and "rules" not in change.named:
                change.then(partial(fit, self.set))

        self._configuration.react(react)

    def _react(self, change: SettingsChange) -> None:
        """Naming the sets loads them afresh, since a lesson may have changed them."""
        if "sets" in change.named:
            change.then(partial(self._use, load_sets(change.after.sets)))

    def _use(self, dice_set: DiceSet) -> None:
        self.set = dice_set


def after_change_of_set(settings: Settings, old: str, new: str | None) -> dict[str, Any]:
    """The settings that name a set which has been changed, renamed or removed, as they should now be."""
    sets = in_place_of(settings.sets, old, new)
    changes: dict[str, Any] = {} if sets is None else {"sets": sets}
    if not new or new == old:
        return changes
    if any(player.dice for player in settings.players):
        dice = [(str(each.name), kind.name) for each in stored_sets() for kind in each.kinds]
        changes["players"] = with_set_renamed(settings.players, old, new, dice)
    groups = Habits.model_validate({"groups": settings.habits["groups"] or {}})
    renamed = tuple((group, in_renamed_set(die, old, new)) for group, die in groups.groups)
    if renamed != groups.groups:
        changes["groups"] = by_group(renamed)
    return changes
