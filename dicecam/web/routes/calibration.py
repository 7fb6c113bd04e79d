"""The guided calibration, and the check of the camera."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel

from dicecam.doctor import examine
from dicecam.errors import DicecamError
from dicecam.sets.cancelling import parse_pairs
from dicecam.sets.die_kinds import describe_die
from dicecam.sets.lesson import Answer
from dicecam.sets.library import set_to_teach
from dicecam.web.classroom import Classroom
from dicecam.web.messages import Json
from dicecam.web.routes.context import TheSession, one_for_the_server

router = APIRouter()


TheClassroom = Annotated[Classroom, one_for_the_server(Classroom)]


class Start(BaseModel, extra="forbid"):
    name: str
    go_first: bool = False
    afresh: bool = False
    corrections: bool = False
    hands_free: bool = False


class Die(BaseModel, extra="forbid"):
    name: str | None = None
    shape: str
    colour: str | None = None
    faces: str | None = None
    role: str | None = None


@router.get("/calibration")
def state(classroom: TheClassroom) -> Json:
    return classroom.to_json()


@router.post("/calibration")
def start(classroom: TheClassroom, wanted: Start) -> Json:
    dice_set = set_to_teach(wanted.name, wanted.afresh, wanted.go_first)
    classroom.start(dice_set, wanted.corrections, wanted.hands_free)
    return classroom.to_json()


@router.delete("/calibration")
def cancel(classroom: TheClassroom) -> Json:
    classroom.stop()
    return classroom.to_json()


@router.post("/calibration/look")
def look(classroom: TheClassroom) -> Json:
    classroom.look_now()
    return classroom.to_json()


@router.post("/calibration/answers")
def answer(classroom: TheClassroom, answers: list[Answer]) -> Json:
    with classroom.lesson() as lesson:
        lesson.confirm(answers)
    return classroom.to_json()


@router.put("/calibration/die")
def describe(classroom: TheClassroom, die: Die, replacing: str | None = None) -> Json:
    with classroom.lesson() as lesson:
        lesson.change(lesson.dice_set.with_kind(describe_die(**die.model_dump()), replacing))
    return classroom.to_json()


@router.delete("/calibration/die")
def remove(classroom: TheClassroom, name: str) -> Json:
    with classroom.lesson() as lesson:
        lesson.change(lesson.dice_set.without_kind(name))
    return classroom.to_json()


@router.put("/calibration/cancels")
def set_cancels(classroom: TheClassroom, cancels: Annotated[str, Body(embed=True)]) -> Json:
    with classroom.lesson() as lesson:
        lesson.change(replace(lesson.dice_set, cancels=parse_pairs(cancels)))
    return classroom.to_json()


@router.post("/calibration/undo")
def undo(classroom: TheClassroom) -> Json:
    with classroom.lesson() as lesson:
        lesson.undo()
    return classroom.to_json()


@router.post("/calibration/finish")
def finish(classroom: TheClassroom) -> Json:
    return classroom.finish().to_json()


@router.get("/checkup")
def checkup(session: TheSession) -> Json:
    feed = session.feed
    frame, status = feed.newest, feed.status
    if frame is None or not status.connected:
        cause = f": {status.problem}" if status.problem else ""
        raise DicecamError(f"The camera is not connected, so there is no picture to check{cause}")
    return examine(frame.picture, session.settings.view, feed.tracker.reader.memory.report()).to_json()
