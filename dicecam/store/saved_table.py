"""The table's state, as the log keeps it beside the rolls."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from dicecam.errors import DicecamError
from dicecam.rules import Declaration, declare
from dicecam.store.log import RollLog
from dicecam.table.roll import Roll
from dicecam.table.state import Declared, Status, TableState
from dicecam.table.throws import UNTRACKED
from dicecam.table.turns import TurnOrder


def state_json(state: TableState) -> dict[str, Any]:
    """The log's version covers this too. Players are settings, and the camera's clock starts afresh."""
    declared, roll = state.last_declared, state.roll
    return {
        "standing": state.standing.to_json(),
        "declared": declared and {**vars(declared), "declaration": declared.declaration.to_json()},
        "in_play": roll and {"id": roll.id, "on_mat": [die.id for die in roll.dice if die.track]},
        "rolls_begun": state.rolls_begun,
        "turns": state.turns and asdict(state.turns),
        "paused": state.paused,
        "holding": state.holding,
    }


def load_state(log: RollLog, standing: Declaration) -> TableState:
    """The table as it was left. `standing` is for a log that has none saved."""
    # Numbers go on after those of `dicecam watch`, and after version 1's, which began anew each evening.
    latest_number = max((record["roll"] for record in log.recent(200)), default=0)
    saved = log.state()
    if saved is None:
        # A restart must not reveal what the GM was holding back.
        is_holding = any(not record["undone"] for record in log.held())
        return TableState(standing, rolls_begun=max(latest_number, log.count()), holding=is_holding)
    declared = saved["declared"]
    return TableState(
        declare(saved["standing"]),
        last_declared=declared
        and Declared(
            declared["id"], declare(declared["declaration"]), Status(declared["status"]), declared["retry_of"]
        ),
        roll=saved["in_play"] and _roll_in_play(log, **saved["in_play"]),
        rolls_begun=max(saved["rolls_begun"], latest_number),
        turns=saved["turns"] and _turn_orders().validate_python(saved["turns"]),
        paused=saved["paused"],
        holding=saved["holding"],
    )


def _roll_in_play(log: RollLog, id: str, on_mat: list[int]) -> Roll | None:
    with suppress(DicecamError):
        record = log.get(id)
        asked_for = {die["id"] for die in record["dice"] if die["rethrow_by"] == "person"}
        roll = Roll.from_json(record)
        return roll.updated(
            *(
                replace(die, track=UNTRACKED if die.id in on_mat else None, rethrow=die.id in asked_for)
                for die in roll.dice
            )
        )
    return None


@cache
def _turn_orders() -> TypeAdapter[TurnOrder]:
    return TypeAdapter(TurnOrder)
