"""Starts, changes and stops a table's outputs, and says how each is doing."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dicecam import logs
from dicecam.announce import obs
from dicecam.announce.courier import Courier
from dicecam.announce.journal import Journal
from dicecam.announce.output import Choice, Output, PublicLog, Supplies
from dicecam.announce.settings import (
    MOST_WEBHOOKS,
    OutputSettings,
    load_output_settings,
    save_output_settings,
)
from dicecam.announce.text_file import TextFileSettings
from dicecam.announce.webhook import WebhookSettings
from dicecam.errors import DicecamError

_GUEST = "guest "
_LAST_DELIVERIES_S = 5


class Outputs:
    """With no `folder`, as in `dicecam watch`, nothing is loaded or saved. `discord` is for this run only.

    `report` gets each output's warning, and `show` what the Stream page's cards say.
    """

    def __init__(
        self,
        folder: Path | None,
        log: PublicLog,
        report: Callable[[str, str | None], None],
        show: Callable[[str, object], None],
        text_file: Path | None,
        discord: str | None,
    ) -> None:
        self.supplies = Supplies(log, Journal(folder and folder / "announced.jsonl"))
        self._path = folder and folder / "outputs.json"
        self._report, self._show = report, show
        self._text_file = [TextFileSettings(text_file)] if text_file else []
        self._saved = OutputSettings()
        self._discord_for_this_run = discord
        self._choices: dict[str, Choice] = {}
        self._couriers: dict[str, Courier] = {}
        self._guests: list[Courier] = []
        self._changing = threading.RLock()
        self._telling = threading.Lock()
        try:
            self._saved = load_output_settings(self._path) if self._path else self._saved
        except DicecamError as error:
            report("outputs", str(error))
        self.settings.check_addresses()
        self._apply()

    @property
    def settings(self) -> OutputSettings:
        if self._discord_for_this_run is None:
            return self._saved
        discord = self._saved.discord.model_copy(update={"address": self._discord_for_this_run})
        return self._saved.model_copy(update={"discord": discord})

    @property
    def obs_settings(self) -> obs.ObsSettings:
        """Until the user has given others, those that OBS has when it asks for no password."""
        return self._saved.obs or obs.ObsSettings()

    def wake(self) -> None:
        """The log may have changed. This never waits."""
        for courier in (*self._couriers.values(), *self._guests):
            courier.wake()

    def check(self) -> None:
        for courier in self._couriers.values():
            courier.check()

    def change(self, **changes: object) -> None:
        """Takes fields of OutputSettings. Nothing changes unless it can be saved."""
        with self._changing:
            self._save(changes)
            self._apply()

    def change_discord(self, **changes: object) -> None:
        with self._changing:
            self._save({"discord": {**dict(self._saved.discord), **changes}})
            if "address" in changes:
                self._discord_for_this_run = None
            self._apply()

    def adopt_discord(self, address: str) -> None:
        """Saves the address. One that was given for this run still comes first."""
        self.change(discord={**dict(self._saved.discord), "address": address})

    def add_webhook(self, webhook: WebhookSettings) -> None:
        with self._changing:
            others = [it for it in self._saved.webhooks if it.id != webhook.id]
            if len(others) >= MOST_WEBHOOKS:
                raise DicecamError(
                    f"There is no room for {webhook.receiver}: the limit is {MOST_WEBHOOKS} webhooks"
                )
            self.change(webhooks=(*others, webhook))

    def remove_webhook(self, webhook_id: str) -> None:
        with self._changing:
            self.change(webhooks=tuple(it for it in self._saved.webhooks if it.id != webhook_id))

    def courier(self, card: str) -> Courier:
        if courier := self._couriers.get(card):
            return courier
        raise DicecamError("That output has been switched off")

    def try_cue(self, cue: obs.Cue) -> None:
        # Through the output that plays the rolls' cues, so that one which overlaps finds its way back.
        running = self._couriers.get(obs.NAME)
        cues = running.output if running else obs.CueSettings(self.obs_settings, ()).open(self.supplies)
        assert isinstance(cues, obs.Cues)
        cues.play(cue)
        self.check()

    @contextmanager
    def guest(self, far_end: str, output: Output) -> Iterator[None]:
        """Runs an output that connects by itself, and has no card. Its cursor outlasts its visits."""
        courier = Courier(_GUEST + far_end, output, self.supplies, lambda: None)
        with self._changing:
            self._guests = [*self._guests, courier]
        courier.start()
        try:
            yield
        finally:
            with self._changing:
                self._guests = [other for other in self._guests if other is not courier]
            courier.close(wait_s=0)

    def close(self) -> None:
        deadline = time.monotonic() + _LAST_DELIVERIES_S
        for courier in self._couriers.values():
            courier.close(max(0, deadline - time.monotonic()))

    def _save(self, changes: dict[str, object]) -> None:
        after = OutputSettings.model_validate({**dict(self._saved), **changes})
        after.check_addresses()
        if self._path:
            save_output_settings(after, self._path)
        self._saved = after
        self._report("outputs", None)

    def _apply(self) -> None:
        settings, journal = self.settings, self.supplies.journal
        logs.hide(settings.discord.address, *(it.address for it in settings.webhooks))
        choices = {choice.card: choice for choice in (*settings.choices(), *self._text_file)}
        far_ends = {choice.far_end for choice in choices.values()}
        before = self._couriers
        couriers = {card: it for card, it in before.items() if it.far_end in far_ends}
        for card in before.keys() - couriers.keys():
            before[card].close(wait_s=0)
        # What is rolled while an output is switched off is not for that output.
        for far_end in set(journal.far_ends) - far_ends:
            if not far_end.startswith(_GUEST):
                journal.move_cursor(far_end, None)
        for card, choice in choices.items():
            if card not in couriers:
                couriers[card] = Courier(
                    choice.far_end, choice.open(self.supplies), self.supplies, self._tell
                )
            elif choice != self._choices[card]:
                couriers[card].use(choice.open(self.supplies))
        self._choices, self._couriers = choices, couriers
        for card, courier in couriers.items():
            if courier is not before.get(card):
                courier.start()
        for card in before.keys() - couriers.keys():
            self._report(card, None)
        self._tell()

    def _tell(self) -> None:
        with self._telling:
            health = {card: courier.health for card, courier in self._couriers.items()}
            for card, it in health.items():
                self._report(card, it.warning)
            cards = {
                card: {"problem": it.problem_words, "missed": it.missed_words, "behind": it.is_behind}
                for card, it in health.items()
            }
            self._show("outputs", cards)
