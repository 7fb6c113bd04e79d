"""Keeps the video of the latest throws, so that a roll can still be reported once it has proved wrong."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Self

from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.misreads.report import MOST_FRAMES, Details, MisreadReport, ReportedDie
from dicecam.sets import DiceSet
from dicecam.table.record import RollRecord
from dicecam.tracking.recording import RecordedFrame
from dicecam.tracking.throw import Throw
from dicecam.tracking.tracker import Tracker
from dicecam.vision.networks import fingerprint

THROWS_KEPT = 30
_FOLDER = "clips"
_DATE_STEP_S = 2
"""The coarsest file system, FAT, keeps dates to this."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Clip:
    """One throw's frames. Making it is quick, so that only `save` needs another thread."""

    names: Sequence[str]
    frames: Sequence[RecordedFrame]
    details: Details

    @classmethod
    def of(
        cls,
        throw: Throw,
        changed: Sequence[RollRecord],
        tracker: Tracker,
        dice_set: DiceSet,
        tilt_degrees: float | None,
    ) -> Self | None:
        """None unless the throw brought or changed a die of one of the rolls that it `changed`."""
        time_s = round(throw.time_s, 3)
        names = [f"{roll['id']}-{len(roll['pictures']):03}" for roll in changed if roll["time_s"] == time_s]
        if not (names and throw.frames and (throw.thrown or throw.moved or throw.reread)):
            return None
        memory = tracker.reader.remembered()
        details = Details(
            dicecam=_own_version(),
            weights=fingerprint(),
            times_s=[frame.time_s for frame in throw.frames],
            mirror=tracker.view.mirror,
            area=tracker.view.area,
            tilt_degrees=tilt_degrees,
            set=dice_set.name,
            go_first=dice_set.is_go_first,
            memory=memory.decode() if memory else None,
        )
        return cls(names, throw.frames, details)

    def save(self, home: Path) -> None:
        jpegs = [frame.jpeg for frame in self.frames]
        try:
            for name in self.names:
                path = home / _FOLDER / f"{name}.zip"
                write_atomically(path, MisreadReport(self.details, jpegs).pack())
                _date_last(path)
        except DicecamError as error:
            _log.warning("This throw's video is not kept: %s", error)
        with suppress(OSError):  # Another dicecam may be clearing the folder too.
            kept = sorted((home / _FOLDER).glob("*.zip"), key=lambda path: path.stat().st_mtime_ns)
            for path in kept[:-THROWS_KEPT]:
                path.unlink()


def _date_last(clip: Path) -> None:
    """Clips make way in the order of their dates, so a new one must be last even if the clock went back."""
    with suppress(OSError):
        others = (path.stat().st_mtime for path in clip.parent.glob("*.zip") if path != clip)
        if (latest := max(others, default=0)) >= clip.stat().st_mtime:
            os.utime(clip, (latest + _DATE_STEP_S,) * 2)


def report_of(roll: RollRecord, home: Path, truth: Sequence[ReportedDie] | None = None) -> MisreadReport:
    """The video of all the roll's throws. Without `truth`, its dice are the truth if it was corrected."""
    if not roll["pictures"]:
        raise DicecamError(f"Roll {roll['roll']} was typed in, so there is no video of it")
    clips = [MisreadReport.load(path) for path in sorted((home / _FOLDER).glob(f"{roll['id']}-*.zip"))]
    if not clips:
        raise DicecamError(f"Roll {roll['roll']} has no video: that of the last {THROWS_KEPT} throws is kept")
    jpegs = {
        time_s: jpeg for clip in clips for time_s, jpeg in zip(clip.details.times_s, clip.jpegs, strict=True)
    }
    times_s = sorted(jpegs)[-MOST_FRAMES:]
    seen = [die["seen"] or die for die in roll["dice"] if die["picture"] is not None]
    if truth is None and roll["corrected"]:
        truth = [ReportedDie.model_validate(die) for die in roll["dice"]]
    changes = {
        "times_s": times_s,
        "declaration": roll["declaration"],
        "read": [ReportedDie.model_validate(die) for die in (*seen, *roll["left_out"])],
        "truth": None if truth is None else list(truth),
    }
    return MisreadReport(clips[0].details.model_copy(update=changes), [jpegs[time_s] for time_s in times_s])


def erase_clips(home: Path, roll_ids: Sequence[str] | None = None) -> None:
    """Those of these rolls, or else all."""
    for path in (home / _FOLDER).glob("*.zip"):
        if roll_ids is None or path.name.partition("-")[0] in roll_ids:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise DicecamError(f"{path} cannot be erased: {error.strerror}") from None


def file_name(roll: RollRecord) -> str:
    return f"dicecam-misread-{roll['id']}.zip"


@cache
def _own_version() -> str:
    return version("dicecam")
