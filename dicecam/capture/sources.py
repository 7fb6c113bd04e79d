"""Turns what the user typed as SOURCE into frames."""

import os
import re
from functools import partial
from pathlib import Path

import cv2

from dicecam.capture.cameras import CameraOptions, ask_permission, camera_shots, find_camera
from dicecam.capture.frames import Source, StatusListener
from dicecam.capture.live import LiveSource
from dicecam.capture.pictures import PICTURE_SUFFIXES
from dicecam.capture.streams import public_address, stream_shots
from dicecam.capture.videos import Video
from dicecam.errors import DicecamError

_STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "srt", "tcp", "udp")
_ADDRESS = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)
_ADDRESS_WITHOUT_SCHEME = re.compile(r"[\w.-]+:\d{2,5}(/.*)?")
_LINUX_DEVICE = re.compile(r"/dev/video(\d+)")


def open_source(
    text: str, options: CameraOptions, report: StatusListener, play: type[Video] = Video
) -> Source:
    """A camera by index or name, a stream address, or a video file, which `play` sets the pace of."""
    # OpenCV would print its own guesses beside our one line.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    text = text.strip()
    if not text:
        raise DicecamError("The source is empty: give a camera, a video file or a stream address")
    if _ADDRESS_WITHOUT_SCHEME.fullmatch(text):
        text = f"http://{text}"
    if address := _ADDRESS.match(text):
        if address[1].lower() not in _STREAM_SCHEMES:
            raise DicecamError(f"A stream address starts with one of {', '.join(_STREAM_SCHEMES)}")
        return LiveSource(public_address(text), partial(stream_shots, text), report)
    if names_a_file(text):
        return play(_playable(Path(text)), text, report)
    if device := _LINUX_DEVICE.fullmatch(text):
        text = device[1]
    camera = find_camera(text, options)
    if camera is None:
        raise DicecamError(f"{text} does not exist, as a file or as a camera (`dicecam cameras` lists them)")
    ask_permission(camera, options)
    return LiveSource(f"{camera.name} ({camera.index})", partial(camera_shots, text, options), report)


def names_a_file(text: str) -> bool:
    text = text.strip()
    # os.path, because Path raises on text that no file could be called.
    return not (text.isdecimal() or _LINUX_DEVICE.fullmatch(text)) and os.path.exists(text)  # noqa: PTH110


def _playable(path: Path) -> str:
    if not path.is_file() or path.suffix.lower() in PICTURE_SUFFIXES - {".gif"}:
        raise DicecamError(f"{path} is not a video: `dicecam read` reads pictures and folders of them")
    if path.stat().st_size == 0:
        raise DicecamError(f"{path} is empty")
    if not os.access(path, os.R_OK):
        raise DicecamError(f"{path} cannot be read: permission denied")
    # FFmpeg would take the start of a name such as "take:2.mp4" for a protocol.
    return str(path.absolute())
