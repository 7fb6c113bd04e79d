"""Random evenings of several people at the real session, held to what must always be true."""

import itertools
import json
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from dicecam.dice import Doubt, Reading
from dicecam.errors import DicecamError
from dicecam.paths import bundled
from dicecam.rules import load_game
from dicecam.session import Session
from dicecam.session.naming import name_roll, rolls_of
from dicecam.store.export import csv_lines
from dicecam.store.settings import Settings
from dicecam.store.tokens import VIEW
from dicecam.table import corrections, events
from dicecam.table.audience import EVERYBODY, site
from dicecam.table.trays import MAIN, Tray
from dicecam.tracking.throw import Throw
from dicecam.web import messages
from dicecam.web.routes import player as phone
from tests.table.mat import black, d, maybe_moved, red

UNSURE = {"doubt": Doubt.VALUE, "confidence": 0.5}
PLAYERS = [
    {"name": "Skye", "colours": ["green"]},
    {"name": "Zoë", "colours": ["purple"]},
    {"name": "Di", "colours": ["yellow"], "gm": True},
]
GO_FIRST = {
    "file": "go-first.toml",
    "throws": [
        [black(41)],
        [black(48)],
        [black(8), black(22), black(1), Reading("d12", 18, "white")],
        [red(36)],
        [red(3), red(46)],
        [black(22), red(36)],
        [Reading("d12", 47, "white")],
        [Reading("d12", 41, "black", plausible=(41, 14), **UNSURE), red(36)],
        [black(1), Reading("d12", 47, "white"), red(36), Reading("d12", 9, "blue")],
        [d(6, 3)],
    ],
    "declarations": [{"kind": "check", "black": 2, "red": 1}, {"kind": "attack", "black": 1, "red": 1}],
}
D20 = {
    "file": "d20.toml",
    "throws": [
        [d(20, 17, "green")],
        [d(20, 4, "purple")],
        [d(20, 9, "yellow")],
        [d(20, 11, "white")],
        [d(6, 6, "green")],
        [d(6, 1, "purple"), d(6, 4, "purple")],
        [d(20, 12, "green"), d(8, 5, "green")],
        [d(20, 12, "white"), d(20, 9, "white")],
        [d(20, 12, "green"), d(20, 9, "purple"), d(20, 2, "yellow")],
        [replace(d(20, 3, "green"), doubt=Doubt.COCKED)],
        [Reading("d6", 3, "purple", plausible=(3, 5), **UNSURE)],
    ],
    "declarations": [{"notation": "d20+5 vs 15"}, {"notation": "2d6"}, {"notation": "2d6ro<3"}],
}
TRAYS = [MAIN, MAIN, MAIN, MAIN, Tray("a", "skye"), Tray("b", "zoë"), Tray("c", "gm", secret=True)]
CHOICE = st.integers(0, 2519)
PICTURE = np.zeros((8, 8, 3), np.uint8)


def pick(options, choice):
    return options[choice % len(options)]


class Room:
    """A session, with the dice that lie in each of its trays."""

    def __init__(self, game, copy_of=None):
        self.folder, self.game = Path(tempfile.mkdtemp()), game
        if copy_of:
            shutil.copy(copy_of.folder / "rolls.sqlite", self.folder)
        self.lying, self.time_s = {tray.id: {} for tray in TRAYS}, 0
        self.start()

    def start(self):
        game = load_game(bundled("samples", "games", self.game["file"]))
        self.session = Session(self.folder, Settings(players=PLAYERS), game)
        self.table = self.session.table
        # No power fails here, and waiting for the disk would take a fifth of the time.
        self.session.log._connect(writing=True).execute("PRAGMA synchronous = OFF")

    def restart(self):
        """A start counts as a change, so that every page is told. Nothing else may differ."""
        revision = self.table.state.public.revision
        self.session.close()
        self.start()
        self.table.state = replace(
            self.table.state, public=replace(self.table.state.public, revision=revision)
        )

    def close(self):
        self.session.close()
        shutil.rmtree(self.folder)

    def see(self, tray, lying, thrown=None):
        self.lying[tray.id], self.time_s = lying, self.time_s + 0.5
        self.table.take(Throw(PICTURE, self.time_s, (0, 0, 8, 8), thrown or {}, [], lying), tray)

    def player(self, choice):
        return pick(self.table.state.players[:2], choice)

    def public(self):
        """All that the overlay, a phone, the outputs and an export are given."""
        log = self.session.log
        phones = [phone.view(self.session, player) for player in self.table.state.players[:2]]
        changes = [vars(change) for change in log.changes(0)]
        return json.dumps(
            [messages.snapshot(self.session, VIEW), phones, changes, [*csv_lines(log.records())]]
        )

    def console(self):
        """What people see of the table, without what merely counts its changes."""
        table = messages.console_table(self.session)
        rolls = [
            {**record, "revision": 0, "shown": 0, "held": 0, "audience": 0}
            for record in self.session.log.records()
        ]
        fields = ("declared", "declaration_id", "turn_order", "repeatable", "paused", "holding")
        return {
            "rolls": [record for record in rolls if not record["undone"]],
            "open": [{**each, "held": 0} for each in table["open"]],
            **{field: table[field] for field in fields},
        }


class Evening(RuleBasedStateMachine):
    """In a hold, a twin of the table gets only what is public."""

    room = twin = None

    @initialize(game=st.sampled_from([GO_FIRST, D20]))
    def sit_down(self, game):
        self.game, self.room = game, Room(game)
        self.serials = itertools.count(700_001)
        self.accounted, self.secret, self.never_public = set(), set(), set()

    def teardown(self):
        for room in filter(None, (self.room, self.twin)):
            room.close()

    @property
    def table(self):
        return self.room.table

    def act(self, action, in_public=False):
        """Gives whether the table accepted it. A refusal must change nothing."""
        before = self.table.state
        try:
            if in_public and self.twin:
                action(self.twin)
            action(self.room)
        except DicecamError:
            assert self.table.state == before
            return False
        return True

    def dice(self, choice, is_secret):
        """Each is marked by its box, so that it can be found wherever it goes."""
        dice = [replace(die, box=(next(self.serials), 0, 1, 1)) for die in pick(self.game["throws"], choice)]
        self.secret |= {die.box[0] for die in dice if is_secret}
        return dice

    def recent(self, choice):
        return pick(self.room.session.log.recent(3), choice)

    def others(self, player_id):
        """Everybody else's declarations and rolls. A certain outcome may close at any time."""
        plays = [
            (it.roll.id, it.roll.declaration)
            for it in self.table.state.open
            if it.roll.player not in (None, player_id) and not it.roll.verdict.certain
        ]
        rolls = {
            it["id"]: (it["dice"], it["declaration"], it["undone"])
            for it in self.room.session.log.records()
            if it["player"] not in (None, player_id) and not it["joined_to"]
        }
        return plays, rolls

    def check_ownership(self, player_id, before):
        in_play = self.table.in_play
        # Their lone d20s may have been gathered into an initiative.
        assert self.others(player_id) == before or (in_play.is_order and in_play.revision == 1)

    @rule(choice=CHOICE, tray=st.sampled_from(TRAYS), pause_s=st.sampled_from([0, 30]), clear=st.booleans())
    def throw(self, choice, tray, pause_s, clear):
        room = self.room
        if clear:
            room.see(tray, {})
        dice = self.dice(choice, self.table.state.holding or tray.secret)
        owners = (
            {tray.owner}
            if tray.owner
            else {{"green": "skye", "purple": "zoë"}.get(die.colour) for die in dice}
        )
        owner = owners.pop() if len(owners) == 1 and not tray.secret else None
        before, thrown = self.others(owner), {die.box[0]: die for die in dice}
        room.time_s += pause_s
        room.see(tray, room.lying[tray.id] | thrown, thrown)
        self.accounted |= thrown.keys() - {
            it.reading.box[0] for it in self.table.lying_in(tray.id) if it.aside
        }
        if owner:
            self.check_ownership(owner, before)

    @precondition(lambda self: any(self.room.lying.values()))
    @rule(choice=CHOICE, with_others=st.booleans(), pause_s=st.sampled_from([0, 30]))
    def move_or_throw(self, choice, with_others, pause_s):
        room = self.room
        tray = pick([it for it in TRAYS if room.lying[it.id]], choice)
        track, die = pick(list(room.lying[tray.id].items()), choice // 7)
        is_secret, serial = self.table.state.holding or tray.secret, next(self.serials)
        self.secret |= {serial} if is_secret else set()
        thrown = {track: replace(maybe_moved(die), box=(serial, 0, 1, 1))}
        thrown |= {it.box[0]: it for it in self.dice(choice // 3, is_secret)} if with_others else {}
        room.time_s += pause_s
        room.see(tray, room.lying[tray.id] | thrown, thrown)

    def maybe_moved(self):
        rolls = (play.roll for play in self.table.state.plays if not play.roll.undone)
        return [(roll.id, die) for roll in rolls for die in roll.dice if die.may_be_unthrown]

    @precondition(lambda self: self.maybe_moved())
    @rule(choice=CHOICE, was_thrown=st.booleans())
    def say_whether_it_was_thrown(self, choice, was_thrown):
        roll_id, die = pick(self.maybe_moved(), choice)
        if was_thrown:
            face = die.reading.face
            self.act(
                lambda room: room.table.edit(roll_id, lambda it: corrections.correct_die(it, die.id, face))
            )
        else:
            self.act(lambda room: room.table.leave_out(roll_id, die.id))

    @rule(tray=st.sampled_from(TRAYS))
    def lift_a_die(self, tray):
        self.room.see(tray, dict(list(self.room.lying[tray.id].items())[:-1]))

    @rule(choice=CHOICE, who=st.sampled_from([None, None, "Skye", "Zoë"]))
    def type_dice(self, choice, who):
        dice, player_id = self.dice(choice, self.table.state.holding), who and who.lower()
        before = self.others(player_id)
        if self.act(lambda room: room.table.enter(dice, who)):
            self.accounted |= {die.box[0] for die in dice if die.shape != "d6"}
            if who:
                self.check_ownership(player_id, before)

    @rule(choice=CHOICE, event=st.sampled_from([events.Declare, events.Declare, events.Change]))
    def declare(self, choice, event):
        label = str(next(self.serials))
        self.secret |= {int(label)} if self.table.state.holding else set()
        fields = {
            **pick(self.game["declarations"], choice),
            "label": label,
            "who": pick([None, None, "Zoë"], choice // 7),
        }
        self.act(lambda room: room.table.apply(event(room.session.declaration(fields))))

    @precondition(lambda self: self.game is D20)
    @rule()
    def a_site_asks_in_secret(self):
        label = next(self.serials)
        self.never_public.add(label)
        declaration = self.room.session.declaration({"notation": "d20", "label": str(label)})
        self.table.declare(declaration, site("test"), "a site")

    @rule(choice=CHOICE, cancel=st.sampled_from([False, False, False, True]))
    def tap_a_phone(self, choice, cancel):
        player = self.room.player(choice)
        label, before = (
            pick(rolls_of(self.room.session, player), choice // 2)["label"],
            self.others(player.id),
        )
        if cancel:
            self.act(lambda room: phone.cancel_own_roll(room.session, player), in_public=True)
        else:
            self.act(lambda room: phone.declare_own_roll(room.session, player, label), in_public=True)
        self.check_ownership(player.id, before)

    @rule(event=st.sampled_from([events.Cancel(), events.Repeat()]))
    def control(self, event):
        self.act(lambda room: room.table.apply(event))

    @rule(
        event=st.sampled_from(
            [
                events.PassTurn(1),
                events.ClearOrder(),
                events.Pause(True),
                events.Pause(False),
                events.Pause(False),
            ]
        )
    )
    def public_control(self, event):
        self.act(lambda room: room.table.apply(event), in_public=True)

    @precondition(lambda self: not self.twin)
    @rule()
    def hold(self):
        self.table.hold()
        self.twin = Room(self.game, copy_of=self.room)
        self.twin.table.state = replace(self.twin.table.state, public=self.table.state.public)

    @precondition(lambda self: self.twin or self.table.state.secrets)
    @rule()
    def reveal(self):
        self.table.reveal()
        if self.twin:
            self.twin.close()
        self.twin, self.secret = None, set()
        for record in self.room.session.log.records():
            assert record["undone"] or record["audience"] in (EVERYBODY, site("test"))

    @precondition(lambda self: self.table.latest())
    @rule(then_restore=st.booleans())
    def undo(self, then_restore):
        before, latest = self.room.console(), self.table.latest()
        self.table.undo()
        if then_restore and not any(die.rethrow for die in latest.dice):
            self.table.set_undone(latest.id, False)
            assert self.room.console() == before

    @precondition(lambda self: self.room.session.log.count())
    @rule(
        choice=CHOICE,
        action=st.sampled_from(
            ["restore", "answer", "leave out", "rethrow", "name", "roller", "split", "erase"]
        ),
    )
    def change_a_roll(self, choice, action):
        record, table, session = self.recent(choice), self.table, self.room.session
        roll_id, first = record["id"], record["dice"][0]
        if action == "erase":
            gone = [
                session.log.get(each)
                for each in (roll_id, *{die["came_from"] for die in record["dice"]} - {None})
                if session.log.has(each)
            ]
            if not self.act(lambda _: table.erase(roll_id)):
                return
            self.accounted -= {serial for each in gone for serial in serials_in(each)}
            if self.twin and self.twin.session.log.public(roll_id):
                self.twin.table.erase(roll_id)
            return
        self.act(
            {
                "restore": lambda _: table.set_undone(roll_id, False),
                "answer": lambda _: session.table.edit(
                    roll_id, lambda it: corrections.correct_die(it, first["id"], first["value"])
                ),
                "leave out": lambda _: session.table.edit(
                    roll_id, lambda it: corrections.remove_die(it, first["id"])
                ),
                "rethrow": lambda _: table.edit(
                    roll_id, lambda it: corrections.ask_for_rethrow(it, first["id"])
                ),
                "name": lambda _: name_roll(session, roll_id, pick(self.game["declarations"], choice // 3)),
                "roller": lambda _: name_roll(session, roll_id, {"who": pick(["Skye", "Zoë"], choice // 3)}),
                "split": lambda _: table.split(roll_id, [first["id"]]),
            }[action]
        )
        if action == "leave out" and (first["picture"] is None or first["stray"]):
            self.accounted.discard(first["box"][0])

    @precondition(lambda self: self.room.session.log.count() > 1)
    @rule(then_split=st.booleans())
    def join(self, then_split):
        (later, into), before = self.room.session.log.recent(2), self.room.console()
        joined = self.act(
            lambda room: room.table.apply(events.Join(*map(room.table.roll, (later["id"], into["id"]))))
        )
        if joined and then_split and later["state"] == into["state"] == "decided" and not before["open"]:
            self.table.split(
                into["id"],
                [die.id for die in self.table.roll(into["id"]).dice if die.came_from == later["id"]],
            )
            assert self.room.console() == before

    @precondition(lambda self: self.table.latest())
    @rule()
    def correct_and_reverse(self):
        before, roll = self.room.console(), self.table.latest()
        die = roll.dice[0]
        if die.reading.sure and not (die.seen or die.rethrow):
            for face in (2, die.reading.face):
                self.act(
                    lambda room, face=face: room.session.table.edit(
                        roll.id, lambda it: corrections.correct_die(it, die.id, face)
                    )
                )
            assert self.room.console() == before or die.reading.face == 2

    @precondition(lambda self: self.table.state.open)
    @rule(choice=CHOICE)
    def one_tap_leaves_any_wait(self, choice):
        waiting = pick(messages.console_table(self.room.session)["open"], choice)
        assert waiting["waits_for"]
        self.table.cancel(waiting["id"])
        assert waiting["id"] not in [play.roll.id for play in self.table.state.open]

    @rule()
    def restart(self):
        before = self.room.console(), self.room.public()
        for room in filter(None, (self.room, self.twin)):
            room.restart()
        assert (self.room.console(), self.room.public()) == before

    @invariant()
    def no_secret_gets_out(self):
        public = self.room.public()
        assert not {int(each) for each in re.findall(r"\b7\d{5}\b", public)} & (
            self.secret | self.never_public
        )
        if self.twin:
            # A phone's taps get ids of their own at each table.
            mine, twins = (re.sub(r'"[0-9a-f]{10}"', "id", each) for each in (public, self.twin.public()))
            assert json.loads(mine.replace(": id", ": 0")) == json.loads(twins.replace(": id", ": 0"))

    @invariant()
    def each_die_is_in_exactly_one_roll(self):
        records = [record for record in self.room.session.log.records() if not record["joined_to"]]
        found = Counter(serial for record in records for serial in serials_in(record))
        assert set(found.values()) <= {1}
        assert self.accounted <= found.keys()

    @invariant()
    def nobodys_dice_are_in_another_players_open_roll(self):
        for roll in (
            play.roll for play in self.table.state.open if play.roll.player and not play.roll.corrected
        ):
            assert (
                len(
                    {
                        die.owner_id
                        for die in roll.dice
                        if die.is_signed and die.owner_id != "di" and not die.came_from
                    }
                )
                < 2
            )


def serials_in(record):
    dice = (*record["dice"], *record["earlier_dice"], *record["set_aside"], *record["left_out"])
    return [die["box"][0] for die in dice]


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=25, stateful_step_count=40)
