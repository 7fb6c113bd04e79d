"""One evening of the log, player by player."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from dicecam.dice import FACES, Reading
from dicecam.review.luck import USUAL, PlayerLuck, RollLuck, luck_of
from dicecam.rules import Outcome, luck
from dicecam.table.players import Player, with_id
from dicecam.table.record import RollRecord
from dicecam.table.recording import public_view, roll_of
from dicecam.table.roll import Roll
from dicecam.text import listed

LONGEST_BREAK = timedelta(hours=5)
MOST_ROLLS = 2000
NOBODY = "Unnamed rolls"


@dataclass(frozen=True)
class PlayerReview:
    name: str
    rolls: int
    contests: int
    """The rolls that could succeed or fail, and whose odds are known."""
    successes: int
    expected_successes: float
    criticals: int
    critical_failures: int
    luck: PlayerLuck | None


@dataclass(frozen=True)
class Review:
    began: str | None
    first_roll: str | None
    has_earlier: bool
    rolls: int
    players: list[PlayerReview]
    finding: str


@dataclass(frozen=True)
class _Go:
    """One player's part in one roll."""

    name: str
    player: str | None
    result: RollLuck | None
    outcome: Outcome | None = None
    chance: float | None = None
    natural: int | None = None


def review_evening(newest_first: Iterable[RollRecord], seated: Sequence[Player] = ()) -> Review:
    """The evening that ends with the first of these rolls, and goes back to the last long break."""
    # The review is made to be shown.
    evening, has_earlier = _until_a_break(filter(None, map(public_view, newest_first)))
    counted = [each for each in evening if each["state"] == "decided" and not each["undone"]]
    goes: dict[str, list[_Go]] = defaultdict(list)
    for go in (go for record in counted for go in _goes(roll_of(record))):
        player = with_id(go.player, seated)
        goes[player.name if player else go.name].append(go)
    players = sorted((_player(name, own) for name, own in goes.items()), key=_luckiest_first)
    began, first_roll = (evening[0]["at"], evening[0]["id"]) if evening else (None, None)
    return Review(began, first_roll, has_earlier, len(counted), players, _finding(players))


def _until_a_break(newest_first: Iterable[RollRecord]) -> tuple[list[RollRecord], bool]:
    """Oldest first, and whether there are rolls before them."""
    evening: list[RollRecord] = []
    for record in newest_first:
        if len(evening) == MOST_ROLLS or (evening and _time(evening[-1]) - _time(record) > LONGEST_BREAK):
            return evening[::-1], True
        evening.append(record)
    return evening[::-1], False


def _time(record: RollRecord) -> datetime:
    return datetime.fromisoformat(record["at"])


def _goes(roll: Roll) -> Iterator[_Go]:
    # Bonus dice are spent on rolls that went badly, so the odds with them would make everybody unlucky.
    roll = roll.without(*(die for die in roll.dice if die.is_bonus))
    verdict = roll.verdict
    if verdict.ranking:
        yield from _goes_in_order(roll)
        return
    odds = luck(roll.readings, roll.judged_as, mat=roll.mat, throws=[die.throw for die in roll.dice])
    yield _Go(
        verdict.who or NOBODY,
        roll.player,
        RollLuck(tuple(map(float, odds.chances)), odds.place) if odds else None,
        verdict.outcome,
        float(odds.chance) if odds and odds.chance is not None else None,
        verdict.natural,
    )


def _goes_in_order(roll: Roll) -> Iterator[_Go]:
    """Among like dice every place is as likely as any other. Otherwise a die is judged by its faces."""
    ranking = roll.verdict.ranking
    is_even = not roll.verdict.modifiers and len({die.reading.shape for die in roll.counted}) == 1
    for place, seat in enumerate(reversed(ranking)):
        die = roll.dice[seat.die]
        result = _one_of(range(len(ranking)), place) if is_even else _face_among_faces(die.reading)
        natural = die.reading.value if die.reading.shape == "d20" and die.reading.sure else None
        yield _Go(die.owner or NOBODY, die.owner_id, result, natural=natural)


def _face_among_faces(die: Reading) -> RollLuck | None:
    # A d12 may be a Go First die, and a taught die has faces of its own.
    return None if die.shape == "d12" or die.faces else _one_of(FACES.get(die.shape, ()), die.value)


def _one_of(equally_likely: Sequence[int], rolled: int | None) -> RollLuck | None:
    count = len(equally_likely)
    return RollLuck((1 / count,) * count, equally_likely.index(rolled)) if rolled in equally_likely else None


def _player(name: str, goes: Sequence[_Go]) -> PlayerReview:
    contests = [(go.outcome, go.chance) for go in goes if go.outcome and go.chance is not None]
    results = [go.result for go in goes if go.result]

    def criticals(outcome: Outcome, natural: int) -> int:
        return sum(go.outcome is outcome if go.outcome else go.natural == natural for go in goes)

    return PlayerReview(
        name,
        rolls=len(goes),
        contests=len(contests),
        successes=sum(outcome.succeeded for outcome, _ in contests),
        expected_successes=sum(chance for _, chance in contests),
        criticals=criticals(Outcome.CRITICAL_SUCCESS, 20),
        critical_failures=criticals(Outcome.CRITICAL_FAILURE, 1),
        luck=luck_of(results) if results else None,
    )


def _luckiest_first(player: PlayerReview) -> tuple[bool, float]:
    return player.name == NOBODY, -player.luck.mean_rank if player.luck else 0


def _finding(players: Sequence[PlayerReview]) -> str:
    lucks = {player.name: player.luck for player in players if player.luck}
    if not lucks:
        return "None of these rolls has odds to compare with."
    # With enough players somebody is bound to stand out, so they share the allowance for chance between them.
    rare = (1 - USUAL) / 2 / len(lucks)
    unusual = [f"{name} (good)" for name, luck in lucks.items() if luck.as_lucky < rare]
    unusual += [f"{name} (bad)" for name, luck in lucks.items() if luck.as_unlucky < rare]
    if not unusual:
        return "Nobody's luck was beyond what fair dice give a table of this size."
    return (
        f"Unusual luck for {listed(unusual)}. Fair dice do that to somebody on up to one evening in 20, "
        "so it does not show that a die is biased. The Fairness page can test one."
    )
