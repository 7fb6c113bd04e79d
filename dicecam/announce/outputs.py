"""Starts, changes and stops a table's outputs."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dicecam.announce import obs
from dicecam.announce.discord import Discord, parse_address
from dicecam.announce.ledger import Ledger
from dicecam.announce.outbox import Send
from dicecam.announce.photo import Pictures, photo_of
from dicecam.announce.settings import (
    MOST_WEBHOOKS,
    OutputSettings,
    load_output_settings,
    save_output_settings,
)
from dicecam.announce.text_file import TextFile
from dicecam.announce.webhook import Webhook, WebhookSettings
from dicecam.errors import DicecamError
from dicecam.table.record import RollRecord


class Outputs:
    """With `saved` false, the choices made on the Stream page are left out, as `dicecam watch` wants."""

    def __init__(
        self,
        folder: Path,
        *,
        announce_to: Callable[[str, Send | None], None],
        report: Callable[[str, str | None], None],
        picture: Pictures,
        text_file: Path | None,
        saved: bool = True,
    ) -> None:
        self.settings = OutputSettings()
        self._path = folder / "outputs.json"
        self.ledger = Ledger(folder / "announced.jsonl")
        self._announce_to = announce_to
        self._report = report
        self._picture = picture
        self._running: dict[str, Discord | Webhook | obs.ObsCues] = {}
        self._changing = threading.RLock()
        if text_file:
            announce_to("text file", TextFile(text_file))
        if saved:
            self._start_saved()

    def use_discord(self, address: str | None) -> None:
        tell = partial(self._report, "discord's pause")
        self._run(
            "discord", Discord(parse_address(address), self.ledger, self._photo, tell) if address else None
        )

    def change(self, **changes: object) -> None:
        """Takes fields of OutputSettings. Nothing changes unless it can be saved."""
        with self._changing:
            after = OutputSettings.model_validate({**dict(self.settings), **changes})
            save_output_settings(after, self._path)
            self._report("outputs", None)
            self._apply(after)

    def add_webhook(self, webhook: WebhookSettings) -> None:
        receiver = webhook.receiver  # Refuses what is no address.
        with self._changing:
            if len(self.settings.webhooks) >= MOST_WEBHOOKS:
                raise DicecamError(f"There is no room for {receiver}: the limit is {MOST_WEBHOOKS} webhooks")
            others = (it for it in self.settings.webhooks if it.id != webhook.id)
            self.change(webhooks=(*others, webhook))

    def remove_webhook(self, webhook_id: str) -> None:
        with self._changing:
            self.change(webhooks=tuple(it for it in self.settings.webhooks if it.id != webhook_id))

    def send_test(self, name: str) -> None:
        """Sends "discord" or "webhook ID" a made-up message now, and takes down its warning if it arrives."""
        output = self._running.get(name)
        if not isinstance(output, Discord | Webhook):
            raise DicecamError("That output has been switched off")
        output.send_test()
        self._report(name, None)

    def try_cue(self, cue: obs.Cue) -> None:
        obs.ObsCues(self.obs_settings(), (), self.ledger).play(cue)
        self._report("obs", None)

    def obs_settings(self) -> obs.ObsSettings:
        """Until the user has given others, those that OBS has when it asks for no password."""
        return self.settings.obs or obs.ObsSettings()

    def close(self) -> None:
        for output in self._running.values():
            output.close()

    def _start_saved(self) -> None:
        try:
            self._apply(load_output_settings(self._path))
        except DicecamError as error:
            self._report("outputs", str(error))
        if self.settings.obs:
            threading.Thread(
                target=obs.reload_overlays, args=[self.settings.obs], name="obs", daemon=True
            ).start()

    def _apply(self, after: OutputSettings) -> None:
        before, self.settings = self.settings, after
        if (before.obs, before.cues) != (after.obs, after.cues):
            self._run("obs", obs.ObsCues(after.obs, after.cues, self.ledger) if after.obs else None)
        for webhook in set(before.webhooks) - set(after.webhooks):
            self._run(f"webhook {webhook.id}", None)
        for webhook in set(after.webhooks) - set(before.webhooks):
            self._run(f"webhook {webhook.id}", Webhook(webhook, self.ledger))

    def _run(self, name: str, output: Discord | Webhook | obs.ObsCues | None) -> None:
        with self._changing:
            self._announce_to(name, output)
            if old := self._running.pop(name, None):
                old.close()
            if output:
                self._running[name] = output

    def _photo(self, record: RollRecord) -> bytes | None:
        return photo_of(record, self._picture) if self.settings.discord_photo else None
