"""Fits a set's classifier, and caches the fit so that the next start is quick."""

import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from dicecam.errors import DicecamError
from dicecam.files import write_atomically
from dicecam.paths import home
from dicecam.sets.die_kinds import DieKind
from dicecam.sets.examples import KeptExample, digest
from dicecam.vision.teaching import (
    DescribedExample,
    Description,
    Specialist,
    TaughtKind,
    describe_example,
    fingerprint,
)

Progress = Callable[[int], None]
_FITS_KEPT = 20
_DESCRIPTIONS_KEPT = 1000
_FIT_VERSION = 2
"""Goes up whenever what is fitted changes, so that no older fit is taken from the cache."""


def teaching_material(
    kinds: Sequence[DieKind], examples: Sequence[KeptExample], progress: Progress | None = None
) -> tuple[list[TaughtKind], list[DescribedExample]]:
    described = []
    for example in examples:
        picture = KeptExample("", 0, example.jpeg, example.top, "")
        described.append(DescribedExample(example.kind, example.face, _described(picture)))
        if progress:
            progress(1)
    return _taught_kinds(kinds, examples), described


@lru_cache(maxsize=_DESCRIPTIONS_KEPT)
def _described(picture: KeptExample) -> Description:
    """Kept, because a lesson fits the same pictures again after every throw."""
    return describe_example(picture.decoded())


def specialist_for(
    kinds: Sequence[DieKind], examples: Sequence[KeptExample], progress: Progress | None = None
) -> Specialist:
    taught = _taught_kinds(kinds, examples)
    key = digest(
        repr((_FIT_VERSION, fingerprint(), taught, list(examples))).encode(),
        *(each.jpeg for each in examples),
    )
    path = home() / "fits" / f"{key}.npz"
    # The cache is only ever a short cut: whatever is wrong with it, the pictures are still there.
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file, allow_pickle=False) as arrays,
    ):
        return Specialist.from_arrays(taught, dict(arrays))
    specialist = Specialist.fit(*teaching_material(kinds, examples, progress))
    with suppress(OSError, DicecamError):
        _keep(specialist, path)
    return specialist


def _taught_kinds(kinds: Sequence[DieKind], examples: Sequence[KeptExample]) -> list[TaughtKind]:
    names = {example.kind for example in examples}
    return [
        TaughtKind(
            kind.name, kind.shape, kind.colour, kind.role, kind.faces, kind.pictured, len(kind.markings)
        )
        for kind in kinds
        if kind.name in names
    ]


def _keep(specialist: Specialist, path: Path) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, **specialist.to_arrays())  # type: ignore[arg-type]
    write_atomically(path, buffer.getvalue())
    for old in sorted(path.parent.glob("*.npz"), key=lambda fit: fit.stat().st_mtime)[:-_FITS_KEPT]:
        old.unlink()
