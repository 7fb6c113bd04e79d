"""The Go First dice themselves: their roles, their numberings and what a reading of one may be."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from dicecam.dice import FACES, GO_FIRST_FACES, NUMBERING_OF, ROLES, Doubt, Reading
from dicecam.rules.candidate import Candidate, Slot, may_show_any_face, named, possible_values, shown
from dicecam.rules.fields import role_of
from dicecam.rules.typed import Entry, Option, TypingBox
from dicecam.rules.verdict import GM, PLAYER, Hold, sentence
from dicecam.text import listed

PLAYERS, OPPONENTS = {"black", "white"}, {"red", "blue"}
_SHAPE_UNSEEN = (Doubt.SHAPE, Doubt.MAYBE_NO_DIE, Doubt.CUT_OFF, Doubt.COCKED, Doubt.HIDDEN, Doubt.TOO_SMALL)
_EXAMPLES = {"black": "41 8 11", "white": "7", "red": "36 3", "blue": "9"}
_OWNERS_ROLES = {PLAYER: ("black", "white"), GM: ("red", "blue")}

Assignment = Iterable[tuple[str, str]]


def slot(role: str) -> Slot:
    return Slot(role, "d12")


def full_numbering(known: Assignment) -> dict[str, str]:
    """A numbering for every role. Roles that the table has not assigned take the spare ones in order."""
    numbering = dict(known)
    spare = iter(letter for letter in GO_FIRST_FACES if letter not in numbering.values())
    return {role: numbering.get(role) or next(spare) for role in ROLES}


def seen_numbering(known: Assignment, dice: Sequence[Candidate]) -> dict[str, str]:
    """What the table has assigned, and for other roles the numbering that their dice plainly show."""
    numbering = dict(known)
    for role in ROLES:
        letters = {NUMBERING_OF[min(die.values)] for die in dice if die.side == role and not die.varies}
        if len(letters) == 1 and not letters & set(numbering.values()):
            numbering.setdefault(role, letters.pop())
    return numbering


def numbering_assumption(known: Assignment) -> str | None:
    assumed = [
        f"{role} {letter}" for role, letter in full_numbering(known).items() if role not in dict(known)
    ]
    return f"assuming the numberings {', '.join(assumed)}" if len(assumed) > 1 else None


def go_first_candidates(
    dice: Sequence[Reading], has_pool: bool, roles: Sequence[str] = ROLES
) -> list[Candidate]:
    surely_shown = {
        die.value: seen_role(die) for die in dice if die.sure and seen_role(die) and not _is_stray(die)
    }
    return [
        replace(_candidate(index, die, roles, surely_shown), may_stray=_may_stray(die, has_pool))
        for index, die in enumerate(dice)
    ]


def _is_stray(die: Reading) -> bool:
    return die.has_symbols or (die.shape != "d12" and die.doubt not in _SHAPE_UNSEEN)


def _may_stray(die: Reading, has_pool: bool) -> bool:
    """What looks like a d12 is believed where a declared pool expects it, or no other die has its number."""
    if die.shape != "d12":
        return not _is_stray(die)
    ordinary = (face for faces in FACES.values() for face in faces)
    return die.doubt is Doubt.SHAPE and not has_pool and bool(possible_values(die, ordinary))


def seen_role(die: Reading) -> str | None:
    if die.role in _OWNERS_ROLES:
        by_colour = role_of(die.colour or "")
        return by_colour if by_colour in _OWNERS_ROLES[die.role] else _OWNERS_ROLES[die.role][0]
    name = die.role or die.colour
    return role_of(name) if name else None


def _candidate(
    index: int, die: Reading, roles: Sequence[str], surely_shown: dict[int | None, str | None]
) -> Candidate:
    role = seen_role(die)
    if _is_stray(die):
        return Candidate(index, die, problem=f"{named(die)} is not a Go First die", stray=True)
    # Glare turns black grey and shadow turns white grey, so a doubtful grey thing may be anyone's.
    colour_unknown = role is None or (role == "grey" and not die.sure)
    if colour_unknown or die.doubt is Doubt.COLOUR:
        possible_roles = list(roles)
    elif role and role in roles:
        possible_roles = [role]
    else:
        advice = "use black, white (or green), red and blue, or give it a role in a set"
        return Candidate(index, die, problem=f"{named(die)} has no role in Go First: {advice}")
    values = possible_values(die, NUMBERING_OF)
    if not values and die.sure:
        return Candidate(index, die, problem=f"a Go First die cannot show {die.value}: its faces are 1 to 48")

    def values_as(role: str) -> frozenset[int]:
        if values and not may_show_any_face(die):
            return values
        # The colours share no number, so one that another colour surely shows is not on this die.
        every = frozenset(NUMBERING_OF)
        return frozenset(value for value in every if surely_shown.get(value, role) == role) or every

    return Candidate(
        index,
        die,
        seen_as=slot(role) if role and role in roles else None,
        options={slot(role): values_as(role) for role in possible_roles},
        side_doubt="has a colour that cannot be told" if colour_unknown else None,
    )


def entry(side_words: Callable[[str], str]) -> Entry:
    labels = {role: sentence(side_words(role)) for role in ROLES}
    return Entry(
        boxes=[TypingBox(name=role, label=labels[role], example=_EXAMPLES[role]) for role in ROLES],
        sides=[Option(value=role, label=labels[role]) for role in ROLES],
        shapes=["d12"],
        values=sorted(NUMBERING_OF),
    )


def label(die: Candidate) -> str:
    """Both words for a colour in another's role: "purple (red)"."""
    colour = die.die.colour
    if die.die.role and die.side in ROLES and colour not in (None, die.side):
        return f"{colour} ({die.side})"
    return role_name(die)


def role_name(die: Candidate) -> str:
    """The die's role, except that a green die is called green."""
    if die.side == "white" and die.die.colour == "green" and not die.die.role:
        return "green"
    return die.side or die.die.colour or "unknown colour"


def labelled(die: Candidate) -> str:
    return f"{label(die)} {shown(die.die)}"


def by_colour(dice: Sequence[Candidate]) -> str:
    values = defaultdict(list)
    for die in sorted(dice, key=lambda die: ROLES.index(die.side) if die.side in ROLES else len(ROLES)):
        values[label(die)].append(shown(die.die))
    return ", ".join(f"{name} {' '.join(numbers)}" for name, numbers in values.items())


def clashes(dice: Sequence[Candidate]) -> dict[int, list[Hold]]:
    """For each number that is plainly on two colours, a question for every die that shows it."""
    showing = defaultdict(list)
    for die in dice:
        if not die.varies:
            showing[min(die.values)].append(die)
    found = {}
    for value, alike in sorted(showing.items()):
        if len({die.side for die in alike}) > 1:
            colours = listed(sorted({label(die) for die in alike}))
            reason = f"{colours} both show {value}, so one is misread or the dice are from mismatched sets"
            found[value] = [Hold(die.index, reason) for die in alike]
    return found


def cross_check(dice: Sequence[Candidate], numbering: Assignment) -> tuple[str, ...]:
    """Questions that the numbers raise. They never override a clear reading."""
    expected = dict(numbering)
    strays = {
        f"{labelled(die)} is not on numbering {expected[die.side]}, which {label(die)} is said to carry:"
        " is it misread, or from another set?"
        for die in dice
        if die.die.sure and die.side in expected and NUMBERING_OF[min(die.values)] != expected[die.side]
    }
    return (*(holds[0].reason for holds in clashes(dice).values()), *sorted(strays))


def shared_numberings(dice: Sequence[Candidate]) -> tuple[str, ...]:
    """Warnings for a turn order, which is even only between different numberings."""
    clear = sorted((die for die in dice if not die.varies), key=labelled)
    return tuple(
        f"{labelled(one)} and {labelled(other)} are both from numbering {letter}: each player needs their own"
        for one, other in combinations(clear, 2)
        if (letter := NUMBERING_OF[min(one.values)]) == NUMBERING_OF[min(other.values)]
    )
