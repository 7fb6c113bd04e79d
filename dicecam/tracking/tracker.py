"""Frames in, throws out: says what has changed on the mat, as soon as that is explained."""

import itertools
import math
from dataclasses import replace

from dicecam.capture.frames import Frame
from dicecam.tracking.account import MOMENT_S
from dicecam.tracking.conditions import Advice, Conditions
from dicecam.tracking.examining import Examiner
from dicecam.tracking.ledger import Ledger
from dicecam.tracking.recording import Recording
from dicecam.tracking.shots import Shot
from dicecam.tracking.telling import Teller
from dicecam.tracking.throw import Throw
from dicecam.tracking.view import View
from dicecam.vision import Reader

_ROLLING_STEP_S, _AWAKE_STEP_S, _ASLEEP_STEP_S = 0.049, 0.095, 0.19
"""The time between shots while dice roll, for a second after anything else has moved, and otherwise."""


class Tracker:
    def __init__(self, reader: Reader, view: View) -> None:
        self.reader = reader
        self._conditions = Conditions()
        self._examiner = Examiner(reader, view, self._conditions)
        self._numbers = itertools.count(1)
        self.teller = Teller(self._numbers)
        self._ledger: Ledger | None = None
        self._recording = Recording()
        self._glanced_at = self._stirred_at = -math.inf

    @property
    def view(self) -> View:
        """It turns round by itself, once the picture is certainly mirrored."""
        return self._examiner.view

    @property
    def advice(self) -> list[Advice]:
        return self._conditions.advice

    def wants(self, time_s: float) -> bool:
        """Whether `feed` would look at a frame of this time. Most it would not."""
        step_s = _AWAKE_STEP_S if time_s < self._stirred_at + 1 else _ASLEEP_STEP_S
        step_s = _ROLLING_STEP_S if self._ledger and self._ledger.is_busy else step_s
        return not 0 <= time_s - self._glanced_at < step_s

    def feed(self, frame: Frame) -> Throw | None:
        """Something only when the dice on the mat have changed, or an unsure one has become sure."""
        self._conditions.note_frame(frame)
        if not (frame.after_gap or self.wants(frame.time_s)):
            return None
        ledger, is_gap = self._ledger, frame.after_gap or frame.time_s < self._glanced_at
        self._glanced_at, shot = frame.time_s, Shot(frame, self.view)
        if not ledger or is_gap or frame.picture.shape != ledger.scene.shot.frame.picture.shape:
            self._start_afresh(shot)
            return None
        if ledger.scene.registrar.is_dark(shot):
            return None
        account = ledger.step(shot)
        self._stirred_at = max(self._stirred_at, frame.time_s if ledger.is_busy else account.stirred_at)
        if frame.time_s < self._stirred_at + MOMENT_S:
            self._recording.add(frame, ledger.is_busy)
        throw = self.teller.hear(account)
        if not throw:
            return None
        thrown = [it for it in ledger.things if self.teller.roster.number_of(it) in throw.thrown]
        shown = self._examiner.learn(thrown, shot).frame.picture
        return replace(
            throw,
            picture=self.view.unmirror(shown),
            mat=self.view.window(shown),
            frames=self._recording.frames,
        )

    def _start_afresh(self, shot: Shot) -> None:
        """Nobody saw what lies there now being thrown, so it makes no roll."""
        known = [it for it in self._ledger.things if it in self.teller.roster] if self._ledger else []
        self._ledger = Ledger(shot, self._examiner, self._numbers, known)
        self._recording = Recording()
        self._recording.add(shot.frame)
        self._stirred_at = shot.time_s
