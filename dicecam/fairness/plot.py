"""Dice side by side, as an SVG picture. Bars show how often a face came up against its fair share."""

import textwrap
from collections.abc import Sequence
from math import ceil
from xml.etree.ElementTree import Element, SubElement, tostring

from dicecam.fairness.report import FaceCount, Finding, Report

_WIDTH, _HEIGHT, _FOOT = 420, 270, 44
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 408, 62, 228
"""The edges of the bars within one die's panel."""
_MOST_LABELS = 20
_PAPER, _INK, _MUTED, _GRID, _BAR, _ALARM = "#14201b", "#f1f5f2", "#a7b8b0", "#2f433a", "#b98f2f", "#ff8a73"
_KEY = "100% is a face's fair share. The whiskers hold the true shares of all of a die's faces, at 95%."


def plot(dice: Sequence[tuple[str, Report]], columns: int = 3) -> str:
    """Takes each die's label and report. All the panels have one scale."""
    columns = ceil(len(dice) / ceil(len(dice) / columns))
    width, height = columns * _WIDTH, ceil(len(dice) / columns) * _HEIGHT + _FOOT
    size = {"width": width, "height": height}
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    svg.attrib |= {"font-family": "system-ui, sans-serif", **{key: str(it) for key, it in size.items()}}
    _add(svg, "rect", fill=_PAPER, **size)
    # Early whiskers reach far above every bar, and are cut off so as not to flatten them.
    scale = ceil(
        2
        * max(
            max(1.5, _share(face, report) / face.expected_share, min(face.high / face.expected_share, 2.5))
            for _, report in dice
            for face in report.faces
        )
    )
    for place, (label, report) in enumerate(dice):
        row, column = divmod(place, columns)
        panel = _add(svg, "g", transform=f"translate({column * _WIDTH} {row * _HEIGHT})")
        _draw_die(panel, label, report, scale / 2)
    for row, line in enumerate(textwrap.wrap(_KEY, 54 * columns)):
        _write(svg, line, _LEFT, height - _FOOT + 16 * (row + 1), 12, _MUTED)
    return tostring(svg, encoding="unicode")


def _draw_die(panel: Element, label: str, report: Report, tallest: float) -> None:
    def y(times: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * min(times / tallest, 1), 1)

    is_biased = report.finding is Finding.EVIDENCE_OF_BIAS
    _write(panel, _shortened(label, 36), _LEFT, 26, 17, _INK).set("font-weight", "700")
    _write(panel, _caption(report), _LEFT, 46, 13, _ALARM if is_biased else _MUTED)
    for percent in range(0, round(100 * tallest) + 1, 50 if tallest <= 3 else 100 * ceil(tallest / 5)):
        _add(panel, "path", d=f"M{_LEFT} {y(percent / 100)}H{_RIGHT}", stroke=_GRID)
        _write(panel, f"{percent}%", _LEFT - 5, y(percent / 100) + 4, 11, _MUTED, "end")
    step = (_RIGHT - _LEFT) / len(report.faces)
    for place, face in enumerate(report.faces):
        x, fair = round(_LEFT + (place + 0.5) * step, 1), face.expected_share
        paint = _ALARM if is_biased and not face.low <= fair <= face.high else _BAR
        bar = _add(panel, "path", d=f"M{x} {y(0)}V{y(_share(face, report) / fair)}", stroke=paint)
        bar.set("stroke-width", f"{0.72 * step:.1f}")
        _add(bar, "title").text = f"{face.face} came up {face.count} times"
        if report.rolls:
            _add(panel, "path", d=f"M{x} {y(face.low / fair)}V{y(face.high / fair)}", stroke=_INK)
        if place % ceil(len(report.faces) / _MOST_LABELS) == 0:
            name = "+".join(word[:3] for word in face.face.split("+")) if isinstance(face.face, str) else ""
            _write(panel, name or str(face.face), x, _BOTTOM + 16, 10 if name else 12, _INK, "middle")
            _write(panel, str(face.count), x, _BOTTOM + 30, 9, _MUTED, "middle")
    _add(panel, "path", d=f"M{_LEFT} {y(1)}H{_RIGHT}", stroke=_INK).set("stroke-dasharray", "5 4")


def _caption(report: Report) -> str:
    if report.finding is Finding.TOO_FEW_ROLLS or report.p_value is None:
        return f"{report.rolls} of {report.needed} rolls"
    p_value = "p < 0.0001" if report.p_value < 0.0001 else f"p = {report.p_value:.4f}"
    finding = report.finding.replace("-", " ")
    return f"{report.rolls} rolls: {finding} ({'sequential, ' * report.sequential}{p_value})"


def _share(face: FaceCount, report: Report) -> float:
    return face.count / max(report.rolls, 1)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}\u2026"


def _write(
    parent: Element, text: str, x: float, y: float, size: int, paint: str, anchor: str = "start"
) -> Element:
    element = _add(parent, "text", x=x, y=y, fill=paint)
    element.attrib |= {"font-size": str(size), "text-anchor": anchor}
    element.text = text
    return element


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
