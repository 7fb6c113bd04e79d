"""Verdicts in a Discord channel. A roll is one message, which a correction or an undo edits."""

import json
import re
import time
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict, Field

from dicecam.announce import sending
from dicecam.announce.output import Away, Missed, Output, Supplies
from dicecam.announce.photo import photo_of
from dicecam.announce.words import left_to_right, public_details, public_headline
from dicecam.errors import DicecamError
from dicecam.store.changes import Change
from dicecam.table.record import RollRecord
from dicecam.text import one_line

_WEBHOOK = re.compile(
    r"(?P<host>(https://[\w.-]+|http://(127\.0\.0\.1|localhost))(:\d{1,5})?)"
    r"/api/(v\d+/)?webhooks/(?P<id>\d+)/(?P<token>[\w-]+)/?(\?(?P<query>[\w=&]*))?",
    re.ASCII,
)
_API = "api/v10"
"""With no version Discord answers as version 6, whose waits are in milliseconds."""
_MARKDOWN = re.compile(r"[\\*_~`|<>#@\[\]()-]|:(?=\S)|(?<=\d)\.(?= )")
_LONGEST_LINE = 660
"""Three lines stay within the 2,000 characters of a message."""

_UNKNOWN_MESSAGE, _UNKNOWN_WEBHOOK = 10008, 10015
_MENDABLE: dict[object, str] = {
    10003: "Discord does not know the webhook's thread: check the number after thread_id",
    50083: "The Discord thread is archived: write in it to open it again",
    160005: "The Discord thread is locked: a moderator must unlock it",
    220001: "The Discord channel is a forum: add ?thread_id=POST_ID to the webhook",
}
_GIVEN_UP = "Discord no longer knows this webhook, so nothing is being posted: save a new one"

_OUT_OF_REACH = "none"
"""In the journal, for a message that was deleted or may have been posted. It is never posted again."""


@dataclass(frozen=True)
class Address:
    base: str = field(repr=False)
    id: str
    thread: str | None


def parse_address(text: str) -> Address:
    """The address is a secret, so no message here repeats it."""
    webhook = _WEBHOOK.fullmatch(text.strip())
    if not webhook:
        raise DicecamError("A Discord webhook looks like https://discord.com/api/webhooks/ID/TOKEN")
    thread = httpx.QueryParams(webhook["query"] or "").get("thread_id")
    if thread is not None and not thread.isdigit():
        raise DicecamError("In a Discord webhook, thread_id is the thread's number")
    base = f"{webhook['host']}/{_API}/webhooks/{webhook['id']}/{webhook['token']}"
    return Address(base, webhook["id"], thread)


class DiscordSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    address: str | None = Field(default=None, max_length=2000, repr=False)
    photo: bool = False

    @property
    def card(self) -> str:
        return "discord"

    @property
    def far_end(self) -> str:
        address = parse_address(self.address or "")
        return f"discord {address.id} {address.thread or ''}".strip()

    def open(self, supplies: Supplies) -> Output:
        return Discord(self, supplies)


class Discord(Output):
    def __init__(self, settings: DiscordSettings, supplies: Supplies) -> None:
        self._settings = settings
        self._address = parse_address(settings.address or "")
        self._channel = settings.far_end
        self._log, self._journal = supplies.log, supplies.journal
        self._rested_at = 0.0
        self._given_up = False

    def deliver(self, change: Change) -> None:
        message, record = self._journal.get(self._channel, change.roll_id), change.record
        if message and message != _OUT_OF_REACH:
            self._edit(change.roll_id, message, record)
        elif record and change.is_news:
            if message:
                raise Missed("dicecam stopped while it was posting to Discord")
            self._post(record)

    def check(self) -> None:
        response = self._request("GET")
        if self._is_dead(response):
            self._accept(response)

    def send_test(self) -> None:
        self._accept(self._request("POST", **_body("dicecam will post its rolls here.", None)))

    def _post(self, record: RollRecord) -> None:
        body = self._body_of(record)
        # Noted first, because a roll that is posted twice looks like two rolls.
        self._journal.put(self._channel, record["id"], _OUT_OF_REACH)
        try:
            response = self._accept(self._request("POST", **body))
        except Away:
            self._journal.put(self._channel, record["id"], None)
            raise
        if (message := str(sending.field(response, "id"))).isdigit():
            self._journal.put(self._channel, record["id"], message)

    def _edit(self, roll_id: str, message: str, record: RollRecord | None) -> None:
        path = f"/messages/{message}"
        response = (
            self._request("PATCH", path, **self._body_of(record)) if record else self._request("DELETE", path)
        )
        is_gone = sending.field(response, "code") == _UNKNOWN_MESSAGE
        if not is_gone:
            self._accept(response)
        if is_gone or record is None:
            self._journal.put(self._channel, roll_id, _OUT_OF_REACH)

    def _body_of(self, record: RollRecord) -> dict[str, Any]:
        return _body(
            _content(record), photo_of(record, self._log.public_picture) if self._settings.photo else None
        )

    def _request(self, method: str, path: str = "", **body: Any) -> httpx.Response:
        if self._given_up:
            raise Away(_GIVEN_UP)
        if (rest_s := self._rested_at - time.monotonic()) > 0:
            raise sending.pause("Discord", rest_s)
        response = sending.request(
            "Discord",
            method,
            self._address.base + path,
            params={"wait": "true", **({"thread_id": self._address.thread} if self._address.thread else {})},
            headers={"User-Agent": f"DiscordBot (dicecam, {version('dicecam')})"},
            **body,
        )
        if response.headers.get("x-ratelimit-remaining") == "0":
            rest_s = sending.seconds(response.headers.get("x-ratelimit-reset-after")) or 0
            self._rested_at = time.monotonic() + rest_s
        return response

    def _is_dead(self, response: httpx.Response) -> bool:
        is_unknown = sending.field(response, "code") == _UNKNOWN_WEBHOOK
        return is_unknown or response.status_code == httpx.codes.UNAUTHORIZED

    def _accept(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        if self._is_dead(response):
            # Discord bans a computer that keeps calling a dead webhook.
            self._given_up = True
            raise Away(_GIVEN_UP)
        code = sending.field(response, "code")
        if isinstance(code, int) and code in _MENDABLE:
            raise Away(_MENDABLE[code])
        raise Missed(f"Discord answered {sending.status_words(response)}")


def _body(content: str, photo: bytes | None) -> dict[str, Any]:
    # In an edit, a photo that is not listed is removed.
    message = {"content": content, "allowed_mentions": {"parse": []}, "attachments": []}
    if photo is None:
        return {"json": message}
    listed = {**message, "attachments": [{"id": 0, "filename": "dice.jpg"}]}
    return {
        "data": {"payload_json": json.dumps(listed)},
        "files": {"files[0]": ("dice.jpg", photo, "image/jpeg")},
    }


def _content(record: RollRecord) -> str:
    style = "~~" if record["undone"] else "**"
    lines = [f"{style}{_as_text(public_headline(record))}{style}", *map(_as_text, public_details(record))]
    return "\n".join(lines)


def _as_text(words: str) -> str:
    """With nothing that Discord would take for formatting, a list, a link or a mention."""
    escaped = _MARKDOWN.sub(r"\\\g<0>", left_to_right(one_line(words)))
    return escaped if len(escaped) <= _LONGEST_LINE else escaped[: _LONGEST_LINE - 3].rstrip("\\") + "..."
