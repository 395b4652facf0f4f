"""Turns, each with its assessment."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from recalld.model import Action, Agent, Assessment, Finding, Json, Turn
from recalld.store import meta
from recalld.store.database import Database, decode, encode

_SELECT = (
    "SELECT turns.*, (SELECT name FROM conversations WHERE key = turns.conversation) AS name"
    " FROM turns"
)
_EVIDENCE = "SELECT turn FROM observations WHERE counts_for = ? AND strength != 'objection'"
_DIRECTORY = "json_extract(turn, '$.directory')"
_TYPED = "coalesce(json_extract(turn, '$.unpasted'), json_extract(turn, '$.text'))"


@dataclass(frozen=True, slots=True)
class StoredTurn:
    key: int
    turn: Turn
    assessment: Assessment
    conversation: int
    conversation_name: str  # the id of its earliest session
    project: str
    read_at: float
    revision: int
    judged: bool
    dismissed: bool  # the user said that it is not evidence


class Typed(NamedTuple):
    key: int
    id: str
    revision: int
    conversation: int
    at: float
    text: str


def select(db: Database, clause: str, *parameters: object) -> Iterator[StoredTurn]:
    """The turns that an SQL clause picks. For the store's own modules."""
    return map(_decode, db.execute(f"{_SELECT} {clause}", *parameters))


def get(db: Database, key: int) -> StoredTurn | None:
    return next(select(db, "WHERE key = ?", key), None)


def everything(db: Database) -> Iterator[StoredTurn]:
    return select(db, "ORDER BY at, key")


def with_id(db: Database, turn_id: str) -> StoredTurn | None:
    return next(select(db, "WHERE id = ?", turn_id), None)


def of_line(db: Database, line: int, limit: int = -1, *, struck: bool = False) -> list[StoredTurn]:
    """A line's evidence, or what the user struck from it, newest first."""
    clause = f"WHERE key IN ({_EVIDENCE}) AND dismissed = ? ORDER BY at DESC, id LIMIT ?"
    return list(select(db, clause, line, struck, limit))


def of_line_in(db: Database, line: int, project: str) -> list[StoredTurn]:
    clause = f"WHERE key IN ({_EVIDENCE} AND project = ?) AND NOT dismissed ORDER BY at DESC, id"
    return list(select(db, clause, line, project))


def latest_conversation(db: Database, project: str) -> list[StoredTurn]:
    latest = "SELECT conversation FROM turns WHERE project = ? ORDER BY at DESC, key DESC LIMIT 1"
    clause = f"WHERE conversation = ({latest}) AND project = ? ORDER BY at, key"
    return list(select(db, clause, project, project))


def recent(db: Database, projects: Sequence[str], limit: int) -> list[StoredTurn]:
    among = "project IN (SELECT value FROM json_each(?))"
    clause = f"WHERE {among} ORDER BY at DESC, key DESC LIMIT ?"
    return list(select(db, clause, encode(projects), limit))


def typed(db: Database, key: int | None) -> str:
    return db.value(f"SELECT {_TYPED} FROM turns WHERE key = ?", key) or ""


def typed_in(db: Database, project: str, after_revision: int = 0) -> Iterator[Typed]:
    """Only the words of a project's turns, since most need no closer look."""
    rows = db.execute(
        f"SELECT key, id, revision, conversation, at, {_TYPED}"
        " FROM turns WHERE project = ? AND revision > ? AND NOT dismissed",
        *(project, after_revision),
    )
    return map(Typed._make, rows)


def projects_since(db: Database, revision: int) -> list[str]:
    return db.column(
        "SELECT DISTINCT project FROM turns INDEXED BY turns_by_revision WHERE revision > ?",
        revision,
    )


def page(db: Database, after: int, limit: int) -> list[StoredTurn]:
    """Turns in the order of their keys."""
    return list(select(db, "WHERE key > ? ORDER BY key LIMIT ?", after, limit))


def unobserved(db: Database, limit: int) -> list[StoredTurn]:
    return list(select(db, "WHERE unobserved ORDER BY at, id LIMIT ?", limit))


def last_key(db: Database) -> int:
    return int(db.value("SELECT max(key) FROM turns") or 0)


def latest_revision(db: Database) -> int:
    highest = db.value("SELECT max(revision) FROM turns") or 0
    return int(max(highest, meta.get(db, "deleted revision", 0)))


def counts(db: Database) -> dict[str, int]:
    return {
        "turns": db.value("SELECT count(*) FROM turns"),
        "friction": db.value("SELECT count(*) FROM turns WHERE friction"),
    }


def save(
    db: Database,
    assessed: Sequence[tuple[Turn, Assessment]],
    conversation: int,
    project: str,
    now: float,
) -> int:
    """Add turns, or complete the stored ones from a later reading. Returns how many were new."""
    revision, new = latest_revision(db), 0
    for turn, assessment in assessed:
        revision += 1
        added = db.execute(
            "INSERT INTO turns (agent, id, conversation, project, at, read_at, revision,"
            " unobserved, turn, friction, worth_judging, assessment)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            *(turn.agent, turn.id, conversation, project, turn.at, now, revision),
            bool(assessment.findings),
            encode(turn),
            *_assessment_columns(assessment),
        ).rowcount
        new += added
        if not added:
            (stored,) = select(db, "WHERE agent = ? AND id = ?", turn.agent, turn.id)
            _complete(db, stored, turn, assessment)
    return new


def set_assessment(db: Database, key: int, assessment: Assessment) -> None:
    db.execute(
        "UPDATE turns SET friction = ?, worth_judging = ?, assessment = ?,"
        " revision = ?, unobserved = 1 WHERE key = ?",
        *_assessment_columns(assessment),
        latest_revision(db) + 1,
        key,
    )


def set_verdict(db: Database, key: int, assessment: Assessment, version: int) -> None:
    """Put the assessment of a version of the judge's prompt in place of the screen's."""
    with db.transaction():
        set_assessment(db, key, assessment)
        db.execute("UPDATE turns SET judged = ? WHERE key = ?", version, key)


def mark_observed(db: Database, keys: Iterable[int]) -> None:
    db.execute_many("UPDATE turns SET unobserved = 0 WHERE key = ?", [(key,) for key in keys])


def observe_again(db: Database) -> None:
    found = "json_array_length(assessment, '$.findings')"
    db.execute(f"UPDATE turns SET unobserved = 1 WHERE {found}")


def set_dismissed(db: Database, key: int, dismissed: bool = True) -> None:
    db.execute("UPDATE turns SET dismissed = ?, unobserved = 1 WHERE key = ?", dismissed, key)


def drop_neutral(db: Database, read_before: float) -> int:
    evidence = (
        "SELECT 1 FROM observations JOIN lines ON lines.key = counts_for"
        " WHERE turn = turns.key AND (strength != 'mention' OR lines.id != '')"
    )
    neutral = f"NOT (friction OR unobserved OR dismissed OR EXISTS ({evidence}))"
    return _delete(db, f"{neutral} AND read_at < ?", read_before)


def withdraw(db: Database, agent: Agent, ids: Sequence[str]) -> int:
    """Delete turns that were taken back, and with them their evidence."""
    among = "agent = ? AND id IN (SELECT value FROM json_each(?))"
    return _delete(db, among, agent, encode(ids)) if ids else 0


def forget_project(db: Database, project: str) -> int:
    return _delete(db, "project = ?", project)


def directories(db: Database) -> list[str]:
    return db.column(f"SELECT DISTINCT {_DIRECTORY} FROM turns")


def forget_directory(db: Database, directory: str) -> int:
    return _delete(db, f"{_DIRECTORY} = ?", directory)


def _delete(db: Database, condition: str, *parameters: object) -> int:
    with db.transaction():
        # Revisions must never be used twice, even if the newest turn goes.
        meta.put(db, "deleted revision", latest_revision(db))
        return db.execute(f"DELETE FROM turns WHERE {condition}", *parameters).rowcount


def _complete(db: Database, stored: StoredTurn, turn: Turn, assessment: Assessment) -> None:
    # A fork's copy may be dated later than the original, or lack some of the words around it.
    gain = _context_size(turn) - _context_size(stored.turn)
    at = min(turn.at, stored.turn.at)
    # A newer reader may tell the person's words from their envelope better.
    is_reworded = turn.typed != stored.turn.typed
    if gain <= 0 and at == stored.turn.at and not is_reworded:
        return
    if gain < 0 and not is_reworded:
        turn, assessment = stored.turn, stored.assessment
    db.execute(
        "UPDATE turns SET at = ?, turn = ? WHERE key = ?",
        at,
        encode(replace(turn, at=at)),
        stored.key,
    )
    set_assessment(db, stored.key, stored.assessment if stored.judged else assessment)


def _context_size(turn: Turn) -> int:
    return len(turn.before) + len(turn.thinking) + len(turn.reply) + bool(turn.action)


def _assessment_columns(assessment: Assessment) -> tuple[object, ...]:
    return assessment.friction, assessment.worth_judging, encode(assessment)


def _decode(row: sqlite3.Row) -> StoredTurn:
    turn = decode(row["turn"])
    turn["action"] = Action(**turn["action"]) if turn["action"] else None
    return StoredTurn(
        key=row["key"],
        turn=Turn(**turn),
        assessment=_assessment(decode(row["assessment"])),
        conversation=row["conversation"],
        conversation_name=row["name"],
        project=row["project"],
        read_at=row["read_at"],
        revision=row["revision"],
        judged=bool(row["judged"]),
        dismissed=bool(row["dismissed"]),
    )


def _assessment(stored: Json) -> Assessment:
    findings = stored.get("findings", ())
    return Assessment(
        score=stored["score"],
        friction=stored["friction"],
        self_suspect=stored["self_suspect"],
        severe=stored["severe"],
        signals=tuple(stored["signals"]),
        worth_judging=stored["worth_judging"],
        findings=tuple(Finding(**f | {"terms": tuple(f.get("terms", ()))}) for f in findings),
    )
