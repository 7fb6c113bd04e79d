"""Short films of dice being thrown, drawn by the project's own renderer, and a camera that streams them."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from dicecam.capture.pictures import encode_jpeg
from dicecam.dice import GO_FIRST_FACES
from models.render.staging import Stage, StagedDie

WIDTH, HEIGHT, FPS = 640, 360, 10
# Far enough apart for a hand that reaches in from the left to take the first or the second alone.
PLACES = [(150, 70), (150, 290), (330, 180), (470, 80), (470, 280), (570, 180), (330, 60), (330, 300)]


def go_first(colour, value, place, **pose):
    numbering = next(letter for letter, faces in GO_FIRST_FACES.items() if value in faces)
    return StagedDie(numbering, value, colour, *PLACES[place], **pose)


def plain(shape, value, colour, place, **pose):
    return StagedDie(shape, value, colour, *PLACES[place], **pose)


@cache
def _stage():
    return Stage(WIDTH, HEIGHT, die_pixels=72)


@cache
def picture(dice=(), hand=None, holding=False):
    return _stage().picture(dice, hand, holding)


def _on_the_way(start, end, share):
    x, y = start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share
    return replace(end, x=x, y=y)


class Film:
    """Each step adds frames and returns the film. `lying` is what is on the mat at its end."""

    def __init__(self, *lying):
        self.lying = lying
        self.frames = []
        self.cues = {}
        self.rests = []
        self.wait(0.4)

    def wait(self, seconds=0.6):
        self.frames += [picture(self.lying)] * round(seconds * FPS)
        return self

    def cue(self, action):
        """Something that a person does to the table at this point: `action(table)`."""
        self.cues[len(self.frames)] = action
        return self

    def throw(self, *dice, knocking=None):
        """`knocking` maps dice on the mat to what they become."""
        knocked = knocking or {}
        still = tuple(die for die in self.lying if die not in knocked)
        for back in (2, 1):
            rolling = [replace(die, x=die.x - 25 * back, turn=50 * back, lean=20) for die in dice]
            rolling += [replace(_on_the_way(old, new, 1 - back / 3), lean=20) for old, new in knocked.items()]
            self.frames.append(picture(still + tuple(rolling)))
        self.lying = (*still, *dice, *knocked.values())
        self.rests.append(len(self.frames) / FPS)
        return self.wait()

    def push(self, die, to):
        """A fingertip moves the die, which ends up as `to`."""
        others = tuple(other for other in self.lying if other != die)
        for share in (0, 0.5, 1):
            moving = _on_the_way(die, to, share) if share else die
            self.frames.append(picture((*others, moving), (moving.x - 265, moving.y)))
        self.lying = (*others, to)
        return self.wait()

    def lift(self, *dice):
        self.frames.append(picture(self.lying, (dice[0].x - 40, dice[0].y)))
        self.lying = tuple(die for die in self.lying if die not in dice)
        self.frames.append(picture(self.lying, (-100, dice[0].y)))
        return self.wait()

    def clear(self):
        return self.lift(*self.lying)

    def show_in_hand(self, *dice):
        """An open hand comes in, holds the dice quite still, and goes."""
        for x, frames in ((150, 1), (300, 16), (150, 1)):
            held = tuple(replace(die, x=x - 75 * n, y=180) for n, die in enumerate(dice))
            self.frames += [picture(self.lying + held, (x, 180), holding=True)] * frames
        return self.wait()

    def pass_hand(self):
        self.frames += [picture(self.lying, (x, 180)) for x in (100, 300, 450, 450, 450, 450, 450, 200)]
        return self.wait()

    def pass_shadow(self):
        for middle in range(0, WIDTH + 1, 80):
            light = 1 - 0.55 * np.exp(-(((np.arange(WIDTH) - middle) / 90) ** 2))
            self.frames.append((picture(self.lying) * light[:, None]).astype(np.uint8))
        return self.wait()

    def refocus(self):
        self.frames += [cv2.GaussianBlur(picture(self.lying), (0, 0), blur) for blur in (2, 4, 4, 4, 4, 2)]
        return self.wait()

    def save(self, path, mirrored=False):
        video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), FPS, (WIDTH, HEIGHT))
        for frame in self.frames:
            video.write(cv2.flip(frame, 1) if mirrored else frame)
        video.release()
        return path


class NetworkCamera(ThreadingHTTPServer):
    """An MJPEG camera on loopback that shows whatever it was last given. `/` is its web page."""

    daemon_threads = True

    def __init__(self, with_lengths=True):
        super().__init__(("127.0.0.1", 0), _CameraHandler)
        self.address = f"http://127.0.0.1:{self.server_port}/video"
        self.with_lengths = with_lengths
        self.unplugged = threading.Event()
        self.frozen = False
        self.show()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def show(self, *dice):
        self.show_picture(picture(dice))

    def show_picture(self, shown):
        self.jpeg = encode_jpeg(shown, quality=92)

    def __exit__(self, *_):
        self.unplugged.set()
        self.shutdown()
        self.server_close()


class _CameraHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        if camera.unplugged.is_set() or self.path not in ("/", "/video"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if self.path == "/" else "multipart/x-mixed-replace")
        self.end_headers()
        with suppress(OSError):
            while self.path == "/video" and not camera.unplugged.wait(1 / FPS):
                jpeg = camera.jpeg
                length = b"Content-Length: %d\r\n" % len(jpeg) if camera.with_lengths else b""
                if not camera.frozen:
                    self.wfile.write(b"--next\r\nContent-Type: image/jpeg\r\n%b\r\n%b\r\n" % (length, jpeg))

    def log_message(self, *_):
        pass
