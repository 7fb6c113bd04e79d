"""The rules `checks`: a roll of whatever check a game file describes."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainSerializer, model_validator

from dicecam.dice import FACES, Reading
from dicecam.errors import DicecamError
from dicecam.rules.candidate import Candidate, Landing, ask_about, is_fate, shown
from dicecam.rules.checks import follow_ups, meanings, telling, wording
from dicecam.rules.checks.check import MODIFIER, TARGET, check_label
from dicecam.rules.checks.doubt import varies, weigh_doubts
from dicecam.rules.checks.inputs import DIE, NUMBER, SWITCH, Given, read_inputs
from dicecam.rules.checks.odds import LandedDie, result_odds, total_odds
from dicecam.rules.checks.placing import Placing, dice_words
from dicecam.rules.checks.plan import Dice, Plan
from dicecam.rules.checks.rulebook import Rulebook, rulebook, rulebook_key
from dicecam.rules.checks.typed import typed_for_groups
from dicecam.rules.declaration import Declaration, FollowUp, NamedRoll, Outlook
from dicecam.rules.fields import AS_MAPPING, Count, Switch, Words, dice_count, pairs, whole_number
from dicecam.rules.total.roll import TotalRoll
from dicecam.rules.typed import FATE, Entry, Option, TypingBox
from dicecam.rules.verdict import GM, Odds, Outcome, PoolDice, Verdict, sentence
from dicecam.text import choose_name, find_name, listed, name_key

_Pairs = tuple[tuple[str, Given], ...]
_GameKey = Annotated[
    str,
    BeforeValidator(rulebook_key),
    PlainSerializer(lambda key: json.loads(key) if key.startswith("{") else key),
]
_Sizes = Annotated[
    tuple[tuple[str, int], ...],
    BeforeValidator(lambda given: tuple((name, dice_count(size)) for name, size in pairs(given, "base=3"))),
    AS_MAPPING,
]


class CheckRoll(Declaration):
    """With no `check`, the game's loose dice: they are whichever check they fit, or else a plain total."""

    game: _GameKey = ""
    check: Words = None
    inputs: Annotated[_Pairs, AS_MAPPING] = ()
    modifier: Annotated[int, BeforeValidator(lambda typed: whole_number(typed, "a modifier"))] = 0
    """It adds to any modifier among the inputs, such as a character's own."""
    target: Annotated[int | None, BeforeValidator(lambda typed: whole_number(typed, "a target"))] = None

    inferred: Switch = False
    """The dice suggested the check, so others may lie among them."""
    sizes: _Sizes = ()
    size: Count = None
    """How many dice an undeclared pool had in each group or in all, for a follow-up."""

    @model_validator(mode="before")
    @classmethod
    def _read_inputs(cls, given: dict[str, Any]) -> dict[str, Any]:
        checks = rulebook(rulebook_key(given["game"]) if "game" in given else "").all_checks
        if "check" not in given and (named := find_name(str(given.get("using", "")), checks)):
            given = {**given, "check": named}
        if not given.keys() & {"check", "inputs", TARGET}:
            return given
        if not checks:
            raise DicecamError("name a game, such as pbta, to roll one of its checks")
        name = choose_name(str(given.get("check") or next(iter(checks))), checks, "check")
        inputs = read_inputs(name, checks[name].all_inputs, given.get("inputs") or {})
        # It is kept in one place, however it was given.
        target = {TARGET: inputs.pop(TARGET)} if TARGET in inputs else {}
        return {**target, **given, "check": name, "inputs": tuple(sorted(inputs.items()))}

    @model_validator(mode="after")
    def _check_pool(self) -> Self:
        if self._possible_checks and self._likeliest.plan.is_sized and not self._likeliest.pool:
            raise DicecamError(f"this {self._likeliest.check} has no dice: roll at least one")
        return self

    @property
    def book(self) -> Rulebook:
        return rulebook(self.game)

    @property
    def plan(self) -> Plan:
        assert self.check
        return _plan(self.game, self.check, self.inputs, self.modifier, self.target, self.sizes, self.faces)

    def with_inputs(self, inputs: Mapping[str, Given], **fields: Any) -> Self:
        """For values that are known to be sound."""
        merged = tuple(sorted({**dict(self.inputs), **inputs}.items()))
        return self.model_copy(update={"inputs": merged, **fields})

    @property
    def as_total(self) -> TotalRoll:
        shared = {
            name: it
            for name, it in self.to_json().items()
            if name in TotalRoll.model_fields.keys() - {TARGET}
        }
        return TotalRoll.model_validate({**shared, "rules": "total", "kind": "total"})

    @property
    def pool(self) -> tuple[PoolDice, ...]:
        if not (self.check and self.plan.is_sized):
            return ()
        return tuple(PoolDice(*group.slot, group.count) for group in self.plan.groups if group.count)

    @property
    def pool_words(self) -> str:
        if not self.check:
            return "any dice"
        groups = [group for group in self.plan.groups if group.count != 0]
        dice = ", ".join(f"{it.count or 'any'} {dice_words(PoolDice(*it.slot, 0))}" for it in groups)
        if len(groups) == 1 and groups[0].count:
            dice = f"{groups[0].count}{groups[0].shape}"
        modifier, target = (self.plan.given.get(name) for name in (MODIFIER, TARGET))
        return (
            dice + (f" {modifier:+}" if modifier else "") + ("" if target is None else f" against {target}")
        )

    @property
    def is_declared(self) -> bool:
        return bool(self.own_fields.keys() - {"rules", "game", "who"})

    @property
    def is_shared(self) -> bool:
        return any(self.book.all_checks[name].shared for name in self._possible_checks)

    def colour_gives_part(self, side: str | None) -> bool:
        """A group that has been shown several colours has each player's own."""
        return side != GM and sum(group == name_key(side or "") for group, _ in self.groups) == 1

    @property
    def has_odds(self) -> bool:
        return bool(self.check and self._odds)

    def for_odds(self) -> Self:
        return self if self.check else self.model_validate({**self.to_json(), "check": None})

    def odds(self) -> dict[str, Fraction]:
        roll = self.for_odds()
        if odds := roll._odds:
            return odds
        plan, check = roll.plan, roll.plan.check
        unsaid = [
            name for name, it in plan.inputs.items() if it is None and check.all_inputs[name].type == NUMBER
        ]
        wanted = (
            [name for name in unsaid if name in check.sizing_inputs][:1] if not plan.is_sized else unsaid[:1]
        )
        if wanted:
            raise DicecamError(f"odds need the {wanted[0]}: give it, as in {_as_option(wanted[0])}")
        raise DicecamError("there are too many ways for these dice to fall to count them exactly")

    def results(self) -> dict[str, Fraction]:
        odds = result_odds(self.plan) if self.check else None
        if odds is None or None in odds:
            return {}
        plan = self.plan
        named = [(result.name, odds.get(n, 0)) for n, result in enumerate(plan.check.results) if result.name]
        return {name: Fraction(sum(it for own, it in named if own == name)) for name, _ in named}

    @property
    def result_outcomes(self) -> dict[str, Outcome | None]:
        return {
            result.name: result.outcome
            for result in (self.plan.check.results if self.check else ())
            if result.name
        }

    @property
    def assumption(self) -> str | None:
        return self.unusual_faces()

    @property
    def modifiers(self) -> tuple[str, ...]:
        inputs = dict(self.inputs)
        own = inputs.pop(MODIFIER, 0)
        entries = self.plan.check.all_inputs if self.check else {}
        said = (
            entries[name].in_words(name, value)
            for name, value in inputs.items()
            if value != entries[name].usual and (entries[name].words or entries[name].type in (SWITCH, DIE))
        )
        return (*(f"{size:+}" for size in (own, self.modifier) if size), *said)

    @property
    def entry(self) -> Entry:
        groups = self._typed_groups
        check = self.book.all_checks[self._possible_checks[0]] if self._possible_checks else None
        rivals = check.coloured_groups if check else []
        sides = [Option(value=name, label="GM" if name == GM else sentence(name)) for name in rivals]
        sample = [group for group in groups if group.count != 0][:2]
        example = " ".join(f"{it.name}={wording.face_example(it)}" for it in sample) if sides else ""
        box = TypingBox(
            name="dice", label="Dice", example=example or ("3 4" if self.check else "d20=17 d6=3")
        )
        return Entry(boxes=[box], sides=sides, shapes=list(FACES), values=None)

    def adding(self, shape: str) -> Declaration:
        if not self.check:
            return self
        plan = self.plan
        for name, entry in plan.check.all_inputs.items():
            if entry.type == DIE and plan.inputs[name] is None:
                return self.with_inputs({name: shape})
        raise DicecamError(f"this {self.check} takes no bonus die")

    def meanings(self, landing: Landing, final: bool) -> Sequence[Declaration]:
        return meanings.meanings(self, landing, final)

    def candidates(self, landing: Landing) -> list[Candidate]:
        return telling.candidates(landing, self.plan, self, others_stray=self.inferred)

    def fit(self, dice: list[Candidate]) -> tuple[list[Candidate], Verdict | None]:
        placing = Placing(self.plan, dice, self.size)
        return placing.fitted, placing.objection(self.pool_words, is_declared=not self.inferred)

    def decide(self, dice: Sequence[Candidate]) -> Verdict:
        pieces = Placing(self.plan, dice).pieces
        cases, in_question = weigh_doubts(self.plan, pieces)
        return ask_about(in_question) if in_question else wording.decided(self, pieces, cases)

    def outlook(self, dice: Sequence[Candidate], waiting: Verdict) -> Outlook | None:
        plan = self.plan
        pieces = Placing(plan, dice).pieces
        # Odds that were out of reach before the throw are not tried again for each die.
        if result_odds(plan) is None or any(varies(piece, plan) for piece in pieces):
            return None
        lying = [
            LandedDie(it.groups[0], face, it.is_open)
            for it in pieces
            for face in it.faces(it.groups[0], plan)
        ]
        so_far = f"{self.summary(dice)} so far" if dice else ""
        odds = result_odds(plan, tuple(lying)) if lying else result_odds(plan)
        if not (by_outcome := _by_outcome(plan, odds)):
            return Outlook(so_far)
        results = {(it.name, it.outcome): it for place in odds or () if (it := plan.result_at(place))}
        if len(results) > 1 or self.inferred:
            return Outlook(so_far, by_outcome)
        (result,) = results.values()
        return Outlook(so_far, by_outcome, None, result.outcome, wording.certain(self, result, so_far))

    def summary(self, dice: Sequence[Candidate]) -> str:
        names = [die.side or (FATE if is_fate(die.die) else die.die.shape) for die in dice]
        order = [name for name in dict.fromkeys((*self.plan.check.dice, *names)) if name in names]
        return ", ".join(
            " ".join([name, *(shown(die.die) for die, own in zip(dice, names, strict=True) if own == name)])
            for name in order
        )

    def odds_of(self, dice: Sequence[Candidate], verdict: Verdict) -> Odds | None:
        pieces = Placing(self.plan, dice).pieces
        sizes = Counter({group.name: 0 for group in self.plan.groups})
        sizes.update(piece.groups[0].name for piece in pieces if not piece.last.optional)
        roll = self if self.plan.is_sized else self.model_copy(update={"sizes": tuple(sizes.items())})
        return roll._odds

    def follow_ups(self, dice: Sequence[Candidate], verdict: Verdict) -> Iterator[FollowUp]:
        pieces = Placing(self.plan, dice).pieces
        return follow_ups.offered(self, pieces, weigh_doubts(self.plan, pieces)[0])

    def plain_names(self, dice: Sequence[Reading]) -> Iterator[NamedRoll]:
        for words, change in self.variations(dice):
            yield NamedRoll(sentence(words), {**self.own_fields, **change})
        for name in self.book.all_checks:
            yield NamedRoll(check_label(name), {"using": name})
        yield NamedRoll("Total", {"kind": "total"})
        yield from (it for it in self.as_total.plain_names(dice) if "kind" in it.fields)

    def variations(self, dice: Sequence[Reading]) -> Iterator[NamedRoll]:
        rolls = meanings.meanings(self, Landing(dice, None, None), final=False) if self.check else ()
        for roll in rolls if len(rolls) > 1 else ():
            assert isinstance(roll, CheckRoll)
            words = listed(each for each in roll.modifiers if each not in self.modifiers)
            yield NamedRoll(f"with {words}", {"inputs": dict(roll.inputs)})

    def typed_in(self, box: str, text: str, so_far: Sequence[Reading]) -> list[Reading]:
        if not self._possible_checks:
            return self.as_total.typed_in(box, text, so_far)
        if box != "dice":
            text = f"{box}={text}"

        def wanted(dice: Sequence[Reading]) -> list[Dice]:
            return meanings.groups_with_room(self._likeliest, [*so_far, *dice])

        return typed_for_groups(text, self._typed_groups, wanted)

    @property
    def purpose(self) -> str:
        named = None if self.using == self.check else self.using
        return self.label or named or ("" if self.inferred else (self.check or "").replace("-", " "))

    @property
    def _possible_checks(self) -> list[str]:
        return [self.check] if self.check else self.book.loose_checks

    @property
    def _likeliest(self) -> Self:
        return self.model_copy(update={"check": self._possible_checks[0]})

    @property
    def _typed_groups(self) -> list[Dice]:
        rolls = (self.model_copy(update={"check": name, "modifier": 0}) for name in self._possible_checks)
        return [
            group for roll in rolls for each in (roll, *meanings.implied(roll)) for group in each.plan.groups
        ]

    @property
    def _odds(self) -> dict[str, Fraction] | None:
        """By outcome, or else of each total."""
        if by_outcome := _by_outcome(self.plan, result_odds(self.plan)):
            return by_outcome
        totals = total_odds(self.plan)
        if totals is None or None in totals:
            return None
        return {str(total): totals[total] for total in sorted(int(each or 0) for each in totals)}


@lru_cache(maxsize=512)
def _plan(
    game: str,
    name: str,
    inputs: _Pairs,
    modifier: int,
    target: int | None,
    sizes: tuple[tuple[str, int], ...],
    faces: tuple[tuple[str, tuple[int, ...]], ...],
) -> Plan:
    """One object for equal rolls, since odds are cached by it."""
    check, given = rulebook(game).all_checks[name], dict(inputs)
    for key, value in ((MODIFIER, modifier or None), (TARGET, target)):
        if value is not None and key not in check.all_inputs:
            raise DicecamError(f"this {name} takes no {key}: leave it out")
    if modifier:
        given[MODIFIER] = int(given.get(MODIFIER, check.all_inputs[MODIFIER].usual or 0)) + modifier
    if target is not None:
        given[TARGET] = check.all_inputs[TARGET].read(target, "the target")
    return Plan(check, given, (FACES | dict(faces)).__getitem__, dict(sizes))


def _by_outcome(plan: Plan, odds: Mapping[int | None, Fraction] | None) -> dict[str, Fraction] | None:
    """None unless every result that may come has an outcome."""
    outcomes = {place: result.outcome for place in odds or () if (result := plan.result_at(place))}
    if not odds or not all(outcomes.get(place) for place in odds):
        return None
    written = dict.fromkeys(result.outcome for result in plan.check.results if result.outcome)
    return {it.value: Fraction(sum(odds[place] for place in odds if outcomes[place] is it)) for it in written}


def _as_option(name: str) -> str:
    return f"--{name} 4" if name == TARGET else f"--with {name}=4"
