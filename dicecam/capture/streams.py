"""Network cameras and phone apps."""

import itertools
import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

import httpx

from dicecam.capture import live
from dicecam.capture.videos import open_with_ffmpeg
from dicecam.errors import DicecamError

_MAX_PART_BYTES = 32_000_000
_JPEG_START = b"\xff\xd8"
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})", re.IGNORECASE)


def public_address(address: str) -> str:
    """The address without its password or query, either of which may be a secret."""
    try:
        parts = urlsplit(address)
    except ValueError:
        raise DicecamError("The stream address is not valid: it looks like http://HOST:PORT/video") from None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def stream_shots(address: str) -> live.Shots:
    name = public_address(address)
    if address.lower().startswith("http"):
        # FFmpeg could read MJPEG too, but it buffers seconds of it first and cannot say why it failed.
        try:
            # A proxy in the environment is for the internet, and the camera is in the room.
            with httpx.stream(
                "GET", address, timeout=live.STALL_TIMEOUT_S, follow_redirects=True, trust_env=False
            ) as response:
                _check_is_stream(response, name)
                chunks = response.iter_bytes()
                first = next(chunks, b"")
                if "multipart" in response.headers.get("content-type", "") or first.startswith(b"--"):
                    yield from _split_jpegs(itertools.chain([first], chunks), name)
                    return
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise DicecamError(f"{name} cannot be reached ({str(error) or 'no answer'})") from None
    capture = open_with_ffmpeg(address)
    if not capture.isOpened():
        raise DicecamError(f"{name} cannot be reached, or is not a video stream")
    while (read := capture.read())[0]:
        yield read[1]


def _check_is_stream(response: httpx.Response, name: str) -> None:
    kind = response.headers.get("content-type", "").lower()
    if response.status_code in (401, 403):
        raise DicecamError(f"{name} wants a password: write it as http://USER:PASSWORD@HOST/...")
    if response.is_error:
        raise DicecamError(f"{name} answered {response.status_code} {response.reason_phrase}")
    if kind.startswith("video/") and "content-length" in response.headers:
        raise DicecamError(f"{name} is a video file, not a live stream: download it, and give its path")
    if kind.startswith(("text/html", "image/")):
        what = "a web page" if kind.startswith("text") else "one picture"
        raise DicecamError(f"{name} is {what}, not a stream: a camera app's stream often ends in /video")


def _split_jpegs(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """The parts of a multipart body. Cameras misstate their boundary, so each part's own is used."""
    pending = bytearray()
    for chunk in chunks:
        pending += chunk
        while (start := pending.find(_JPEG_START)) >= 0 and (end := _part_end(pending, start)):
            yield bytes(pending[start:end])
            del pending[:end]
        if len(pending) > _MAX_PART_BYTES:
            raise DicecamError(f"{name} is not sending JPEG pictures")


def _part_end(pending: bytearray, start: int) -> int | None:
    headers = bytes(pending[:start])
    if length := _CONTENT_LENGTH.search(headers):
        end = start + max(int(length[1]), len(_JPEG_START))
        return end if end <= len(pending) else None
    end = pending.find(headers.strip().splitlines()[0] if headers.strip() else b"\r\n--", start)
    return end if end > 0 else None
