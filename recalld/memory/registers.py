"""Promoted notes, in a register or in CLAUDE.local.md, and the sidecar that tracks their ids.

An entry is a one-line item, which may end in an id, or a block of fields that starts with
`**claim**`. One that is no longer true is marked where it stands, and never erased.
"""

import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from recalld.memory import markdown
from recalld.records import Confidence, Json

NAMES = ("preferences", "decisions", "projects", "people", "tech-stack", "open-loops")
WORKING = "CLAUDE.local.md"

_ID = re.compile(r"\^(tr[0-9a-f]{10})\b")
_FIELD = re.compile(r"\*\*(\w+)(?:\*\*:|:\*\*)\s*(.*)")
_DETAILS = frozenset({"confidence", "evidence", "last_verified", "superseded_by", "original_date"})
_CLOSED = re.compile(r"\[superseded\b|^\[x\]|^~~", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\[[^\]]*+\]|\([^)]*+\)|_[^_]*+_")


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    text: str
    id: str = ""
    active: bool = True
    long: bool = False
    verified: str = ""  # the long form's `last_verified`


def entries(text: str) -> list[Entry]:
    found: list[Entry] = []
    under_superseded = False
    for number, line in markdown.prose(text.split("\n")):
        if markdown.heading(line)[0]:
            under_superseded = bool(_CLOSED.search(line))
        item = markdown.item(line) or ""
        field = _FIELD.match(item or markdown.item(line.strip()) or line)
        name = field[1].lower() if field else ""
        if field and name in _DETAILS:
            if found and name == "last_verified":
                found[-1] = replace(found[-1], verified=field[2])
            elif found and name == "superseded_by":
                found[-1] = replace(found[-1], active=False)
            continue
        said = field[2] if field and name == "claim" else item
        identifier = _ID.search(said)
        said = _ID.sub("", said).removeprefix("[ ] ").strip()
        if said and not _PLACEHOLDER.fullmatch(said):
            active = not (under_superseded or _CLOSED.search(said))
            found.append(
                Entry(number, said, identifier[1] if identifier else "", active, name == "claim")
            )
    return found


def ids(text: str) -> set[str]:
    return set(_ID.findall(text))


def short_form(text: str, identifier: str) -> str:
    return f"- {text} ^{identifier}"


def long_form(text: str, confidence: Confidence, evidence: str, today: date) -> str:
    fields = {"claim": text, "confidence": confidence, "evidence": evidence, "last_verified": today}
    return "\n".join(f"- **{name}**: {value}" for name, value in fields.items())


def add(text: str | None, title: str, entry: str) -> str:
    text = text if text and text.strip() else f"# {title}\n"
    lines = text.rstrip().split("\n")
    headings = [line for _, line in markdown.prose(lines) if markdown.heading(line)[0]]
    if headings and _CLOSED.search(headings[-1]):
        return markdown.extend(text, f"## [current]\n{entry}")
    joins_list = markdown.item(lines[-1]) and not _FIELD.search(lines[-1]) and "\n" not in entry
    return markdown.extend(text, entry, gap=not joins_list)


def supersede(text: str, old: str, today: date, reason: str) -> str:
    """Mark each active entry that says `old`. Its id stays at the end of its line."""
    lines = text.split("\n")
    for entry in entries(text):
        if entry.active and entry.text == old:
            kept = _ID.sub("", lines[entry.line]).rstrip()
            identifier = f" ^{entry.id}" if entry.id else ""
            lines[entry.line] = f"{kept} [superseded: {today}] ({reason}){identifier}"
    return "\n".join(lines)


def read_metadata(text: str | None) -> Json:
    """The sidecar's content. Raises ValueError unless it is a JSON object."""
    try:
        content = json.loads(text) if text and text.strip() else {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if not isinstance(content, dict):
        raise ValueError("it is not a JSON object")
    return content


def with_metadata(text: str | None, identifier: str, file: str, now: float, status: str) -> str:
    content = read_metadata(text)
    stamp = f"{datetime.fromtimestamp(now, UTC):%Y-%m-%dT%H:%M:%SZ}"
    fresh = {
        "created_at": stamp,
        "pinned": False,
        "snoozed_until": None,
        "tier": "working" if file == WORKING else "register",
    }
    known = content.get(identifier)
    changed = {"last_reviewed_at": stamp, "status": status}
    content[identifier] = fresh | (known if isinstance(known, dict) else {}) | changed
    return json.dumps(content, indent=2, sort_keys=True) + "\n"
