"""What the module says over its socket."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

_Denomination = Literal["d4", "d6", "d8", "d10", "d12", "d20", "d100"]
_Words = Annotated[str, Field(max_length=200)]
_PUBLIC_MODES = ("publicroll", "public", "ic")


class Ask(BaseModel):
    """The empty places in Foundry's dialog. Later asks for the same `roll` add dice to it."""

    type: Literal["ask"]
    id: int
    roll: int
    dice: Annotated[dict[_Denomination, Annotated[int, Field(ge=1, le=999)]], Field(min_length=1)]
    whole: bool = True
    """False if Foundry already has some of the formula's dice."""
    formula: _Words = ""
    label: _Words = ""
    who: _Words = ""
    mode: _Words
    """Foundry's word for who may see the roll, or "unknown"."""

    @property
    def is_public(self) -> bool:
        return self.mode in _PUBLIC_MODES


class Total(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    type: Literal["total"]
    roll: int
    total: float
    unused: _Words = ""
    """The dice that Foundry did not count: "d20=7"."""


class Public(BaseModel):
    """The roll has been posted to the chat for everybody."""

    type: Literal["public"]
    roll: int


class Cancel(BaseModel):
    type: Literal["cancel"]
    roll: int


Message = Ask | Total | Public | Cancel
parse_message = TypeAdapter[Message](Annotated[Message, Field(discriminator="type")]).validate_json
