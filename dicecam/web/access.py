"""Who may reach the server. It is a camera in somebody's home, so other web pages are kept out."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dicecam.sets.set_file import MAX_SET_BYTES
from dicecam.store.tokens import Tokens

MAX_REQUEST_BYTES = 2_000_000
OBS_LOCAL_FILE = "http://absolute"
"""The origin that OBS gives a Browser Source whose page is a local file."""

CONTROL, VIEW = "control", "view"

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    tokens: Tokens
    lan: bool = False

    def role(self, connection: HTTPConnection) -> str | None:
        bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
        token = (connection.query_params.get("token") or bearer).encode()
        if secrets.compare_digest(token, self.tokens.view.encode()):
            return VIEW
        is_control = secrets.compare_digest(token, self.tokens.control.encode())
        return CONTROL if is_control and not _foreign(connection.headers) else None

    def trusts_without_token(self, connection: HTTPConnection) -> bool:
        """Whether this is the console, on this computer, of a server that nobody else can reach."""
        forwarded = {"forwarded", "x-forwarded-for"} & set(connection.headers)
        return not (self.lan or forwarded or _foreign(connection.headers))

    def knows_host(self, host: str) -> bool:
        """A stranger's name that resolves to this computer would make their page ours."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            own = socket.gethostname().lower()
            if name == "localhost" or (self.lan and name in (own, f"{own}.local")):
                return True
            return ipaddress.ip_address(name).is_loopback or self.lan
        except ValueError:
            return False


class Gate:
    """Checks every request's Host, Origin and size. The routes check its token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        if refusal := self._refusal(scope, headers):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await JSONResponse({"error": refusal[1]}, refusal[0])(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                outgoing = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    outgoing.setdefault(name, value)
                if headers.get("origin") == OBS_LOCAL_FILE:
                    outgoing["Access-Control-Allow-Origin"] = OBS_LOCAL_FILE
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        if not self._access.knows_host(headers.get("host", "")):
            return 403, "dicecam does not answer to this name: use the address that it printed"
        # A link on another site may lead to a page, which holds nothing until it has a token.
        is_link = headers.get("sec-fetch-dest") == "document" and not scope["path"].startswith("/api/")
        if _foreign(headers) and not is_link and headers.get("origin") != OBS_LOCAL_FILE:
            return 403, "dicecam does not answer other web pages"
        if "prefetch" in headers.get("sec-purpose", ""):
            return 403, "a browser's guess at the next address must not undo a roll"
        if "transfer-encoding" in headers:
            return 411, "the request needs a Content-Length"
        is_set = scope.get("method") == "PUT" and scope["path"].startswith("/api/sets/")
        limit = MAX_SET_BYTES if is_set else MAX_REQUEST_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"the request is too large: the limit is {limit // 10**6} MB"
        return None


def _foreign(headers: Headers) -> bool:
    """Whether a page other than ours made the request. An <img> sends no Origin, but says so this way."""
    if "origin" in headers:
        return headers["origin"] != f"http://{headers.get('host')}"
    return headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
