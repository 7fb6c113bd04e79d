"""Rolls as flat JSON, posted to Streamer.bot, home automation or any other receiver."""

import secrets
from datetime import datetime
from typing import Annotated

import httpx
from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce.ledger import Ledger
from dicecam.announce.moments import Moment, moments_of
from dicecam.announce.sending import Sender, Unconfirmed, Undelivered, status_words
from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord

Flat = dict[str, str | int | bool | None]

_TEST: Flat = {
    **{"event": "test", "id": "test", "revision": 1, "roll": 0, "who": "Skye", "title": "Skye: test"},
    **{"outcome": "critical-success", "critical": True, "natural": 20, "total": 25},
    **{"player_total": None, "gm_total": None, "headline": "A test from dicecam", "summary": "d20 20"},
    **{"order": "", "origin": "typed", "seen": None},
}


class WebhookSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    address: str = Field(max_length=2000, repr=False)
    when: Annotated[tuple[Moment, ...], Field(min_length=1)] = ("any",)
    action: Annotated[str, Field(max_length=200)] = ""
    """The Streamer.bot action to run, which gets the fields as its arguments."""
    revisions: bool = False
    """Whether corrections and undos are sent too."""

    @property
    def receiver(self) -> str:
        """The host and port. The rest of the address is a secret."""
        try:
            address = httpx.URL(self.address)
            if address.scheme in ("http", "https") and address.host and (address.port or 0) < 2**16:
                return address.netloc.decode()
        except (httpx.InvalidURL, ValueError):
            pass
        raise DicecamError("A webhook's address looks like http://127.0.0.1:7474/DoAction")


class Webhook:
    def __init__(self, settings: WebhookSettings, ledger: Ledger) -> None:
        self._settings = settings
        self._ledger = ledger
        self._name = f"webhook {settings.id}"
        self._sender = Sender(f"The webhook at {settings.receiver}")

    def __call__(self, record: RollRecord) -> bool:
        event = self._event(record)
        if event is None:
            return False
        # Noted first: an effect that is missed does less harm than one that fires twice.
        self._ledger.put(self._name, record["id"], event)
        try:
            self._post({"event": event, **flat(record)})
        except (Undelivered, Unconfirmed) as error:
            raise DicecamError(f"{error}, so it may have missed roll {record['roll']}") from None
        return True

    def send_test(self) -> None:
        self._post({**_TEST, "at": datetime.now().astimezone().isoformat(timespec="seconds")})

    def close(self) -> None:
        self._sender.close()

    def _event(self, record: RollRecord) -> str | None:
        moments = moments_of(record)
        if self._ledger.get(self._name, record["id"]) is None:
            return "roll" if set(moments) & set(self._settings.when) else None
        if not self._settings.revisions:
            return None
        return "undo" if record["undone"] else "correction" if moments else None

    def _post(self, fields: Flat) -> None:
        action = self._settings.action
        body = {"action": {"name": action}, "args": fields} if action else fields
        response = self._sender.request("POST", self._settings.address, json=body)
        if not response.is_success:
            raise Undelivered(f"The webhook at {self._settings.receiver} answered {status_words(response)}")


def flat(record: RollRecord) -> Flat:
    """No field is a list or an object, which Streamer.bot's arguments cannot be."""
    return {
        "id": record["id"],
        "revision": record["revision"],
        "roll": record["roll"],
        "at": record["at"],
        "who": record["who"],
        "title": record["title"],
        "outcome": record["outcome"],
        "critical": (record["outcome"] or "").startswith("critical"),
        "natural": record["natural"],
        "total": record["total"],
        "player_total": record["player_total"],
        "gm_total": record["gm_total"],
        "headline": record["headline"],
        "summary": record["summary"],
        "order": ", ".join(place["name"] for place in record["ranking"]),
        "origin": record["origin"],
        "seen": record["seen_summary"],
    }
