"""A listening socket, and the way that uvicorn serves on it."""

import errno
import socket
import sys
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from dicecam.errors import DicecamError


def listen_at(host: str, port: int) -> socket.socket:
    # Only with the protocol named does asyncio switch off Nagle's delay of 40 ms for each answer.
    listener = socket.socket(proto=socket.IPPROTO_TCP)
    # Elsewhere this only lets a restart reuse the port at once. On Windows it would share a taken one.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
    try:
        listener.bind((host, port))
        listener.listen(128)
    except OSError as error:
        listener.close()
        taken = error.errno == errno.EADDRINUSE
        cause = "is taken, perhaps by another dicecam" if taken else f"cannot be used ({error.strerror})"
        raise DicecamError(f"Port {port} {cause}: choose another with --port") from None
    return listener


def serving(app: FastAPI, certificate: Path | None = None, key: Path | None = None) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        # Windows's usual loop closes the listener for good when one connection drops as it is accepted.
        loop="asyncio:SelectorEventLoop",
        # An access log would hold the tokens.
        access_log=False,
        log_level="error",
        lifespan="off",
        proxy_headers=False,
        ws_max_size=1024,
        ws_per_message_deflate=False,
        # Longer than clients keep theirs, so that none sends a request on a connection as it closes.
        timeout_keep_alive=120,
        timeout_graceful_shutdown=2,
    )
