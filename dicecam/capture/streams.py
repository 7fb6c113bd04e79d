"""Network cameras and phone apps."""

import hashlib
import itertools
import re
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress

import httpx
from python_multipart import MultipartParser
from python_multipart.exceptions import MultipartParseError

from dicecam.capture import live
from dicecam.capture.addresses import StreamAddress
from dicecam.capture.pictures import JPEG_END
from dicecam.capture.videos import has_ffmpeg, open_video
from dicecam.errors import DicecamError

_MAX_PART_BYTES = 32_000_000
_BOUNDARY = re.compile(rb"^--(\S{1,200})\r\n", re.MULTILINE)
_IGNORE_EXPIRY = 0x200000
"""OpenSSL's X509_V_FLAG_NO_CHECK_TIME. A camera's own certificate is seldom renewed."""


def stream_shots(address: StreamAddress) -> live.Shots:
    if address.url.startswith("http"):
        # FFmpeg could read MJPEG too, but it buffers seconds of it first and cannot say why it failed.
        # So it gets only other kinds of stream, and those whose parts break the standard.
        try:
            with (
                suppress(MultipartParseError),
                _client(address) as client,
                closing(_get(client, address)) as response,
            ):
                _check_is_stream(response, address)
                yield from _jpegs(response.iter_bytes())
                return
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
            raise _unreachable(address, error) from None
    if not has_ffmpeg():
        raise DicecamError(
            f"{address.name} needs FFmpeg, which this OpenCV lacks: use the camera's MJPEG address"
        )
    capture = open_video(address.url_with_login)
    if not capture.isOpened():
        raise DicecamError(f"{address.name} cannot be reached, or is not a video stream")
    while (read := capture.read())[0]:
        yield read[1]


def _client(address: StreamAddress) -> httpx.Client:
    verify: ssl.SSLContext | bool = True
    if address.fingerprint:
        certificate, fingerprint = _certificate_of(address)
        if fingerprint != address.fingerprint:
            raise DicecamError(
                f"{address.name} has another certificate than the one that you trusted. "
                f"If you have reset the camera, end its address with #trust={fingerprint}"
            )
        verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        verify.load_verify_locations(cadata=certificate)
        verify.check_hostname = False
        verify.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN | _IGNORE_EXPIRY
    # A proxy in the environment is for the internet, and the camera is in the room.
    return httpx.Client(timeout=live.STALL_TIMEOUT_S, follow_redirects=True, trust_env=False, verify=verify)


def _certificate_of(address: StreamAddress) -> tuple[bytes, str]:
    url = httpx.URL(address.url)
    text = ssl.get_server_certificate((url.host, url.port or 443), timeout=live.STALL_TIMEOUT_S)
    certificate = ssl.PEM_cert_to_DER_cert(text)
    return certificate, hashlib.sha256(certificate).hexdigest()[:32]


def _get(client: httpx.Client, address: StreamAddress) -> httpx.Response:
    response = client.send(client.build_request("GET", address.url), auth=address.login, stream=True)
    if address.login and "digest" in response.headers.get("www-authenticate", "").lower():
        response.close()
        digest = httpx.DigestAuth(*address.login)
        response = client.send(client.build_request("GET", address.url), auth=digest, stream=True)
    return response


def _unreachable(address: StreamAddress, error: Exception) -> DicecamError:
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        with suppress(OSError):
            return DicecamError(
                f"{address.name} has a certificate that no authority vouches for. "
                f"If it is your camera, end its address with #trust={_certificate_of(address)[1]}"
            )
    # The other errors may quote the address.
    is_plain = isinstance(error, httpx.NetworkError | OSError)
    cause = re.sub(r"\[.*?\] ", "", str(error)) if is_plain else ""
    return DicecamError(f"{address.name} cannot be reached ({cause or 'no usable answer'})")


def _check_is_stream(response: httpx.Response, address: StreamAddress) -> None:
    name, kind = address.name, response.headers.get("content-type", "").lower()
    if response.status_code in (401, 403):
        if address.login:
            raise DicecamError(f"{name} refuses this user name or password")
        raise DicecamError(f"{name} wants a password: write it as http://USER:PASSWORD@HOST/...")
    if response.is_error:
        raise DicecamError(f"{name} answered {response.status_code} {response.reason_phrase}")
    if kind.startswith("video/") and "content-length" in response.headers:
        raise DicecamError(f"{name} is a video file, not a live stream: download it, and give its path")
    if kind.startswith(("text/html", "image/")):
        what = "a web page" if kind.startswith("text") else "one picture"
        raise DicecamError(f"{name} is {what}, not a stream: a camera app's stream often ends in /video")


def _jpegs(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The parts of a multipart body. Cameras misstate their boundary, so the body's own is used."""
    start = b""
    while not (boundary := _BOUNDARY.search(start)):
        start += (chunk := next(chunks, b""))
        if not chunk or len(start) > 100_000 + len(chunk):
            raise MultipartParseError("there is no boundary")
    parts = [bytearray()]
    parser = MultipartParser(
        boundary[1],
        {
            "on_part_data": lambda data, begin, end: parts[-1].extend(data[begin:end]),
            "on_part_end": lambda: parts.append(bytearray()),
        },
    )
    for chunk in itertools.chain([start[boundary.start() :]], chunks):
        parser.write(chunk)
        if len(parts[0]) > _MAX_PART_BYTES or boundary[0] in parts[0][-2 * len(chunk) :]:
            raise MultipartParseError("a part does not end")
        # The next boundary may come a whole frame later, so a JPEG's own last bytes end it too.
        if parts[-1].endswith(JPEG_END):
            parts.append(bytearray())
        yield from (bytes(part) for part in parts[:-1] if part)
        del parts[:-1]
