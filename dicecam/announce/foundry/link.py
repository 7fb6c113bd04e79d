"""One page of Foundry, connected: what it asks for is declared, and the dice that answer go back to it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from dicecam.announce.foundry.chat import ASKED_FOR
from dicecam.announce.foundry.formulas import translated
from dicecam.announce.foundry.messages import Ask, Cancel, Message, Public, Total
from dicecam.announce.journal import Journal
from dicecam.dice import FACES, Reading
from dicecam.errors import DicecamError
from dicecam.rules import Declaration, judge
from dicecam.table import events
from dicecam.table.audience import CONSOLE, EVERYBODY, Audience, is_site, site
from dicecam.table.record import DieRecord, RollRecord
from dicecam.table.roll import Roll
from dicecam.table.state import TableState
from dicecam.text import one_line

Json = dict[str, Any]
_ANSWERS_KEPT = 50


class Declarer(Protocol):
    state: TableState

    def declare(self, declaration: Declaration, audience: Audience, seat: str) -> str: ...

    def cancel(self, declaration_id: str) -> None: ...

    def apply_to(self, roll_id: str, event_for: Callable[[Roll], events.Event]) -> RollRecord: ...


class _Result(NamedTuple):
    denomination: str
    result: int


@dataclass
class _Answer:
    """dicecam's roll for one of Foundry's."""

    ask: Ask
    declaration_id: str
    is_public: bool
    record: RollRecord | None = None
    sent: dict[int, _Result] = field(default_factory=dict)
    """The results that Foundry has had for this ask, by the die's id."""
    earlier: frozenset[int] = frozenset()
    """The dice that answered earlier asks."""
    is_done: bool = False
    has_total: bool = False


class FoundryLink:
    """Call it with the table locked, and pass on the table's changes before each of the module's messages.

    A roll is the site's alone until both its total and its being public are known.
    """

    def __init__(
        self,
        name: str,
        send: Callable[[Json], None],
        table: Declarer,
        declare: Callable[[Mapping[str, Any]], Declaration],
        journal: Journal,
    ) -> None:
        self._name = name
        self._seats = f"foundry {name} "
        self._send, self._table, self._declare, self._journal = send, table, declare, journal
        self._answers: dict[int, _Answer] = {}

    def withdraw_all(self) -> None:
        """Also what this site asked for before dicecam was killed."""
        for play in self._table.state.open:
            if play.seat.startswith(self._seats) and play.roll.declaration_id:
                self._withdraw(play.roll.declaration_id)

    def hear(self, message: Message) -> None:
        try:
            match message, self._answers.get(message.roll):
                case Ask() as ask, _Answer(record=record, is_done=True) as answer if record:
                    self._ask_for_more(answer, record, ask)
                case Ask() as ask, _:
                    self._forget(ask.roll)
                    self._begin(ask)
                case Total() as total, _Answer() as answer:
                    self._take_total(answer, total)
                case Public(), _Answer() as answer:
                    answer.is_public = True
                    self._disclose(answer)
                case Cancel(), _Answer() as answer:
                    self._withdraw(answer.declaration_id)
                    answer.is_done = answer.has_total = True
                    answer.is_public = False
        except DicecamError as error:
            self._give_up(message, f"dicecam cannot take this roll: {error}.")

    def follow(self, records: Iterable[RollRecord]) -> None:
        """Takes the rolls that have changed, secret ones too, and picks out its own."""
        latest = {record["id"]: record for record in records}.values()
        for answer in list(self._answers.values()):
            own = [record for record in latest if record["declaration_id"] == answer.declaration_id]
            was_undone = any(record["undone"] for record in own)
            answer.record = own[-1] if own else answer.record
            is_awaited = self._table.state.declared_as(answer.declaration_id) is not None
            is_decided = answer.record and answer.record["state"] == "decided" and not was_undone
            if was_undone and (is_awaited or answer.is_done):
                self._start_again(answer, "The roll was undone in dicecam")
            elif not (is_awaited or is_decided or answer.is_done):
                self._give_up(answer.ask, "The roll was cancelled in dicecam, or another took its place.")
            elif own and own[-1]["audience"] != CONSOLE and own[-1]["state"] != "impossible":
                self._fill(answer, own[-1])

    def _begin(self, ask: Ask) -> None:
        pool, declaration = _next_throw(ask), None
        if notation := ask.whole and translated(ask.formula, _asked(ask)):
            with suppress(DicecamError):
                declaration = self._declare({**_story(ask), "notation": notation})
        declaration_id = self._table.declare(
            declaration or self._totalled_by_foundry(ask, pool),
            EVERYBODY if ask.is_public and declaration else site(self._name),
            f"{self._seats}{ask.roll}",
        )
        self._journal.put(ASKED_FOR, declaration_id, self._name)
        self._answers[ask.roll] = _Answer(ask, declaration_id, ask.is_public)
        if len(self._answers) > _ANSWERS_KEPT:
            oldest = next(iter(self._answers.values()))
            self._give_up(oldest.ask, "Too many rolls are waiting for dicecam.")

    def _ask_for_more(self, answer: _Answer, record: RollRecord, ask: Ask) -> None:
        # A notation's d100 stands alone, so among other dice it is spelt out as its two.
        more = Counter(("d00", "d10")) if "d100" in ask.dice else _next_throw(ask)
        answer.ask, answer.sent, answer.is_done = ask, {}, False
        answer.earlier = frozenset(die["id"] for die in _counted(record))
        self._rename(answer, record, self._totalled_by_foundry(ask, _thrown(record) + more))

    def _take_total(self, answer: _Answer, total: Total) -> None:
        record = answer.record
        if not (record and answer.is_done):
            # Foundry has rolled the missing dice itself.
            return self._forget(total.roll)
        answer.has_total = True
        if record["total"] != total.total:
            called = {"called": f"{total.total:.10g}", "unused": total.unused}
            self._rename(answer, record, self._totalled_by_foundry(answer.ask, _thrown(record), **called))
        self._disclose(answer)

    def _disclose(self, answer: _Answer) -> None:
        record = answer.record
        if record and answer.is_public and answer.has_total and is_site(record["audience"]):
            answer.record = self._table.apply_to(record["id"], events.Disclose)

    def _fill(self, answer: _Answer, record: RollRecord) -> None:
        if odd := next((die for die in _counted(record) if die["sure"] and not _is_ordinary(die)), None):
            self._table.apply_to(record["id"], events.Undo)
            return self._start_again(answer, f"That {odd['shape']} does not have the usual numbers")
        dice = [die for die in _counted(record) if die["id"] not in answer.earlier]
        results = self._percentile(dice) if "d100" in answer.ask.dice else _single_dice(dice)
        for die_id, was in answer.sent.items():
            if (now := results.get(die_id)) != was:
                self._correct(answer, was, now if now and now.denomination == was.denomination else None)
        for die_id, now in results.items():
            if die_id not in answer.sent or answer.sent[die_id].denomination != now.denomination:
                self._send({"type": "die", "ask": answer.ask.id, **now._asdict()})
        answer.sent = results
        is_complete = record["state"] == "decided" and all(_is_settled(die) for die in dice)
        if is_complete and not answer.is_done:
            answer.is_done = True
            self._send({"type": "done", "ask": answer.ask.id})

    def _correct(self, answer: _Answer, was: _Result, now: _Result | None) -> None:
        """The module shows the words only if it is too late to change the dialog."""
        change = f"is now {now.result}" if now else "no longer counts"
        words = f"A {was.denomination} {change}, but Foundry has already taken {was.result}."
        die = {"denomination": was.denomination, "was": was.result, "result": now and now.result}
        self._send({"type": "warning", "ask": answer.ask.id, **die, "words": words})

    def _percentile(self, dice: list[DieRecord]) -> dict[int, _Result]:
        """Foundry's d100 is one result from 1 to 100, which is the total of two dice."""
        percentile = self._declare({"rules": "total", "notation": "d100"})
        readings, throws = [Reading.from_json(die) for die in dice], [die["throw"] for die in dice]
        total = judge(readings, percentile, throws=throws).total
        return {0: _Result("d100", total)} if total and all(map(_is_settled, dice)) else {}

    def _start_again(self, answer: _Answer, why: str) -> None:
        self._forget(answer.ask.roll)
        if answer.has_total:
            self._send({"type": "warning", "words": f"{why}, but Foundry keeps its result."})
        else:
            self._send({"type": "warning", "words": f"{why}. Throw again."})
            self._send({"type": "done", "ask": answer.ask.id, "void": True})

    def _give_up(self, message: Message, words: str) -> None:
        answer = self._answers.get(message.roll)
        self._forget(message.roll)
        if isinstance(message, Ask) and not (answer and answer.has_total):
            self._send({"type": "warning", "ask": message.id, "dropped": True, "words": words})

    def _forget(self, roll: int) -> None:
        if answer := self._answers.pop(roll, None):
            self._withdraw(answer.declaration_id)

    def _withdraw(self, declaration_id: str) -> None:
        if self._table.state.declared_as(declaration_id):
            self._table.cancel(declaration_id)

    def _rename(self, answer: _Answer, record: RollRecord, declaration: Declaration) -> None:
        answer.record = self._table.apply_to(record["id"], lambda roll: events.Name(roll, declaration))

    def _totalled_by_foundry(self, ask: Ask, pool: Counter[str], **called: str) -> Declaration:
        notation = "+".join(f"{count}{die}" for die, count in pool.items())
        formula = one_line(ask.formula) or notation
        return self._declare({**_story(ask), "notation": notation, "formula": formula, **called})


def _story(ask: Ask) -> Json:
    return {"rules": "total", "label": one_line(ask.label), "who": one_line(ask.who)}


def _asked(ask: Ask) -> Counter[str]:
    return Counter({str(die): count for die, count in ask.dice.items()})


def _next_throw(ask: Ask) -> Counter[str]:
    """A d100 goes alone, so that no d10 is paired with the wrong tens die. The module asks again."""
    return Counter({"d100": 1}) if "d100" in ask.dice else _asked(ask)


def _thrown(record: RollRecord) -> Counter[str]:
    """As a notation names them, in which the tens die alone is d00."""
    return Counter("d00" if die["shape"] == "d100" else die["shape"] for die in _counted(record))


def _counted(record: RollRecord) -> list[DieRecord]:
    return [die for die in record["dice"] if not (die["extra"] or die["stray"])]


def _single_dice(dice: list[DieRecord]) -> dict[int, _Result]:
    return {die["id"]: _Result(die["shape"], die["value"] or 0) for die in dice if _is_settled(die)}


def _is_settled(die: DieRecord) -> bool:
    """A die that the formula has thrown again is one of Foundry's results. One that a person has is not."""
    return die["sure"] and die["rethrow_by"] != "person"


def _is_ordinary(die: DieRecord) -> bool:
    """Foundry takes any number that it is given, even a Fate die's -1 as a d6."""
    usual = FACES.get(die["shape"], ())
    return die["value"] in usual and (not die["faces"] or all(face in die["faces"] for face in usual))
