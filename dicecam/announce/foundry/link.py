"""One page of Foundry, connected: what it asks for is declared, and the dice that answer go back to it."""

import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from dicecam.announce.foundry.chat import chat_message
from dicecam.announce.foundry.formulas import translated
from dicecam.announce.ledger import Ledger
from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord
from dicecam.text import one_line

Json = dict[str, Any]
_Denomination = Literal["d4", "d6", "d8", "d10", "d12", "d20", "d100"]
_Words = Annotated[str, Field(max_length=200)]
_ASKED_FOR = "foundry asked"
_POSTED = "foundry chat"


class Ask(BaseModel):
    """The empty places in Foundry's dialog."""

    id: int
    dice: Annotated[dict[_Denomination, Annotated[int, Field(ge=1, le=999)]], Field(min_length=1)]
    formula: _Words = ""
    label: _Words = ""
    who: _Words = ""


@dataclass
class _Answer:
    ask: Ask
    declaration_id: str
    sent: dict[tuple[str, int], int] = field(default_factory=dict)
    """By the roll's id and the die's. Foundry cannot give a result back."""


class FoundryLink:
    """An output. `declare` takes a declaration's fields and gives its id, and `cancel` takes that id."""

    def __init__(
        self,
        send: Callable[[Json], None],
        declare: Callable[[Mapping[str, Any]], str],
        cancel: Callable[[str], object],
        ledger: Ledger,
        chat: bool,
    ) -> None:
        self.id = secrets.token_hex(4)
        self._send = send
        self._declare = declare
        self._cancel = cancel
        self._ledger = ledger
        self._chat_since = datetime.now().astimezone().replace(microsecond=0) if chat else None
        self._answer: _Answer | None = None
        self._lock = threading.RLock()

    def ask(self, ask: Ask) -> None:
        with self._lock:
            self.withdraw()
            try:
                self._answer = _Answer(ask, self._declare_for(ask))
                self._ledger.put(_ASKED_FOR, self._answer.declaration_id, self.id)
            except DicecamError as error:
                self._send({"type": "warning", "words": f"dicecam cannot take this roll: {error}"})

    def withdraw(self) -> None:
        with self._lock:
            if self._answer:
                self._cancel(self._answer.declaration_id)

    def __call__(self, record: RollRecord) -> None:
        with self._lock:
            if self._answer and record["declaration_id"] == self._answer.declaration_id:
                self._fill(self._answer, record)
            elif self._is_for_chat(record):
                self._ledger.put(_POSTED, record["id"], self.id)
                self._send(chat_message(record))

    def _declare_for(self, ask: Ask) -> str:
        fields = {"rules": "total", "label": one_line(ask.label) or None, "who": one_line(ask.who) or None}
        if "d100" in ask.dice:
            # One at a time, so that no d10 can be paired with the wrong tens die. The module asks again.
            return self._declare({**fields, "notation": "d100"})
        dice = {str(die): count for die, count in ask.dice.items()}
        if notation := translated(ask.formula, dice):
            with suppress(DicecamError):
                return self._declare({**fields, "notation": notation})
        return self._declare({**fields, "notation": "+".join(f"{count}{die}" for die, count in dice.items())})

    def _fill(self, answer: _Answer, record: RollRecord) -> None:
        if record["undone"] or record["state"] == "impossible":
            return
        results = _percentile(record) if "d100" in answer.ask.dice else _single_dice(record)
        for die_id, denomination, result in results:
            key = record["id"], die_id
            if result is None or answer.sent.get(key) == result:
                continue
            if key in answer.sent:
                words = f"A {denomination} is now {result}, but Foundry has already taken {answer.sent[key]}."
                self._send({"type": "warning", "words": words})
            else:
                self._send(
                    {"type": "die", "ask": answer.ask.id, "denomination": denomination, "result": result}
                )
            answer.sent[key] = result
        if record["state"] == "decided" and all(result is not None for *_, result in results):
            self._send({"type": "done", "ask": answer.ask.id})

    def _is_for_chat(self, record: RollRecord) -> bool:
        if self._chat_since is None or self._ledger.get(_ASKED_FOR, record["declaration_id"] or ""):
            return False
        if poster := self._ledger.get(_POSTED, record["id"]):
            return poster == self.id
        is_news = record["state"] == "decided" and not record["undone"]
        return is_news and datetime.fromisoformat(record["at"]) >= self._chat_since


def _single_dice(record: RollRecord) -> list[tuple[int, str, int | None]]:
    """Each die's id, denomination and result, in the order thrown. A die that is not sure has no result."""
    counted = (die for die in record["dice"] if not (die["extra"] or die["stray"]))
    return [(die["id"], die["shape"], die["value"] if die["sure"] else None) for die in counted]


def _percentile(record: RollRecord) -> list[tuple[int, str, int | None]]:
    """Foundry's d100 is one result from 1 to 100, which is the total of dicecam's two dice."""
    is_sure = all(result is not None for *_, result in _single_dice(record))
    return [(0, "d100", record["total"] if is_sure and record["state"] == "decided" else None)]
