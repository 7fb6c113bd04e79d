"""A QR code in the terminal."""

import segno
from rich.console import Console
from rich.text import Text


def print_qr(address: str) -> None:
    """Drawn with rich, which knows each Windows console. Coloured spaces print in any encoding."""
    console = Console(soft_wrap=True)
    if console.color_system is None:
        return  # A pipe or a file would get a page of blanks.
    for row in segno.make(address, error="l").matrix_iter(border=2):
        console.print(Text.assemble(*(("  ", "on black" if dark else "on bright_white") for dark in row)))
