"""Plays a report's frames through the tracker, as the table that saved it was set up."""

from collections import Counter
from collections.abc import Iterator

from dicecam.capture.frames import Frame
from dicecam.errors import DicecamError
from dicecam.misreads.report import Details, MisreadReport, ReportedDie, dice_words
from dicecam.sets import DiceSet, load_set, set_names
from dicecam.table.record import RollRecord
from dicecam.tracking.throw import Throw
from dicecam.tracking.tracker import Tracker
from dicecam.tracking.view import View
from dicecam.vision.memory import TableMemory

_HELD_FRAMES, _HELD_STEP_S = 45, 0.1


def set_for(details: Details) -> DiceSet:
    """The report's own set, if this computer has one of that name."""
    return load_set(details.set if details.set in set_names() else "go-first" if details.go_first else None)


def replay(report: MisreadReport, dice_set: DiceSet) -> Iterator[Throw]:
    details = report.details
    reader = dice_set.reader(details.tilt_degrees)
    if details.memory:
        try:
            reader.memory = TableMemory.from_bytes(details.memory.encode())
        except ValueError:
            raise DicecamError("What this report says of the camera is damaged") from None
    tracker = Tracker(reader, View(details.mirror, details.area))
    return filter(None, map(tracker.feed, _with_the_last_held(report)))


def comparison(details: Details, replayed: RollRecord | None) -> str:
    then = f"When it was reported, dicecam read {dice_words(details.read)}."
    if details.truth is None:
        return f"{then} The report does not say what the dice showed."
    now = [ReportedDie.model_validate(die) for die in replayed["dice"]] if replayed else []
    by_colour = details.go_first and all(die.colour for die in details.truth)
    read, truth = (
        Counter((str(die), die.colour if by_colour else None) for die in dice)
        for dice in (now, details.truth)
    )
    result = "reads them right" if read == truth else "does not read them right"
    return f"{then} The dice showed {dice_words(details.truth)}. This replay {result}."


def _with_the_last_held(report: MisreadReport) -> Iterator[Frame]:
    """The video ends at the verdict, and the replay may need a moment longer."""
    for frame in report.frames():
        yield frame
    for step in range(1, _HELD_FRAMES + 1):
        yield Frame(frame.picture, frame.time_s + step * _HELD_STEP_S)
