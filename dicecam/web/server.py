"""The listening socket, and uvicorn on it."""

import errno
import socket
import sys
from types import FrameType

import uvicorn

from dicecam.errors import DicecamError
from dicecam.session import Session
from dicecam.web.access import Access
from dicecam.web.app import create_app


def listen(port: int, lan: bool) -> socket.socket:
    """Taken before the camera is opened, so that a second dicecam says what is really wrong."""
    listener = socket.socket()
    # Elsewhere this only lets a restart reuse the port at once. On Windows it would share a taken one.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
    try:
        listener.bind(("" if lan else "127.0.0.1", port))
        listener.listen(128)
    except OSError as error:
        listener.close()
        taken = error.errno == errno.EADDRINUSE
        cause = "is taken, perhaps by another dicecam" if taken else f"cannot be used ({error.strerror})"
        raise DicecamError(f"Port {port} {cause}: choose another with --port") from None
    return listener


class Server(uvicorn.Server):
    def __init__(self, session: Session, access: Access) -> None:
        config = uvicorn.Config(
            create_app(session, access),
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
        super().__init__(config)
        self._session = session

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Ends the camera streams, which would otherwise be waited for.
        self._session.closed = True
        super().handle_exit(sig, frame)
