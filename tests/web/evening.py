"""An evening at a served table: throws reach it as video, and every tap on its pages is counted."""

import queue
from dataclasses import replace
from types import SimpleNamespace

from dicecam.capture.videos import Video
from tests.filming import FPS, Film
from tests.web.browsing import PHONE, expect, press
from tests.web.live_table import LiveTable

_COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => (window.taps += 1), true)"


class Clips(Video):
    """A video that arrives a clip at a time, so that it waits while the test looks at the pages."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.waiting = queue.Queue()
        self.waiting.put(self._address)

    def frames(self, wanted):
        begins_s = 0
        while clip := self.waiting.get():
            self._address = clip
            for frame in super().frames():
                yield replace(frame, time_s=begins_s + frame.time_s)
            begins_s += frame.time_s + 1 / FPS
            self.waiting.task_done()

    def close(self):
        self.waiting.put(None)


class Evening:
    def __init__(self, home, folder, open_page):
        self.film, self._clip, self._open_page = Film(), folder / "clip.avi", open_page
        self.live = LiveTable(home, SimpleNamespace(address=str(self._as_clip(self.film))))
        self.pages = []
        self.taps = []
        """For each roll, the taps before its first throw and the taps in all."""
        self._counted, self._before_throw = 0, None

    def start(self, viewport=None, **settings):
        self.live.start(play=Clips)
        self._wait_for_clip()
        self.live.api.patch("/settings", json=settings).raise_for_status()
        self._play(self.film.wait())
        self.console = self.open(self.live.address, viewport)
        self.verdict = self.console.locator("#verdict")

    def open(self, address, viewport=None):
        page = self._open_page(None, viewport)
        page.add_init_script(_COUNT_TAPS)
        page.goto(address)
        self.pages.append(page)
        return page

    def throw(self, *dice):
        if self._before_throw is None:
            self._before_throw = self._new_taps()
        self._play(self.film.throw(*dice))

    def lift(self, *dice):
        self._play(self.film.lift(*dice))

    def clear(self):
        self._play(self.film.clear())

    def wait(self, seconds):
        self._play(self.film.wait(seconds))

    def load_game(self, text):
        self.live.api.put("/game", content=text).raise_for_status()

    def phone_of(self, name):
        token = self.live.api.post("/guests", json={"name": name}).json()["token"]
        return self.open(f"{self.live.address}/player?token={token}", PHONE)

    def tap(self, name):
        press(self.console, name)

    def shows(self, *phrases):
        for phrase in phrases:
            expect(self.verdict).to_contain_text(phrase)

    def end_roll(self, clearing=True):
        taps = self._new_taps()
        self.taps.append((self._before_throw or 0, taps))
        self._counted, self._before_throw = self._counted + taps, None
        if clearing:
            self.clear()

    def logged(self, *fields):
        """Of the rolls that stand, oldest first."""
        rolls = self.live.session.log.records()
        return [tuple(roll[field] for field in fields) for roll in rolls if not roll["undone"]]

    def _new_taps(self):
        return sum(page.evaluate("taps") for page in self.pages) - self._counted

    def _as_clip(self, film):
        """Takes the frames that have been filmed since the last clip."""
        film.save(self._clip)
        film.frames = []
        return self._clip

    def _play(self, film):
        self.live.session.feed.source.waiting.put(str(self._as_clip(film)))
        self._wait_for_clip()

    def _wait_for_clip(self):
        self.live.wait_until(lambda: not self.live.session.feed.source.waiting.unfinished_tasks)
