"""Rolls as flat JSON, posted to Streamer.bot, home automation or any other receiver."""

import secrets
from datetime import datetime
from typing import Annotated

import httpx
from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce import sending
from dicecam.announce.moments import Moment, fresh_moments, has_fired, moments_of
from dicecam.announce.output import Away, Missed, Output, Supplies
from dicecam.errors import DicecamError
from dicecam.store.changes import Change
from dicecam.table.record import RollRecord

Flat = dict[str, str | int | bool | None]

_TEST: Flat = {
    **{"event": "test", "id": "test", "revision": 1, "roll": 0, "who": "Skye", "title": "Skye: test"},
    **{"outcome": "critical-success", "critical": True, "natural": 20, "total": 25},
    **{"player_total": None, "gm_total": None, "headline": "A test from dicecam", "summary": "d20 20"},
    **{"order": "", "origin": "typed", "seen": None, "result": None, "words": "Critical success", "at": None},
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

    @property
    def card(self) -> str:
        return f"webhook {self.id}"

    @property
    def far_end(self) -> str:
        return self.card

    def open(self, supplies: Supplies) -> Output:
        return Webhook(self, supplies)


class Webhook(Output):
    def __init__(self, settings: WebhookSettings, supplies: Supplies) -> None:
        self._settings = settings
        self._journal = supplies.journal
        self._name = settings.far_end
        self._receiver = f"The webhook at {settings.receiver}"

    def deliver(self, change: Change) -> None:
        event = self._event(change)
        before, note = self._journal.get(self._name, change.roll_id), f"change {change.number}"
        if event is None or before == note:
            return
        # Noted first: an effect that is missed does less harm than one that fires twice.
        self._journal.put(self._name, change.roll_id, note)
        fields = flat(change.record) if change.record else {**dict.fromkeys(_TEST), "id": change.roll_id}
        try:
            self._post({**fields, "event": event})
        except Away:
            self._journal.put(self._name, change.roll_id, before)
            raise

    def check(self) -> None:
        """A receiver cannot be asked how it is without setting it off."""

    def send_test(self) -> None:
        self._post({**_TEST, "at": datetime.now().astimezone().isoformat(timespec="seconds")})

    def _event(self, change: Change) -> str | None:
        if set(fresh_moments(change, self._journal, self._name)) & set(self._settings.when):
            return "roll"
        if not (self._settings.revisions and has_fired(change.roll_id, self._journal, self._name)):
            return None
        if change.record is None:
            return "erase"
        return "undo" if change.record["undone"] else "correction" if moments_of(change.record) else None

    def _post(self, fields: Flat) -> None:
        action = self._settings.action
        body = {"action": {"name": action}, "args": fields} if action else fields
        response = sending.request(self._receiver, "POST", self._settings.address, json=body)
        if not response.is_success:
            # Home Assistant answers 404 while it starts.
            refusal = Away if response.status_code == httpx.codes.NOT_FOUND else Missed
            raise refusal(f"{self._receiver} answered {sending.status_words(response)}")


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
        "result": record["result"],
        "words": record["parts"]["title"],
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
