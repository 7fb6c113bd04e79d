"""Other web sites that have asked for a token, and wait for the user's answer in the console."""

import secrets
import threading
import time
from dataclasses import dataclass
from typing import Literal

from dicecam.errors import DicecamError
from dicecam.store.tokens import Grant, Tokens, new_token

_WAITS_FOR_S = 600
_MOST_WAITING = 10


@dataclass(frozen=True)
class Application:
    grant: Grant
    """Its token opens nothing until it is approved."""
    code: str
    """Shown on both screens, so that the user can tell that the request is their own."""
    made_at: float


class Pairing:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._applications: list[Application] = []
        self._changing = threading.Lock()

    @property
    def waiting(self) -> list[Application]:
        return [each for each in self._applications if time.monotonic() - each.made_at < _WAITS_FOR_S]

    def apply(self, role: str, name: str, origin: str) -> Application:
        """Replaces the site's earlier request, so that one site cannot crowd out the others."""
        grant = Grant(token=new_token(), role=role, name=name, origin=origin)
        application = Application(grant, f"{secrets.randbelow(10_000):04}", time.monotonic())
        with self._changing:
            others = [each for each in self.waiting if each.grant.origin != origin]
            self._applications = [*others, application][-_MOST_WAITING:]
        return application

    def answer(self, grant_id: str, approved: bool) -> None:
        with self._changing:
            chosen = next((each for each in self.waiting if each.grant.id == grant_id), None)
            if chosen is None:
                raise DicecamError("That request has expired: ask again from the other site")
            if approved:
                self._tokens.add(chosen.grant)
            self._applications = [each for each in self.waiting if each is not chosen]

    def state(self, token: str, origin: str) -> Literal["waiting", "approved", "refused"]:
        with self._changing:
            grant = self._tokens.find(token)
            if grant and grant.origin == origin:
                return "approved"
            return "waiting" if any(each.grant.opens_with(token) for each in self.waiting) else "refused"
