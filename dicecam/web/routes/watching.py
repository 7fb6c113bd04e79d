"""Routes that only look: the table's state, its events, and the pictures."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from dicecam.capture.frames import Frame
from dicecam.session import Session
from dicecam.web import messages
from dicecam.web.access import CONTROL
from dicecam.web.hub import Hub, Page
from dicecam.web.routes.context import Role, TheSession

view_router = APIRouter()

_FELL_BEHIND = 1013


@view_router.get("/state")
def state(session: TheSession, role: Role) -> messages.Json:
    return messages.snapshot(session, role)


@view_router.websocket("/events")
async def events(socket: WebSocket, role: Role) -> None:
    hub: Hub = socket.app.state.hub
    page = Page(role, asyncio.get_running_loop())
    await socket.accept()
    await run_in_threadpool(hub.join, page)
    sending = asyncio.create_task(_send_events(page, socket))
    try:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
    finally:
        sending.cancel()
        await run_in_threadpool(hub.leave, page)


async def _send_events(page: Page, socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while text := await page.queue.get():
            await socket.send_text(text)
        await socket.close(_FELL_BEHIND)


@view_router.get("/rolls")
def rolls(
    session: TheSession, role: Role, count: Annotated[int, Query(ge=1, le=1000)] = 50
) -> list[messages.Json]:
    return messages.recent_rolls(session, role, count)


@view_router.get("/rolls/{roll_id}/pictures/{number}")
def picture(
    session: TheSession, role: Role, roll_id: str, number: Annotated[int, Path(ge=0, le=10**6)]
) -> Response:
    log = session.table.log
    jpeg = log.picture(roll_id, number) if messages.may_see(log.get(roll_id), role) else None
    if jpeg is None:
        raise HTTPException(404, "there is no such picture, or it has made way for newer ones")
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@view_router.get("/camera.jpg")
def camera_picture(session: TheSession, role: Role, annotated: bool = False) -> Response:
    frame = _visible_frame(session, role)
    if frame is None:
        raise HTTPException(503, "the camera has no picture to show now")
    return Response(session.feed.jpeg(frame, annotated), media_type="image/jpeg")


@view_router.get("/camera.mjpg")
def camera_stream(
    session: TheSession, role: Role, annotated: bool = False, fps: Annotated[int, Query(ge=1, le=60)] = 30
) -> StreamingResponse:
    async def parts() -> AsyncIterator[bytes]:
        loop, sent = asyncio.get_running_loop(), None
        yield b"--frame\r\n"
        while not session.closed:
            next_at = loop.time() + 1 / fps
            frame = _visible_frame(session, role)
            if frame and frame is not sent:
                sent, jpeg = frame, await run_in_threadpool(session.feed.jpeg, frame, annotated)
                # Browsers show a part only once the boundary after it has come.
                yield b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n--frame\r\n" % (
                    len(jpeg),
                    jpeg,
                )
            await asyncio.sleep(next_at - loop.time())

    return StreamingResponse(parts(), media_type="multipart/x-mixed-replace; boundary=frame")


def _visible_frame(session: Session, role: str) -> Frame | None:
    """The audience's picture stands still while the GM holds rolls back, or it would show them."""
    return session.feed.newest if role == CONTROL or not session.table.holding else None
