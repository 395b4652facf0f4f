"""The daily log, `memory/daily/YYYY-MM-DD.md`, to which every note goes first."""

import re
from datetime import datetime

from recalld.memory import markdown

SECTIONS = ("Decisions", "Corrections", "Commitments", "Open Loops", "Notes")

_TIMED = re.compile(r"\[\d\d?:\d\d\]\s+(?!\[superseded)(.+)")


def add(text: str | None, now: datetime, section: str, note: str) -> str:
    if not (text and text.strip()):
        text = "\n\n".join([f"# {now:%Y-%m-%d}", *(f"## {name}" for name in SECTIONS)]) + "\n"
    return markdown.add_to_section(text, section, f"[{now:%H:%M}] {note}")


def notes(text: str) -> list[str]:
    """A day's notes, in the order of their times."""
    lines = (markdown.item(line) or line for _, line in markdown.prose(text.split("\n")))
    timed = [found for line in lines if (found := _TIMED.match(line))]
    return [found[1] for found in sorted(timed, key=lambda found: found[0].partition("]")[0])]
