"""Verdicts in a Discord channel. A roll is one message, which a correction edits."""

import re
import time
from importlib.metadata import version

import httpx

from dicecam.announce.words import headline
from dicecam.errors import DicecamError
from dicecam.table.roll import Record

_WEBHOOK = re.compile(
    r"(?P<address>(https://[\w.-]+|http://(127\.0\.0\.1|localhost))(:\d{1,5})?/api/(v\d+/)?webhooks/\d+/[\w-]+)"
    r"/?(\?(thread_id=(?P<thread>\d+)|wait=\w+))?",
    re.ASCII,
)
_MARKDOWN = re.compile(r"([\\*_~`|<>#@\[\]()-]|:(?=\S))")
_MAX_CONTENT = 2000
_ATTEMPTS = 4
_LONGEST_WAIT_S = 60
_MESSAGES_REMEMBERED = 1000


class Discord:
    """The address is a secret, so no message here repeats it."""

    def __init__(self, address: str) -> None:
        webhook = _WEBHOOK.fullmatch(address.strip())
        if not webhook:
            raise DicecamError("A Discord webhook looks like https://discord.com/api/webhooks/ID/TOKEN")
        self._address = webhook["address"]
        self._query = {"wait": "true", **({"thread_id": webhook["thread"]} if webhook["thread"] else {})}
        self._headers = {"User-Agent": f"DiscordBot (dicecam, {version('dicecam')})"}
        self._messages: dict[str, str] = {}
        self._deleted = False

    def __call__(self, record: Record) -> None:
        message = self._messages.get(record["id"])
        is_news = record["state"] == "decided" and not record["undone"]
        if record["held"] or not (message or is_news):
            return
        body = {"content": _content(record), "allowed_mentions": {"parse": []}}
        # An edit that finds nothing means only that somebody deleted the message.
        if message and self._request("PATCH", f"/messages/{message}", body) is not None:
            return
        posted = None if self._deleted else self._request("POST", "", body)
        if posted is None:
            self._deleted = True
            raise DicecamError("Discord no longer knows this webhook, so nothing more is sent to it")
        if message := str(_field(posted, "id") or ""):
            self._messages[record["id"]] = message
        if len(self._messages) > _MESSAGES_REMEMBERED:
            del self._messages[next(iter(self._messages))]

    def _request(self, method: str, path: str, body: Record) -> httpx.Response | None:
        """None if Discord has no such thing."""
        problem = ""
        for attempt in range(_ATTEMPTS):
            wait_s = 2.0**attempt
            try:
                response = httpx.request(
                    method,
                    self._address + path,
                    params=self._query,
                    json=body,
                    headers=self._headers,
                    timeout=10,
                    trust_env=self._address.startswith("https"),
                )
            except httpx.ConnectError:
                problem = "cannot be reached"
            except httpx.HTTPError:
                # It may have arrived, and a roll posted twice would look like two rolls.
                raise DicecamError("Discord did not answer, so a roll may be missing there") from None
            else:
                if response.is_success or response.status_code in (401, 404):
                    return response if response.is_success else None
                problem = f"answered {response.status_code} {response.reason_phrase}"
                if isinstance(asked_s := _field(response, "retry_after"), int | float):
                    wait_s = max(0, min(asked_s, _LONGEST_WAIT_S))
                elif response.is_client_error and response.status_code != 429:
                    break
            time.sleep(wait_s if attempt + 1 < _ATTEMPTS else 0)
        raise DicecamError(f"Discord {problem}, so a roll is missing there")


def _field(response: httpx.Response, name: str) -> object:
    try:
        return response.json()[name]
    except (ValueError, LookupError, TypeError):
        return None


def _content(record: Record) -> str:
    verdict = _as_text(headline(record), _MAX_CONTENT // 2)
    style = "~~" if record["undone"] else "**"
    return f"{style}{verdict}{style}\n{_as_text(record['summary'], _MAX_CONTENT // 2 - 10)}"


def _as_text(words: str, limit: int) -> str:
    """With nothing that Discord would take for formatting, a link or a mention."""
    escaped = _MARKDOWN.sub(r"\\\1", words)
    return escaped if len(escaped) <= limit else escaped[: limit - 3].rstrip("\\") + "..."
