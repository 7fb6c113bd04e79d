"""Verdicts in a Discord channel. A roll is one message, which a correction or an undo edits."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import httpx

from dicecam.announce import sending
from dicecam.announce.ledger import Ledger
from dicecam.announce.sending import Sender, Unconfirmed, Undelivered
from dicecam.announce.words import public_details, public_headline
from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord
from dicecam.text import one_line

_WEBHOOK = re.compile(
    r"(?P<base>(https://[\w.-]+|http://(127\.0\.0\.1|localhost))(:\d{1,5})?"
    r"/api/(v\d+/)?webhooks/(?P<id>\d+)/[\w-]+)/?(\?(?P<query>[\w=&]*))?",
    re.ASCII,
)
_MARKDOWN = re.compile(r"[\\*_~`|<>#@\[\]()-]|:(?=\S)|(?<=\d)\.(?= )")
_LONGEST_LINE = 660
"""Three lines stay within the 2,000 characters of a message."""

_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE, _UNKNOWN_WEBHOOK, _FORUM_NEEDS_THREAD = 10003, 10008, 10015, 220001
_CAUSES: dict[object, str] = {
    _UNKNOWN_CHANNEL: "Discord does not know the webhook's thread: check the number after thread_id",
    _FORUM_NEEDS_THREAD: "The Discord channel is a forum: add ?thread_id=POST_ID to the webhook",
}
_GIVEN_UP = "Discord no longer knows this webhook, so nothing more is sent to it. Save a new one"

_OUT_OF_REACH = "none"
"""In the ledger, for a message that was deleted or may have been posted. It is never posted again."""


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
    return Address(webhook["base"], webhook["id"], thread)


class Discord:
    """`photo` gives the JPEG to attach to a roll's message, if any. `tell` is as for a Sender."""

    def __init__(
        self,
        address: Address,
        ledger: Ledger,
        photo: Callable[[RollRecord], bytes | None],
        tell: Callable[[str | None], None],
    ) -> None:
        self._address = address
        self._ledger = ledger
        self._channel = f"discord {address.id} {address.thread or ''}".strip()
        self._photo = photo
        self._sender = Sender("Discord", tell)
        self._rested_at = 0.0
        self._given_up = False

    def __call__(self, record: RollRecord) -> bool:
        message = self._ledger.get(self._channel, record["id"])
        is_news = record["state"] == "decided" and not record["undone"]
        if message == _OUT_OF_REACH or not (message or is_news):
            return False
        try:
            if message:
                self._edit(message, record)
            else:
                self._post(record)
        except (Undelivered, Unconfirmed) as error:
            raise DicecamError(
                f"{error}, so roll {record['roll']} may be missing or out of date there"
            ) from None
        return True

    def send_test(self) -> None:
        self._check(self._request("POST", "", "dicecam will post its rolls here.", None))

    def close(self) -> None:
        self._sender.close()

    def _post(self, record: RollRecord) -> None:
        try:
            response = self._request("POST", "", _content(record), self._photo(record))
        except Unconfirmed:
            # A roll posted twice would look like two rolls.
            self._ledger.put(self._channel, record["id"], _OUT_OF_REACH)
            raise
        self._check(response)
        message = str(sending.field(response, "id"))
        self._ledger.put(self._channel, record["id"], message if message.isdigit() else _OUT_OF_REACH)

    def _edit(self, message: str, record: RollRecord) -> None:
        response = self._request("PATCH", f"/messages/{message}", _content(record), self._photo(record))
        if sending.field(response, "code") == _UNKNOWN_MESSAGE:
            self._ledger.put(self._channel, record["id"], _OUT_OF_REACH)
        else:
            self._check(response)

    def _request(self, method: str, path: str, content: str, photo: bytes | None) -> httpx.Response:
        if self._given_up:
            raise DicecamError(_GIVEN_UP)
        self._sender.wait(max(0, self._rested_at - time.monotonic()))
        response = self._sender.request(
            method,
            self._address.base + path,
            params={"wait": "true", **({"thread_id": self._address.thread} if self._address.thread else {})},
            headers={"User-Agent": f"DiscordBot (dicecam, {version('dicecam')})"},
            **_body(content, photo),
        )
        if response.headers.get("x-ratelimit-remaining") == "0":
            rest_s = sending.seconds(response.headers.get("x-ratelimit-reset-after"))
            self._rested_at = time.monotonic() + (rest_s or 0)
        return response

    def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        code = sending.field(response, "code")
        if code == _UNKNOWN_WEBHOOK or response.status_code == httpx.codes.UNAUTHORIZED:
            # Discord bans a computer that keeps calling a dead webhook.
            self._given_up = True
            raise DicecamError(_GIVEN_UP)
        if isinstance(code, int) and code in _CAUSES:
            raise DicecamError(_CAUSES[code])
        raise Undelivered(f"Discord answered {sending.status_words(response)}")


def _body(content: str, photo: bytes | None) -> dict[str, Any]:
    message = {"content": content, "allowed_mentions": {"parse": []}}
    if photo is None:
        return {"json": message}
    # In an edit, listing only the new photo removes the old one.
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
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(words))
    return escaped if len(escaped) <= _LONGEST_LINE else escaped[: _LONGEST_LINE - 3].rstrip("\\") + "..."
