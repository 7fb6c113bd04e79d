"""HTTP requests to addresses that are secrets, tried again only when that cannot do a thing twice."""

import ipaddress
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_when_event_set,
    wait_exponential,
)

from dicecam.errors import DicecamError

_ATTEMPTS = 4
_TIMEOUT_S = 10
_BACKING_OFF = wait_exponential(multiplier=0.5)
_LONGEST_WAIT_S = 24 * 3600
_WAIT_WORTH_TELLING_S = 5


class Undelivered(DicecamError):
    """The receiver certainly did nothing. `wait_s` is how long it asked to be left alone."""

    def __init__(self, message: str, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.wait_s = wait_s


class Unconfirmed(DicecamError):
    """The receiver may have acted on the request."""


class Sender:
    """`tell` gets a sentence when a long wait for a rate limit begins, and None when it ends."""

    def __init__(self, receiver: str, tell: Callable[[str | None], None] = lambda _: None) -> None:
        self._receiver = receiver
        self._tell = tell
        self._closed = threading.Event()

    def close(self) -> None:
        """Ends any wait, and with it the request that was waiting."""
        self._closed.set()

    def request(self, method: str, address: str, **content: Any) -> httpx.Response:
        """The answer is a success or a refusal. A POST that may have arrived is never sent again."""
        harmless = (Undelivered,) if method == "POST" else (Undelivered, Unconfirmed)
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, harmless)),
            wait=_wait_s,
            sleep=self.wait,
            stop=stop_after_attempt(_ATTEMPTS) | stop_when_event_set(self._closed),
            reraise=True,
        )
        return retrying(self._request_once, method, httpx.URL(address), content)

    def wait(self, seconds: float) -> None:
        is_long = seconds >= _WAIT_WORTH_TELLING_S
        if is_long:
            self._tell(f"{self._receiver} asked for a pause of {seconds:.0f} seconds. Rolls will follow it")
        self._closed.wait(min(seconds, _LONGEST_WAIT_S))
        if is_long:
            self._tell(None)
        if self._closed.is_set():
            raise DicecamError(f"{self._receiver} was switched off before a roll reached it")

    def _request_once(self, method: str, address: httpx.URL, content: dict[str, Any]) -> httpx.Response:
        # No message quotes the library's own, which may hold the address or a proxy's password.
        try:
            with self._client(address) as client:
                response = client.request(method, address, **content)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise Undelivered(f"{self._receiver} cannot be reached") from None
        except httpx.HTTPError:
            raise Unconfirmed(f"{self._receiver} did not answer") from None
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            asked_s = seconds(field(response, "retry_after")) or seconds(response.headers.get("retry-after"))
            raise Undelivered(f"{self._receiver} is taking no more messages for now", asked_s)
        if response.is_server_error:
            raise Unconfirmed(f"{self._receiver} answered {status_words(response)}")
        return response

    def _client(self, address: httpx.URL) -> httpx.Client:
        try:
            return httpx.Client(timeout=_TIMEOUT_S, trust_env=not is_nearby(address.host))
        except (ImportError, ValueError, OSError, httpx.InvalidURL):
            raise DicecamError(
                f"{self._receiver} cannot be reached with this computer's proxy and certificate settings. "
                "A proxy's address must start with http://, https:// or socks5://"
            ) from None


def is_nearby(host: str) -> bool:
    """Whether the host is on this computer or the home network, where no proxy could reach it."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_private
    return "." not in host or host.endswith(".local")


def field(response: httpx.Response, name: str) -> object:
    try:
        return response.json()[name]
    except (ValueError, LookupError, TypeError):
        return None


def seconds(value: object) -> float | None:
    """A wait that a receiver asked for, if it makes sense."""
    with suppress(ValueError):
        if (number := float(str(value))) > 0:
            return min(number, _LONGEST_WAIT_S)
    return None


def status_words(response: httpx.Response) -> str:
    return f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return (isinstance(error, Undelivered) and error.wait_s) or _BACKING_OFF(state)
