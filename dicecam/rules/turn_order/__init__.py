"""Who goes first: by Go First Dice, which never tie, or by initiative on ordinary dice."""

from dicecam.dice import COLOURS, ROLES
from dicecam.rules.declaration import Fields
from dicecam.rules.fields import items
from dicecam.rules.form import FormBuilder
from dicecam.rules.go_first.order import TURN_ORDER
from dicecam.rules.system import System
from dicecam.rules.turn_order.initiative import INITIATIVE
from dicecam.rules.turn_order.roll import OrderRoll


def _form(form: FormBuilder, kind: str | None) -> Fields | None:
    if kind == TURN_ORDER:
        players = form.choices("players", "Players' dice", ROLES, default=ROLES)
        return {"players": players} if len(players) > 1 else None
    given = form.values.get("players")
    names = [str(name) for name in given if str(name) not in COLOURS] if isinstance(given, list) else []
    form.values["players"] = items(given or (), "[,;]")
    players = form.choices("players", "Wait for these dice (optional)", [*names, *COLOURS])
    return None if len(players) == 1 else {"players": players, "bonuses": form.values.get("bonuses")}


SYSTEM = System(
    TURN_ORDER,
    OrderRoll,
    {TURN_ORDER: "Turn order", INITIATIVE: "Initiative"},
    dice_fields=("players",),
    form=_form,
    title="Turn order",
    about="Everybody throws one die, and the highest goes first.",
)
