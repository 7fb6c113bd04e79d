"""A stream's address as people type it, with its password kept apart from what may be shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from dicecam.errors import DicecamError

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")
_WITH_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://(.*)", re.IGNORECASE | re.DOTALL)
_WITHOUT_SCHEME = re.compile(r"[\w.-]+:\d{2,5}(/.*)?|[^:/\\]+:(?![/\\]).*@[\w.-]+(:\d+)?([/?].*)?", re.DOTALL)
_HOST = re.compile(r"(?=.)([\w.-]*|\[[\w:.%]+\])(:\d{0,5})?")
_TRUST = re.compile(r"#trust=([0-9a-f]{32})$", re.IGNORECASE)
# Some cameras take their password in the path, as in /user=admin_password=secret.
_MAY_BE_SECRET = re.compile(r"[?#].*|(?<=[^a-z])(pass[a-z]*|pwd)=.*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class StreamAddress:
    name: str
    """Safe to show."""
    url: str = field(repr=False)
    """Without the user and the password."""
    login: tuple[str, str] | None = field(repr=False)
    fingerprint: str | None
    """Of the certificate that the user has chosen to trust."""

    @property
    def url_with_login(self) -> str:
        if self.login is None:
            return self.url
        user, password = (quote(part, safe="", errors="replace") for part in self.login)
        return self.url.replace("://", f"://{user}:{password}@", 1)


def is_stream_address(text: str) -> bool:
    return bool(_WITH_SCHEME.match(text) or _WITHOUT_SCHEME.fullmatch(text))


def parse_address(text: str) -> StreamAddress:
    """People do not escape their passwords, so one may hold any of `/?#@`, which a URL's parser stops at."""
    with_scheme = _WITH_SCHEME.match(text)
    scheme, rest = (with_scheme[1].lower(), with_scheme[2]) if with_scheme else ("http", text)
    if scheme not in _SCHEMES:
        raise DicecamError(f"A stream address starts with one of {', '.join(_SCHEMES)}")
    trust = _TRUST.search(rest)
    splits = _splits(_TRUST.sub("", rest))
    if not splits:
        raise DicecamError("The stream address is not valid: it looks like http://HOST:PORT/video")
    login, place = next((each for each in splits if "." in _host_of(each[1])), splits[0])
    # What one split takes for the host or the path, another takes for part of the password.
    name = f"{scheme}://{_MAY_BE_SECRET.sub('', place)}" if len(splits) == 1 else f"The {scheme} stream"
    user, _, password = login.partition(":")
    return StreamAddress(
        name,
        f"{scheme}://{place}",
        (unquote(user), unquote(password)) if login else None,
        trust[1].lower() if trust else None,
    )


def _splits(rest: str) -> list[tuple[str, str]]:
    """Each way to split the address into a login and a place that starts with a host."""
    cuts = [(rest[: at.start()], rest[at.end() :]) for at in re.finditer("@", rest)]
    logins = [(login, place) for login, place in cuts if not re.search("[/?#]", login.partition(":")[0])]
    return [(login, place) for login, place in [("", rest), *logins] if _HOST.fullmatch(_host_of(place))]


def _host_of(place: str) -> str:
    return re.split("[/?#]", place)[0]
