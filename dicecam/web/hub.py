"""Carries events from the table's threads to every connected page, in order, without waiting for any."""

import asyncio
import json
from dataclasses import dataclass, field

from dicecam.session import Session
from dicecam.table.roll import Record
from dicecam.web import messages

_MAX_BACKLOG = 500


@dataclass(eq=False)
class Page:
    role: str
    loop: asyncio.AbstractEventLoop
    queue: asyncio.Queue[str | None] = field(default_factory=asyncio.Queue)
    """None says that the page fell too far behind. It reconnects, and catches up from a snapshot."""
    table_text: str = ""

    def send(self, text: str) -> None:
        if not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._enqueue, text)

    def _enqueue(self, text: str) -> None:
        if self.queue.qsize() <= _MAX_BACKLOG:
            self.queue.put_nowait(text if self.queue.qsize() < _MAX_BACKLOG else None)


class Hub:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._pages: list[Page] = []
        session.table.roll_listeners.append(self._send_roll)
        session.table.change_listeners.append(self._send_table)

    def join(self, page: Page) -> None:
        # Under the table's lock, so that each roll is in the snapshot or after it, and never both.
        with self._session.table.lock:
            page.send(json.dumps(messages.snapshot(self._session, page.role)))
            self._pages = [*self._pages, page]

    def leave(self, page: Page) -> None:
        with self._session.table.lock:
            self._pages = [other for other in self._pages if other is not page]

    def _send_roll(self, record: Record) -> None:
        text = json.dumps({"type": "roll", "roll": record})
        for page in self._pages:
            if messages.may_see(record, page.role):
                page.send(text)

    def _send_table(self) -> None:
        texts = {
            role: json.dumps({"type": "table", "table": messages.table_state(self._session, role)})
            for role in {page.role for page in self._pages}
        }
        for page in self._pages:
            if page.table_text != texts[page.role]:
                page.table_text = texts[page.role]
                page.send(page.table_text)
