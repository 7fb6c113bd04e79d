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
from dicecam.store.tokens import CONTROL, PLAYER, VIEW
from dicecam.table.record import RollRecord
from dicecam.web import messages
from dicecam.web.access import Access, TheGrant, allow
from dicecam.web.hub import Hub, Page
from dicecam.web.routes.context import TheAccess, TheSession

view_router = APIRouter()
open_router = APIRouter(prefix="/api", dependencies=[allow(VIEW, PLAYER)])

_NOT_ALLOWED = 1008
_FELL_BEHIND = 1013
_PART = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n--frame\r\n"
_RESEND_S = 0.5
"""Chromium shows a frame only once the next one begins, so a still is sent again."""


@open_router.get("/state", response_model=None, responses={200: {"model": messages.Snapshot}})
def state(session: TheSession, grant: TheGrant) -> messages.Snapshot:
    return messages.snapshot(session, grant.role)


@open_router.websocket("/events")
async def events(socket: WebSocket, grant: TheGrant, access: TheAccess) -> None:
    hub: Hub = socket.app.state.hub
    page = Page(grant.role, asyncio.get_running_loop())
    await socket.accept()
    await run_in_threadpool(hub.join, page)
    sending = asyncio.create_task(_send_events(page, socket, access))
    try:
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            # A woken phone asks, because a dead connection looks the same as a quiet table.
            if message.get("text") == "ping":
                page.send('{"type": "pong"}')
    finally:
        sending.cancel()
        await run_in_threadpool(hub.leave, page)


async def _send_events(page: Page, socket: WebSocket, access: Access) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while text := await page.queue.get():
            if access.grant(socket) is None:
                return await socket.close(_NOT_ALLOWED)
            await socket.send_text(text)
        await socket.close(_FELL_BEHIND)


@open_router.get("/rolls")
def rolls(
    session: TheSession,
    grant: TheGrant,
    count: Annotated[int, Query(ge=1, le=1000)] = 50,
    before: str | None = None,
) -> list[RollRecord]:
    return messages.recent_rolls(session, grant.role, count, before)


@view_router.get("/rolls/{roll_id}/pictures/{number}")
def picture(
    session: TheSession, grant: TheGrant, roll_id: str, number: Annotated[int, Path(ge=0, le=10**6)]
) -> Response:
    log = session.log
    jpeg = log.picture(roll_id, number) if messages.may_see(log.get(roll_id), grant.role) else None
    if jpeg is None:
        raise HTTPException(404, "there is no such picture, or it has made way for newer ones")
    return Response(jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@view_router.get("/camera.jpg")
def camera_picture(session: TheSession, grant: TheGrant, annotated: bool = False) -> Response:
    frame, is_live = _visible_frame(session, grant.role)
    if frame is None:
        raise HTTPException(503, "the camera has no picture to show now")
    return Response(session.feed.jpeg(frame, annotated and is_live), media_type="image/jpeg")


@view_router.get("/camera.mjpg")
def camera_stream(
    session: TheSession,
    grant: TheGrant,
    annotated: bool = False,
    fps: Annotated[int, Query(ge=1, le=60)] = 30,
) -> StreamingResponse:
    async def parts() -> AsyncIterator[bytes]:
        loop, sent, again_at = asyncio.get_running_loop(), None, 0.0
        yield b"--frame\r\n"
        while not session.closed:
            next_at = loop.time() + 1 / fps
            frame, is_live = _visible_frame(session, grant.role)
            if frame and (frame is not sent or loop.time() >= again_at):
                sent, again_at = frame, loop.time() + _RESEND_S
                jpeg = await run_in_threadpool(session.feed.jpeg, frame, annotated and is_live)
                yield _PART % (len(jpeg), jpeg)
            await asyncio.sleep(next_at - loop.time())

    return StreamingResponse(parts(), media_type="multipart/x-mixed-replace; boundary=frame")


def _visible_frame(session: Session, role: str) -> tuple[Frame | None, bool]:
    """Also whether it is live. The still of a hold must not be marked with the dice that lie there now."""
    if role == CONTROL:
        return session.feed.newest, True
    return session.feed.newest_public, not session.table.is_private
