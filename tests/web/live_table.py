"""A real server on a free port, watching a camera that the test points at rendered dice."""

import json
import threading
import time
from contextlib import ExitStack, closing

import httpx
from websockets.sync.client import connect

from dicecam.session import Session
from dicecam.store.settings import load_settings
from dicecam.store.tokens import load_tokens
from dicecam.web.access import Access
from dicecam.web.server import Server, listen

PATIENCE_S = 60


class LiveTable:
    """With no camera it is much quicker, and takes typed rolls only."""

    def __init__(self, home, camera=None):
        self.home, self.camera, self.port = home, camera, 0
        self._running = ExitStack()

    def start(self, lan=False, **options):
        """`lan` sets the rules of access only. A test never listens beyond this computer."""
        watching = {"source": self.camera.address, "sets": "go-first"} if self.camera else {}
        settings = load_settings().changed(watching)
        listener = self._running.enter_context(listen(self.port, lan=False))
        self.session = self._running.enter_context(closing(Session(self.home, settings, **options)))
        self.port, self.tokens = listener.getsockname()[1], load_tokens(self.home / "tokens.json")
        self.address = f"http://127.0.0.1:{self.port}"
        self.console = f"{self.address}/?token={self.tokens.control}"
        self.overlay = f"{self.address}/overlay?token={self.tokens.view}"
        self.api, self.viewer, self.stranger = map(
            self._client, (self.tokens.control, self.tokens.view, None)
        )
        self._server = Server(self.session, Access(self.tokens, lan))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        if self.camera:
            self.session.feed.start(settings.source, settings.camera)
        self.wait_until(lambda: self._server.started and (self.session.feed.newest or not self.camera))

    def stop(self):
        self.session.closed = self._server.should_exit = True
        self._thread.join()
        self._running.close()

    def throw(self, *dice):
        """Clears the mat, and throws."""
        self.camera.show()
        self.wait_until(lambda: not self.session.table.lying_in())
        # A change of settings restarts tracking, and dice in its first frame were not seen being thrown.
        for _ in range(3):
            seen = self.session.feed.newest
            self.wait_until(lambda seen=seen: self.session.feed.newest is not seen)
        self.camera.show(*dice)
        self.wait_until(lambda: len(self.session.table.lying_in()) == len(dice))

    def events(self, token, **options):
        return connect(f"ws://127.0.0.1:{self.port}/api/events?token={token}", proxy=None, **options)

    @staticmethod
    def next_event(socket, kind):
        while (event := json.loads(socket.recv(PATIENCE_S)))["type"] != kind:
            pass
        return event

    @staticmethod
    def wait_until(condition):
        give_up_at = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < give_up_at
            time.sleep(0.01)

    def _client(self, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        options = {"timeout": PATIENCE_S, "trust_env": False, "verify": False}
        return self._running.enter_context(
            httpx.Client(base_url=f"{self.address}/api", headers=headers, **options)
        )
