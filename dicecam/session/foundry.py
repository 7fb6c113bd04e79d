"""Connects one page of Foundry to the table, for as long as its socket is open."""

import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from dicecam.announce.foundry.chat import Chat
from dicecam.announce.foundry.link import FoundryLink
from dicecam.announce.foundry.messages import Message
from dicecam.announce.outputs import Outputs
from dicecam.rules import Declaration
from dicecam.session.table import Table, Update
from dicecam.table.record import RollRecord

_log = logging.getLogger(__name__)


@contextmanager
def foundry_page(
    name: str,
    send: Callable[[dict[str, Any]], None],
    table: Table,
    declare: Callable[[Mapping[str, Any]], Declaration],
    outputs: Outputs,
    chat: bool,
    resumes: bool,
) -> Iterator[Callable[[Message], None]]:
    """Gives the function that takes the page's messages. `send` must never wait."""
    link = FoundryLink(name, send, table, declare, outputs.supplies.journal)
    changed: list[RollRecord] = []

    def hear(message: Message | None = None) -> None:
        with table.lock:
            records, changed[:] = list(changed), []
            link.follow(records)
            if message:
                link.hear(message)

    def note(update: Update) -> None:
        changed.extend(update.rolls)
        # The link acts on the table, which a listener must not do.
        worker.submit(hear).add_done_callback(_log_failure)

    with ThreadPoolExecutor(1, "foundry") as worker, ExitStack() as posting:
        with table.lock:
            link.withdraw_all()
            table.listeners.append(note)
        try:
            if chat:
                posting.enter_context(
                    outputs.guest(f"foundry {name}", Chat(name, send, outputs.supplies, resumes))
                )
            yield hear
        finally:
            with table.lock:
                table.listeners.remove(note)
                link.withdraw_all()


def _log_failure(work: Future[None]) -> None:
    if error := work.exception():
        _log.error("A fault interrupted Foundry's roll", exc_info=error)
