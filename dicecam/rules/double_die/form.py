"""The controls that declare a Double Die roll."""

from typing import Any

from dicecam.rules.declaration import Fields
from dicecam.rules.double_die.roll import MODIFIERS, SHAPES
from dicecam.rules.fields import MODIFIER_SIZES, items
from dicecam.rules.form import FormBuilder
from dicecam.rules.verdict import GM, PLAYER, sentence


def by_dice(form: FormBuilder, kind: str) -> Fields:
    form.suggest(**dict(zip(("stat_die", "skill_die"), _two_dice(form, PLAYER), strict=True)))
    form.suggest(**dict(zip(("general_die", "specific_die"), _two_dice(form, GM), strict=True)))
    player = [
        form.choice("stat_die", "Stat die", SHAPES[PLAYER]),
        form.choice("skill_die", "Skill die", SHAPES[PLAYER]),
    ]
    if kind == "challenge":
        gm = [form.choice("general_die", "Difficulty", {die: f"2{die}" for die in SHAPES[GM]})] * 2
    else:
        gm = [
            form.choice("general_die", "General competence", SHAPES[GM]),
            form.choice("specific_die", "Specific competence", SHAPES[GM]),
        ]
    return {PLAYER: player, GM: gm, **modifier_controls(form)}


def modifier_controls(form: FormBuilder) -> dict[str, Any]:
    chosen = {}
    for name, words in MODIFIERS.items():
        label, sign = words.rsplit(" ", 1)
        # A declaration may list several, of which only the largest counts.
        form.values[name] = max(items(form.values.get(name) or ()), default=None)
        sizes = {size: f"{sign}{size}" for size in MODIFIER_SIZES}
        chosen[name] = form.choice(name, sentence(label), sizes, optional=True, modifier=True)
    return chosen


def _two_dice(form: FormBuilder, side: str) -> list[str]:
    return [*items(form.values.get(side) or ()), "d6", "d6"][:2]
