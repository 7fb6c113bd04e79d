"""A roll for turn order: one die a player, highest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator, ValidationInfo

from dicecam.dice import FACES, ROLES, Reading
from dicecam.errors import DicecamError
from dicecam.rules.candidate import Candidate, Landing
from dicecam.rules.declaration import Declaration, NamedRoll
from dicecam.rules.fields import AS_MAPPING, colour, pairs, whole_number
from dicecam.rules.go_first import dice as go_first_dice
from dicecam.rules.go_first import order
from dicecam.rules.go_first.kit import kit_of
from dicecam.rules.go_first.order import TURN_ORDER
from dicecam.rules.limits import MAX_PLAYERS
from dicecam.rules.turn_order import initiative
from dicecam.rules.turn_order.initiative import INITIATIVE
from dicecam.rules.turn_order.seats import seats_of
from dicecam.rules.typed import Entry, TypingBox, numbered_die, shape_and_value, typed_items
from dicecam.rules.verdict import PoolDice, Verdict
from dicecam.text import find_name, listed, name_key


def _players(value: object) -> tuple[str, ...]:
    # A name may have spaces, as "dark red" has, so spaces part the names only where nothing else does.
    separator = "[,;]" if re.search("[,;]", str(value)) else r"\s"
    typed = value if isinstance(value, list | tuple) else re.split(separator, str(value))
    players = tuple(colour(str(name)) for name in typed if str(name).strip())
    if not 2 <= len(players) == len(set(map(name_key, players))) <= MAX_PLAYERS:
        raise DicecamError(f"an order takes 2 to {MAX_PLAYERS} different colours or names, such as black,red")
    return players


def _bonuses(value: object, info: ValidationInfo) -> tuple[tuple[str, int], ...]:
    if info.data.get("kind") != INITIATIVE:
        raise DicecamError("only initiative has bonuses: leave them out, or declare initiative")
    return tuple((name, whole_number(size, f"the bonus of {name}")) for name, size in pairs(value, "Skye=2"))


class OrderRoll(Declaration):
    players: Annotated[tuple[str, ...], BeforeValidator(_players)] = ()
    bonuses: Annotated[tuple[tuple[str, int], ...], BeforeValidator(_bonuses), AS_MAPPING] = ()

    @property
    def pool(self) -> tuple[PoolDice, ...]:
        if self.kind == INITIATIVE:
            return tuple(PoolDice(player, "d20", 1) for player in self.players)
        return tuple(PoolDice(*kit_of(self).slot(player), 1) for player in self.players)

    @property
    def pool_words(self) -> str:
        if self.kind == INITIATIVE:
            return f"one die each for {listed(self.players)}" if self.players else "one die for each player"
        return ", ".join(f"1 {self.side_words(it)}" for it in self.players) or "one die for each player"

    def side_words(self, side: str) -> str:
        kit = kit_of(self)
        return side if side in kit.seats else kit.colours.get(side, side)

    @property
    def purpose(self) -> str:
        return self.label or str(self.kind).replace("-", " ")

    @property
    def is_order(self) -> bool:
        return True

    @property
    def has_odds(self) -> bool:
        return self.kind == TURN_ORDER and len(self.players or kit_of(self).seats) <= order.most_players(
            kit_of(self)
        )

    @property
    def assumption(self) -> str | None:
        return kit_of(self).assumption if self.has_odds and kit_of(self).is_usual else None

    @property
    def modifiers(self) -> tuple[str, ...]:
        return tuple(f"{name} {size:+}" for name, size in self.bonuses if size)

    def odds(self) -> dict[str, Fraction]:
        if self.kind == INITIATIVE:
            raise DicecamError(
                "initiative has no odds: with like dice and no bonuses, every order is as likely"
            )
        return order.order_odds(self.players, kit_of(self))

    @property
    def entry(self) -> Entry:
        box = TypingBox(name="dice", label="Each player's die", example="red=17 blue=12")
        if self.kind == INITIATIVE:
            return Entry(boxes=[box], sides=[], shapes=list(FACES), values=None)
        by_role = go_first_dice.entry(kit_of(self), self.side_words)
        return {**by_role, "boxes": [*by_role["boxes"], box], "shapes": list(FACES)}

    def colour_gives_part(self, side: str | None) -> bool:
        return side in ROLES

    def candidates(self, landing: Landing) -> list[Candidate]:
        seats, kit = seats_of(landing, self.players), kit_of(self)
        if self.kind == TURN_ORDER and order.are_go_first(landing.dice, kit):
            return order.order_candidates(landing.dice, seats, self.players, kit)
        return initiative.candidates(landing.dice, seats)

    def _are_ordinary(self, dice: Sequence[Candidate]) -> bool:
        return self.kind == INITIATIVE or any(slot.shape is None for die in dice for slot in die.options)

    def fit(self, dice: list[Candidate]) -> tuple[list[Candidate], Verdict | None]:
        if not self._are_ordinary(dice):
            return super().fit(dice)
        kind = INITIATIVE if all(die.die.shape == "d20" for die in dice) else str(self.kind)
        return dice, initiative.rank(dice, self.players, dict(self.bonuses), kind)

    def decide(self, dice: Sequence[Candidate]) -> Verdict:
        return order.decide_order(dice, kit_of(self), players_known=bool(self.players))

    def summary(self, dice: Sequence[Candidate]) -> str:
        return go_first_dice.by_colour(dice)

    def plain_names(self, dice: Sequence[Reading]) -> Iterator[NamedRoll]:
        yield NamedRoll("Total", {"rules": "total"})

    def typed_in(self, box: str, text: str, so_far: Sequence[Reading]) -> list[Reading]:
        """Each die is a value alone, or follows its colour or its shape: 17, red=17 or d6=4."""
        kit = kit_of(self)
        if box != "dice":
            return go_first_dice.typed_for_role(box, text, kit)
        typed = [item.rpartition("=") for item in typed_items(text)]
        shape = self._typed_shape([value for *_, value in typed], so_far)
        dice = []
        for name, _, value in typed:
            if re.fullmatch(r"[dw](\d+|%)", name):
                own_shape, value = shape_and_value(f"{name}={value}")
                is_ours = self.kind == TURN_ORDER and own_shape in kit.shapes
                dice.append(
                    go_first_dice.typed_die(value, kit) if is_ours else self._ordinary_die(own_shape, value)
                )
                continue
            own_name = find_name(name, (*self.players, *kit.seats)) or colour(name) or None
            if shape:
                dice.append(replace(self._ordinary_die(shape, value), colour=own_name))
            else:
                dice.append(go_first_dice.typed_die(value, kit, own_name))
        return dice

    def _ordinary_die(self, shape: str, value: str) -> Reading:
        return numbered_die(shape, value, self.faces_of(shape) if shape in FACES else ())

    def _typed_shape(self, values: Sequence[str], so_far: Sequence[Reading]) -> str | None:
        """That of the dice so far, or a d20 if the values tie. None for Go First dice."""
        kit = kit_of(self)
        if self.kind == INITIATIVE:
            return "d20"
        if not order.are_go_first(so_far, kit):
            return so_far[-1].shape
        may_be_d20s = not (so_far or kit.dice) and set(values) <= set(map(str, FACES["d20"]))
        return "d20" if may_be_d20s and len(set(values)) < len(values) else None
