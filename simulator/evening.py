"""One evening at one table, as frames. The same seed always gives the same evening."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from dicecam.capture.frames import Frame
from dicecam.dice import Box
from dicecam.picture import Array, Picture
from dicecam.tracking.shots import centre_of
from models.render.glyphs import Font
from simulator.actors import Lying
from simulator.faults import FAULTS, Faults
from simulator.replay import Replay
from simulator.room import FAIR, POOR, Room
from simulator.scoring import TrueRoll
from simulator.script import Script

SIZE = (768, 432)
_MOST_FAULTS = 3
_REMEMBERED_S, _LEEWAY_S = 8, 0.2


class _LazyFrame(Frame):
    """Drawn only if it is looked at, which two frames in three are not."""

    def __init__(self, draw: Callable[[], Picture], time_s: float) -> None:
        vars(self).update(draw=draw, time_s=time_s)

    @cached_property
    def picture(self) -> Picture:
        picture: Picture = vars(self)["draw"]()
        return picture


class Evening:
    """A poor evening has up to three faults, unless `faults` names them. `every_s` spaces the rolls out."""

    def __init__(
        self,
        seed: int | Sequence[int],
        rolls: int,
        poor: bool = False,
        fonts: Sequence[Sequence[Font]] = ((None,),),
        faults: Collection[str] | None = None,
        size: tuple[int, int] = SIZE,
        every_s: float = 0,
        held_out: bool = False,
    ) -> None:
        rng = np.random.default_rng(seed)
        self.room = Room(rng, POOR if poor else FAIR, size, fonts, held_out)
        if faults is None:
            faults = rng.choice(FAULTS, poor * rng.integers(1, _MOST_FAULTS + 1), replace=False).tolist()
        self.faults = Faults(rng.spawn(1)[0], faults, size, self.room.hands[0])
        self.truths: list[TrueRoll] = []
        self._script, self._rolls, self._every_s = Script(rng, self.room), rolls, every_s
        self._still: tuple[list[Lying], Picture] = [], self.room.mat

    def __str__(self) -> str:
        return ", ".join([self.room.game, self.room.mat_kind, *self.faults.names])

    def replay(self) -> Replay:
        replay = Replay(str(self), self.room.game == "go-first", self.truths)
        replay.record(lambda wanted: self.frames(), self.identity)
        return replay

    def frames(self) -> Iterator[Frame]:
        """Fills in `truths` as it goes, and keeps nothing else of the rolls that are over."""
        script, faults, count, shown = self._script, self.faults, 0, None
        for number in range(1, self._rolls + 1):
            self.truths.append(script.play_roll())
            script.time_s = max(script.time_s, number * self._every_s) + (2 if number == self._rolls else 0)
            while (time_s := count / faults.frames_a_second) < script.time_s:
                count += 1
                if shown is None or not faults.repeats_frame(time_s):
                    shown = partial(self._draw, time_s)
                if not faults.drops_frame():
                    yield _LazyFrame(shown, time_s)
            for layer in (script.on_mat, script.above):
                layer[:] = [actor for actor in layer if actor.end_s > time_s - _REMEMBERED_S]

    def _draw(self, time_s: float) -> Picture:
        on_mat, above = (
            [actor for actor in layer if actor.start_s <= time_s < actor.end_s]
            for layer in (self._script.on_mat, self._script.above)
        )
        lying = sorted(
            (it for it in on_mat if isinstance(it, Lying)), key=lambda it: (round(it.height), it.at[1])
        )
        if lying != self._still[0]:
            self._still = lying, self.room.mat.copy()
            for thing in lying:
                thing.draw(self._still[1], time_s)
        picture = self._still[1].copy()
        for actor in on_mat + above:
            if actor not in lying:
                actor.draw(picture, time_s)
        return self.faults.spoil(picture, time_s, self._camera(time_s))

    def _camera(self, time_s: float) -> Array:
        return self.faults.camera(time_s, self._script.bumps, self._script.carries)

    def identity(self, box: Box, time_s: float) -> int | None:
        """What lies in this box at this time."""
        camera = self._camera(time_s)
        apart = {
            it.identity: np.hypot(*(self.faults.as_filmed(camera @ (*it.at, 1)) - centre_of(box)))
            for it in self._script.on_mat
            if isinstance(it, Lying) and it.start_s - _LEEWAY_S <= time_s <= it.end_s
        }
        near = (it for it in apart if apart[it] < 0.5 * self.room.die_width)
        return min(near, key=apart.__getitem__, default=None)
