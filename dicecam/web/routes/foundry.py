"""The one socket that Foundry's token opens. docs/foundry.md lists its messages."""

import asyncio
import json
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool

from dicecam.announce.foundry.link import Ask, FoundryLink
from dicecam.store.tokens import FOUNDRY
from dicecam.web.access import Access, allow
from dicecam.web.routes.context import TheAccess, TheSession

open_router = APIRouter(dependencies=[allow(FOUNDRY)])

_NOT_ALLOWED = 1008
_MAX_BACKLOG = 2000


@open_router.websocket("/api/foundry/events")
async def events(socket: WebSocket, session: TheSession, access: TheAccess, chat: bool = False) -> None:
    loop, outgoing = asyncio.get_running_loop(), asyncio.Queue[dict[str, Any]]()

    def send(message: dict[str, Any]) -> None:
        if outgoing.qsize() < _MAX_BACKLOG and not loop.is_closed():
            loop.call_soon_threadsafe(outgoing.put_nowait, message)

    link = FoundryLink(
        send,
        lambda fields: session.table.declare(session.declaration(fields)),
        session.table.cancel,
        session.outputs.ledger,
        chat,
    )
    await socket.accept()
    await run_in_threadpool(session.announce_to, f"foundry {link.id}", link)
    sending = asyncio.create_task(_send_messages(socket, access, outgoing))
    try:
        await _take_messages(socket, access, link)
    finally:
        sending.cancel()
        await run_in_threadpool(session.announce_to, f"foundry {link.id}", None)
        await run_in_threadpool(link.withdraw)


async def _take_messages(socket: WebSocket, access: Access, link: FoundryLink) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            try:
                message = json.loads(await socket.receive_text())
                ask = None if message["type"] == "cancel" else Ask.model_validate(message)
            except (ValueError, LookupError, TypeError):
                return await socket.close(_NOT_ALLOWED, "dicecam does not understand this: update the module")
            if access.grant(socket) is None:
                return await socket.close(_NOT_ALLOWED)
            await (run_in_threadpool(link.ask, ask) if ask else run_in_threadpool(link.withdraw))


async def _send_messages(socket: WebSocket, access: Access, outgoing: asyncio.Queue[dict[str, Any]]) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        # The token may have been taken back since the socket opened.
        while (message := await outgoing.get()) and access.grant(socket):
            await socket.send_json(message)
        await socket.close(_NOT_ALLOWED)
