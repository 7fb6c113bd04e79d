"""Picking one die's rolls out of the roll log."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from dicecam.dice import FACES, GO_FIRST_FACES, Doubt
from dicecam.errors import DicecamError
from dicecam.fairness.roll_list import RollList
from dicecam.text import choose_name, listed

_NO_COLOUR = "unknown"


class NotThrownError(DicecamError):
    """The log has no roll of the die yet, which a test that is still under way expects."""


def rolls_in_log(
    records: Iterable[Mapping[str, Any]],
    faces: Sequence[int],
    colour: str | None = None,
    since: datetime | None = None,
) -> RollList:
    """The log knows a die only by its shape and colour. `colour` may be left out if there is just one."""
    if len(faces) == 100:
        raise DicecamError(
            "a d% is two dice in the roll log: test the tens die as d100, and the d10 on its own"
        )
    go_first = tuple(faces) in GO_FIRST_FACES.values()
    shape = "d100" if tuple(faces) == FACES["d100"] else f"d{len(faces)}"
    throws = [
        [die for die in record["dice"] if die["shape"] == shape and die["doubt"] != Doubt.MAYBE_NO_DIE]
        for record in records
        if not (record["undone"] or record["held"])
        and (since is None or _is_since(record["at"], since))
        and (shape != "d12" or _may_use(record["declaration"], go_first))
    ]
    colours = sorted({die["colour"] or _NO_COLOUR for dice in throws for die in dice})
    if not colours:
        raise NotThrownError(f"the roll log has no rolls of a {shape}{' since then' if since else ''}")
    if colour is None and len(colours) > 1:
        raise DicecamError(f"the log has more than one {shape}: give --colour {listed(colours, 'or')}")
    chosen = choose_name(colour, colours, f"{shape} colour") if colour else colours[0]

    throws = [[die for die in dice if (die["colour"] or _NO_COLOUR) == chosen] for dice in throws]
    read = [die["value"] for dice in throws for die in dice if die["sure"]]
    values = tuple(value for value in read if value in faces)
    warnings = []
    if any(len(dice) > 1 for dice in throws):
        warnings.append(f"some rolls have more than one {chosen} {shape}, and all are counted as one die")
    if len(values) < len(read):
        warnings.append(f"{len(read) - len(values)} values that are not on this die are left out")
    return RollList(values, sum(map(len, throws)) - len(read), tuple(warnings))


def _may_use(declaration: Mapping[str, Any], go_first_die: bool) -> bool:
    """Whether such a roll may use a Go First d12, or else an ordinary one. A plain total takes both."""
    if declaration["rules"] == "total" and not declaration.get("notation"):
        return True
    return go_first_die == (declaration["rules"] in ("go-first", "turn-order"))


def _is_since(at: str, since: datetime) -> bool:
    # It is the roll's time that is made local, because Windows knows no local time before 1970.
    rolled = datetime.fromisoformat(at)
    return (rolled if since.tzinfo else rolled.astimezone().replace(tzinfo=None)) >= since
