"""A roll in words."""

from dicecam.table.roll import Record
from dicecam.text import one_line


def headline(record: Record) -> str:
    mark = " [undone]" if record.get("undone") else " [corrected]" if record.get("corrected") else ""
    return one_line(record["headline"]) + mark + (" [held]" if record.get("held") else "")


def line(record: Record) -> str:
    """The verdict with its dice: "CRITICAL HIT: white 44 beats red 36   (black 41, white 44, red 36)"."""
    return f"{headline(record)}   ({one_line(record['summary'])})" if record["summary"] else headline(record)


def paragraph(record: Record) -> str:
    """The line, with anything that the table should know beneath it."""
    remarks = [*record["warnings"], *record.get("notes", ())]
    return "\n".join([line(record), *(f"  note: {one_line(remark)}" for remark in remarks)])
