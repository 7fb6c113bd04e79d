"""Records what the ledger sees, so that steps 4 and 5 can be fitted and tried without any pictures."""

import gzip
import itertools
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Self
from unittest.mock import patch

from dicecam.capture.frames import Frame, Wanted
from dicecam.dice import Box
from dicecam.tracking.account import Account, State, Thing
from dicecam.tracking.telling import Teller
from dicecam.tracking.throw import Throw
from simulator.scoring import Mark, TrueRoll, announce, mark_rolls, tracker_for

_BEYOND_THE_LEDGERS_NUMBERS = 1_000_000
_FIELDS = [each.name for each in fields(Thing)]


@dataclass
class Replay:
    name: str
    go_first: bool
    truths: Sequence[TrueRoll]
    accounts: list[Account] = field(default_factory=list)
    identities: dict[int, int | None] = field(default_factory=dict)
    """What each of the ledger's things really was."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """These are pickles, so open only your own."""
        loaded: Self = pickle.loads(gzip.decompress(path.read_bytes()))
        return loaded

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(pickle.dumps(self), compresslevel=1))

    def record(
        self, frames: Callable[[Wanted], Iterable[Frame]], identify: Callable[[Box, float], int | None]
    ) -> None:
        tracker = tracker_for(self.go_first)
        hear = tracker.teller.hear

        def note(account: Account) -> Throw | None:
            things = [Thing(*(getattr(it, name) for name in _FIELDS)) for it in account.things]
            self.accounts.append(replace(account, things=things))
            for thing in things:
                if thing.state is State.RESTING and not self.identities.get(thing.number):
                    self.identities[thing.number] = identify(thing.box, account.seen_at)
            return hear(account)

        with patch.object(tracker.teller, "hear", note):
            for frame in frames(tracker.wants):
                tracker.feed(frame)

    def throws(self) -> Iterator[Throw]:
        return filter(None, map(Teller(itertools.count(_BEYOND_THE_LEDGERS_NUMBERS)).hear, self.accounts))

    def marks(self) -> list[Mark]:
        return mark_rolls(self.truths, announce(self.throws(), self.go_first, self.truths))
