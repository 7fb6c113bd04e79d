"""The page that works a browser's camera, and the route that it posts to. A phone reaches only these."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from dicecam.capture.browser import BrowserSource, DisplacedError
from dicecam.session import Session
from dicecam.store.tokens import CAMERA
from dicecam.table.record import ReadingRecord
from dicecam.table.roll import reading_json
from dicecam.web import messages
from dicecam.web.access import allow
from dicecam.web.routes.context import TheSession
from dicecam.web.routes.pages import STATIC

open_router = APIRouter()

_ROLLS_TO_SEARCH = 5


class LastVerdict(TypedDict):
    headline: str
    state: str
    outcome: str | None


class Receipt(TypedDict):
    """What the page shows beside its picture."""

    dice: list[ReadingRecord]
    mirror: bool
    """Whether the boxes are in the picture as flipped left to right."""
    advice: list[str]
    paused: bool
    verdict: LastVerdict | None


@open_router.get("/camera")
def camera_page() -> FileResponse:
    return FileResponse(STATIC / "camera" / "index.html")


@open_router.post("/api/frames", dependencies=[allow(CAMERA)])
async def take_frame(
    request: Request, session: TheSession, sender: Annotated[str, Query(max_length=40)] = ""
) -> Receipt:
    try:
        jpeg = await request.body()
    except ClientDisconnect:
        raise HTTPException(400, "the frame was cut short") from None
    return await run_in_threadpool(_take, session, jpeg, sender)


def _take(session: Session, jpeg: bytes, sender: str) -> Receipt:
    source = session.feed.source
    if not isinstance(source, BrowserSource):
        raise HTTPException(
            409, "dicecam is using another camera: choose this one on the console's Setup page"
        )
    try:
        source.put(jpeg, sender)
    except DisplacedError as error:
        raise HTTPException(409, str(error)) from None
    table = session.table
    return {
        "dice": [] if table.is_private else [reading_json(reading) for reading, _ in table.lying],
        "mirror": session.settings.mirror,
        "advice": [advice["words"] for advice in session.feed.to_json()["advice"]],
        "paused": table.state.paused,
        "verdict": _last_verdict(session),
    }


def _last_verdict(session: Session) -> LastVerdict | None:
    for roll in messages.recent_rolls(session, CAMERA, _ROLLS_TO_SEARCH):
        if not roll["undone"]:
            return {"headline": roll["headline"], "state": roll["state"], "outcome": roll["outcome"]}
    return None
