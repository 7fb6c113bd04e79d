"""A set of dice as text for a terminal."""

from collections.abc import Mapping
from typing import Any

from dicecam.cli.output import columns

Json = Mapping[str, Any]


def set_line(contents: Json) -> str:
    facts = [
        "built in" * contents["built_in"],
        "Go First" * contents["go_first"],
        _counted(len(contents["dice"]), "kind of die", "kinds of die"),
        _counted(contents["examples"], "example", "examples"),
    ]
    return f"{contents['name']}: {', '.join(filter(None, facts)) or 'empty'}"


def set_page(contents: Json) -> str:
    """Every die, with the grid of its examples."""
    numberings = ",".join(f"{role}={letter}" for role, letter in contents["numberings"].items())
    parts = [set_line(contents), *(_die_grid(die) for die in contents["dice"])]
    parts += [f"Numberings: {numberings}"] * bool(numberings)
    parts += [f"Cancelling pairs: {contents['cancels']}"] * bool(contents["cancels"])
    return "\n\n".join(parts)


def die_title(die: Json) -> str:
    """The name, and whatever the name does not already say."""
    facts = [fact for fact in (die["colour"], die["shape"]) if fact and fact not in die["name"]]
    facts += [f"numbering {die['faces']}"] * die["faces"].isalpha()
    facts += [f"role {die['role']}"] * bool(die["role"])
    return f"{die['name']} ({', '.join(facts)})" if facts else str(die["name"])


def _die_grid(die: Json) -> str:
    grid = die["grid"]
    faces = [f"{face['logo']}={face['value']}" if face["logo"] else face["face"] for face in grid]
    rows = [["  face", *faces], ["  examples", *(face["examples"] or "-" for face in grid)]]
    if any(face["wanted"] for face in grid):
        rows.append(["  to add", *(face["wanted"] or "" for face in grid)])
    return f"{die_title(die)}\n{columns(rows)}"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}" if count else ""
