"""The one socket that Foundry's token opens, and the module's zip."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from fastapi import APIRouter, Response, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from dicecam.announce.foundry import install
from dicecam.announce.foundry.messages import Message, parse_message
from dicecam.session import Session
from dicecam.session.foundry import foundry_page
from dicecam.web.access import Access, TheGrant
from dicecam.web.routes.context import TheAccess, TheSession

router = APIRouter()
socket_router = APIRouter()

_NOT_UNDERSTOOD = "dicecam does not understand its module in Foundry: install that again"
_NOT_ALLOWED = 1008


@router.get("/foundry/module.zip")
def module_zip() -> Response:
    """The Foundry module, to upload to a hosted game."""
    return Response(install.zipped(), media_type="application/zip")


@socket_router.websocket("/foundry/events")
async def events(
    socket: WebSocket,
    session: TheSession,
    access: TheAccess,
    grant: TheGrant,
    chat: bool = False,
    resume: bool = False,
) -> None:
    """Takes a Foundry page's asks, and sends it their dice and, with `chat`, the other rolls."""
    loop, outgoing = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any]]()

    def send(message: dict[str, Any]) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            loop.call_soon_threadsafe(outgoing.put_nowait, message)

    connection = ExitStack()
    page = foundry_page(grant.id, send, session.table, session.declaration, session.outputs, chat, resume)
    sending = None
    try:
        hear = await run_in_threadpool(connection.enter_context, page)
        await socket.accept()
        sending = asyncio.create_task(_send_messages(socket, access, outgoing))
        await _take_messages(socket, session, access, hear)
    finally:
        if sending:
            sending.cancel()
        await run_in_threadpool(connection.close)


async def _take_messages(
    socket: WebSocket, session: Session, access: Access, hear: Callable[[Message], None]
) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            try:
                message = parse_message(await socket.receive_text())
            except (ValueError, LookupError):
                session.report("foundry", _NOT_UNDERSTOOD)
                return await socket.close(_NOT_ALLOWED, _NOT_UNDERSTOOD)
            session.report("foundry", None)
            if access.grant(socket) is None:
                return await socket.close(_NOT_ALLOWED)
            await run_in_threadpool(hear, message)


async def _send_messages(socket: WebSocket, access: Access, outgoing: asyncio.Queue[dict[str, Any]]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        # The token may have been taken back since the socket opened.
        while (message := await outgoing.get()) and access.grant(socket):
            await socket.send_json(message)
        await socket.close(_NOT_ALLOWED)
