"""Puts the server together: its routes, its checks and its answers to errors."""

import logging
import mimetypes
from collections.abc import Sequence
from contextlib import suppress

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.store.tokens import CONTROL, VIEW, Tokens
from dicecam.validation import refusal
from dicecam.web.access import Access, Gate, allow
from dicecam.web.hub import Hub
from dicecam.web.messages import API_VERSION
from dicecam.web.mounts import MOUNTS, Mount, mount
from dicecam.web.routes import pages
from dicecam.web.taps import OneTap

_KNOWN_AS = {"body": "request's content", "die_id": "die's number"}

_log = logging.getLogger(__name__)


def create_app(session: Session, access: Access) -> FastAPI:
    # Some Windows registries call scripts plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    # FastAPI's own documentation pages load from the internet, and its route for the schema takes no token.
    app = FastAPI(title="dicecam", version=str(API_VERSION), openapi_url=None)
    app.state.hub = Hub(session)
    app.add_api_route("/api/openapi.json", lambda: app.openapi(), dependencies=[allow(VIEW)], name="schema")
    _furnish(app, session, access, MOUNTS)

    def follow_players() -> None:
        access.tokens.follow(session.settings.players)

    with suppress(DicecamError):  # The tokens of players who have left end all the same.
        follow_players()
    session.configuration.react(lambda change: change.then(follow_players))
    return app


def create_phone_app(session: Session, tokens: Tokens) -> FastAPI:
    """For the listener that phones and tunnels reach. It has nothing of the console."""
    app, access = FastAPI(openapi_url=None), Access(tokens, lan=True)
    _furnish(app, session, access, [each for each in MOUNTS if each.is_for_phones])
    app.add_middleware(_AsIfDirect, session=session)
    return app


def _furnish(app: FastAPI, session: Session, access: Access, mounts: Sequence[Mount]) -> None:
    def revision(request: Request) -> int:
        state, grant = session.table.state, access.grant(request)
        return state.revision if grant and grant.role == CONTROL else state.public.revision

    app.state.session, app.state.access = session, access
    # First, so that none of a page's many files is tried against every route.
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    mount(app, mounts)
    for kind in (DicecamError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(OneTap, revision=revision)
    app.add_middleware(Gate, access=access)


class _AsIfDirect:
    """Lets in what comes by the public address. A tunnel may pass its Host header on, or write its own."""

    def __init__(self, app: ASGIApp, session: Session) -> None:
        self._app = app
        self._session = session

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        public, headers = self._session.settings.public_address, MutableHeaders(scope=scope)
        if public and public in (f"https://{headers.get('host')}", headers.get("origin")):
            headers["host"] = "localhost"
            if headers.get("origin") == public:
                headers["origin"] = "https://localhost"
        await self._app(scope, receive, send)


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        words = "the request is not JSON" if first["type"] == "json_invalid" else refusal(first, _KNOWN_AS)
        return JSONResponse({"error": words}, 400)
    if isinstance(error, DicecamError):
        return JSONResponse({"error": str(error)}, 400)
    _log.error("%s failed", request.url.path, exc_info=error)
    return JSONResponse(
        {"error": "That failed because of a fault in dicecam: dicecam.log has the details"}, 500
    )
