"""Fairness: of a die in the roll log, and of dice that are thrown only to be tested."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from dicecam.errors import DicecamError
from dicecam.fairness import RollList, assess
from dicecam.fairness.comparison import MAX_HANDFUL, Comparison, ThrownDie
from dicecam.fairness.faces import Side
from dicecam.fairness.plot import plot
from dicecam.fairness.roll_log import NotThrownError, logged_rolls, odd_dice_logged
from dicecam.fairness.subjects import Subject, odd_dice_in, subject_of
from dicecam.session import Session
from dicecam.web.messages import Json
from dicecam.web.routes.context import TheSession

router = APIRouter(prefix="/fairness")


_Handful = Annotated[int, Field(ge=1, le=MAX_HANDFUL)]


class DieToTest(BaseModel, extra="forbid"):
    die: Annotated[str, Field(max_length=4000)]
    colour: Annotated[str, Field(max_length=100)] | None = None
    handful: _Handful = 1


class NewTest(BaseModel, extra="forbid"):
    dice: list[DieToTest]
    rolls: Annotated[int, Field(le=1_000_000)] | None = None
    from_log: bool = False


@router.get("")
def fairness(
    session: TheSession,
    die: str,
    rolls: Annotated[int | None, Query(le=1_000_000)] = None,
    colour: str | None = None,
    since: Literal["now"] | datetime | None = None,
    sequential: bool = False,
) -> Json:
    """Tests one die's rolls in the log. The verdict waits for `rolls`, or is `sequential`."""
    if rolls is None and not sequential:
        raise DicecamError(
            "Give the number of rolls that the verdict waits for, or ask for a sequential test"
        )
    subject = subject_of(die, colour, session.dice_set.kinds)
    start = datetime.now().astimezone().replace(microsecond=0) if since == "now" else since
    found = _logged(session, subject, start)
    report = assess(found.in_order, subject.faces, planned=rolls, sequential=sequential)
    odd_dice = [*odd_dice_in(session.dice_set.kinds), *odd_dice_logged(session.log.taught_dice())]
    warnings = [*found.warnings, *subject.warnings(odd_dice)]
    return {**report.to_json(), "since": start and start.isoformat(), "warnings": warnings}


@router.get("/plan")
def rolls_needed(session: TheSession, die: str, sequential: bool = False) -> Json:
    """How many rolls of a die it takes to see a bias of each of several sizes."""
    report = assess((), subject_of(die, None, session.dice_set.kinds).faces, sequential=sequential)
    return {"rolls_left": report.to_json()["rolls_left"]}


@router.get("/test")
def state(session: TheSession) -> Json:
    """The test: a report for each of its `dice`, the `last_throw`, and `questions` about unread dice."""
    return session.fairness.to_json()


@router.post("/test")
def start(session: TheSession, plan: NewTest) -> Json:
    """Starts a test, which then takes the throws. With no number of `rolls` it is sequential."""
    kinds = session.dice_set.kinds
    dice = [replace(subject_of(each.die, each.colour, kinds), handful=each.handful) for each in plan.dice]
    for die in dice:
        die.check_readable(kind.colour for kind in kinds)
    comparison = Comparison.of(dice, plan.rolls)
    if plan.from_log:
        comparison = Comparison.of(dice, plan.rolls, [_logged(session, die, None).in_order for die in dice])
    session.fairness.start(comparison)
    return session.fairness.to_json()


@router.patch("/test")
def pause_or_resume(session: TheSession, counting: Annotated[bool, Body(embed=True)]) -> Json:
    """Pauses the test, so that throws are rolls again, or goes on with it."""
    session.fairness.set_counting(counting)
    return session.fairness.to_json()


@router.delete("/test")
def end(session: TheSession) -> Json:
    """Ends the test, and forgets its rolls."""
    session.fairness.end()
    return session.fairness.to_json()


@router.put("/test/throws/{number}")
def correct(session: TheSession, number: int, landings: list[ThrownDie]) -> Json:
    """Replaces the dice of a throw, counted from 1. Each `die` is a place among the test's dice, from 0."""
    session.fairness.correct(number, landings)
    return session.fairness.to_json()


@router.put("/test/throws/{number}/{place}")
def answer(
    session: TheSession, number: int, place: int, face: Annotated[Side | None, Body(embed=True)] = None
) -> Json:
    """Gives the face of the die at `place`, from 0, in a throw. Null says that it was not thrown."""
    session.fairness.answer(number, place, face)
    return session.fairness.to_json()


@router.delete("/test/questions/{number}/{place}")
def leave_unread(session: TheSession, number: int, place: int) -> Json:
    """Stops asking about a die, which stays unread."""
    session.fairness.leave_unread(number, place)
    return session.fairness.to_json()


@router.patch("/test/dice/{place}")
def set_handful(session: TheSession, place: int, handful: Annotated[_Handful, Body(embed=True)]) -> Json:
    """Says how many like dice are thrown together as the die at `place`, from 0."""
    session.fairness.set_handful(place, handful)
    return session.fairness.to_json()


@router.delete("/test/throws/{number}")
def take_back(session: TheSession, number: int) -> Json:
    """Takes a throw back."""
    session.fairness.correct(number, None)
    return session.fairness.to_json()


@router.get("/test/plot.svg")
def draw(session: TheSession, columns: Annotated[int, Query(ge=1, le=12)] = 3) -> Response:
    """The test's dice side by side."""
    comparison = session.fairness.comparison
    dice = [(die.label, report) for die, report in zip(comparison.dice, comparison.reports(), strict=True)]
    return Response(plot(dice, columns), media_type="image/svg+xml", headers={"Cache-Control": "no-store"})


@router.get("/test/rolls.csv")
def export(session: TheSession) -> Response:
    """A column of rolls for each die, which `dicecam fairness` reads."""
    return Response(session.fairness.comparison.to_csv().encode("utf-8-sig"), media_type="text/csv")


def _logged(session: Session, subject: Subject, since: datetime | None) -> RollList:
    colours = [kind.colour for kind in session.dice_set.kinds]
    try:
        return logged_rolls(subject, session.log.dice_of_shape, since, colours, pools_colours=True)
    except NotThrownError:
        return RollList(())
