"""What the judge has spent, what waits for it, and the lessons that it has named."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from recalld.store import turns
from recalld.store.database import Database, encode
from recalld.store.turns import StoredTurn

_WAITING = "worth_judging AND NOT judged AND NOT dismissed"
_NOT_WITHHELD = "key NOT IN (SELECT turn FROM delayed_turns WHERE withheld)"
_AMONG = "IN (SELECT value FROM json_each(?))"
_KEPT_CALLS = 10_000


@dataclass(frozen=True, slots=True)
class OwnLesson:
    name: str
    summary: str
    compared: bool  # with the other lessons, in search of a paraphrase
    conversations: int


def spent(db: Database, day: str, job: str = "") -> int:
    query = "SELECT total(tokens) FROM calls WHERE day = ? AND ? IN ('', job)"
    return int(db.value(query, day, job))


def excess(db: Database, day: str) -> int:
    """The most by which a call's real cost passed its estimate that day."""
    return int(db.value("SELECT max(excess) FROM calls WHERE day = ?", day) or 0)


def reserve(db: Database, day: str, job: str, tokens: int) -> int:
    """Charge for a call before it is made, so that a crash cannot make it free."""
    insert = "INSERT INTO calls (day, job, tokens) VALUES (?, ?, ?)"
    key = db.execute(insert, day, job, tokens).lastrowid or 0
    db.execute("DELETE FROM calls WHERE key < ? AND day < ?", key - _KEPT_CALLS, day)
    return key


def settle(db: Database, call: int, tokens: int, over: int) -> None:
    db.execute("UPDATE calls SET tokens = ?, excess = ? WHERE key = ?", tokens, over, call)


def turns_ever(db: Database) -> int:
    return int(db.value("SELECT max(key) FROM turns") or 0)


def waiting_by_project(db: Database) -> dict[str, int]:
    query = f"SELECT project, count(*) FROM turns WHERE {_WAITING} AND {_NOT_WITHHELD} GROUP BY 1"
    return dict(db.execute(query).fetchall())


def waiting(db: Database, projects: Sequence[str], limit: int) -> list[tuple[StoredTurn, int]]:
    """Turns to judge, each with its misses: the least missed first, and then the newest."""
    misses = dict(db.execute("SELECT turn, misses FROM delayed_turns WHERE misses").fetchall())
    found = turns.select(
        db,
        f"WHERE key IN (SELECT key FROM turns LEFT JOIN delayed_turns ON delayed_turns.turn = key"
        f" WHERE {_WAITING} AND project {_AMONG} AND withheld IS NOT 1"
        " ORDER BY coalesce(misses, 0), at DESC, id LIMIT ?)",
        encode(projects),
        limit,
    )
    paired = [(stored, misses.get(stored.key, 0)) for stored in found]
    return sorted(paired, key=lambda pair: (pair[1], -pair[0].turn.at, pair[0].turn.id))


def note_miss(db: Database, turn: int) -> None:
    db.execute(
        "INSERT INTO delayed_turns (turn, misses) SELECT key, 1 FROM turns WHERE key = ?"
        " ON CONFLICT DO UPDATE SET misses = misses + 1",
        turn,
    )


def withhold(db: Database, turn: int) -> None:
    db.execute("INSERT OR REPLACE INTO delayed_turns (turn, withheld) VALUES (?, 1)", turn)


def clear_delays(db: Database) -> None:
    db.execute("DELETE FROM delayed_turns")


def note_verdict(db: Database, turn: int, preference: str) -> None:
    db.execute("DELETE FROM delayed_turns WHERE turn = ?", turn)
    if preference:
        db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", turn, preference)


def preference(db: Database, turn: int) -> str | None:
    """The lasting preference that the judge found in a turn: "" for none, None if unjudged."""
    text: str | None = db.value(
        "SELECT coalesce(text, '') FROM turns LEFT JOIN preferences ON preferences.turn = key"
        " WHERE key = ? AND judged",
        turn,
    )
    return text


def lesson_projects(db: Database) -> list[str]:
    return db.column("SELECT DISTINCT project FROM lessons ORDER BY project")


def lessons(db: Database, projects: Sequence[str]) -> list[OwnLesson]:
    """The lessons that some projects' turns teach, the most taught and most recent first."""
    rows = db.execute(
        "SELECT name, min(summary), max(compared), count(DISTINCT conversation) AS conversations"
        " FROM lessons JOIN turns ON lesson = name AND lesson != ''"
        f" AND turns.project = lessons.project WHERE lessons.project {_AMONG}"
        " GROUP BY name ORDER BY conversations DESC, max(at) DESC, name",
        encode(projects),
    )
    return [OwnLesson(name, summary, bool(done), count) for name, summary, done, count in rows]


def add_lesson(db: Database, project: str, name: str, summary: str) -> None:
    db.execute("INSERT OR IGNORE INTO lessons VALUES (?, ?, ?, 0)", project, name, summary)


def mark_compared(db: Database, projects: Sequence[str], names: Iterable[str]) -> None:
    update = f"UPDATE lessons SET compared = 1 WHERE project {_AMONG} AND name {_AMONG}"
    db.execute(update, encode(projects), encode(list(names)))


def teaching(db: Database, projects: Sequence[str], name: str) -> list[StoredTurn]:
    clause = f"WHERE lesson = ? AND lesson != '' AND project {_AMONG}"
    return list(turns.select(db, clause, name, encode(projects)))


def drop_lesson(db: Database, projects: Sequence[str], name: str) -> None:
    db.execute(f"DELETE FROM lessons WHERE name = ? AND project {_AMONG}", name, encode(projects))


def wanting_words(db: Database) -> list[str]:
    """Rules with no words that may load, unless the model was asked and nothing has changed."""
    return db.column(
        "SELECT id FROM rules JOIN clusters ON clusters.key = cluster"
        " LEFT JOIN wordings ON wordings.rule = id"
        " WHERE clusters.sessions > 0 AND json_extract(rules.rule, '$.merged_into') = ''"
        " AND (status = 'observing'"
        "  AND coalesce(json_extract(rules.rule, '$.phrasing.wording'), 'own') = 'own'"
        "  OR status = 'hot' AND json_extract(rules.rule, '$.needs_phrasing'))"
        " AND (attempts IS NOT json_array_length(rules.rule, '$.attempts')"
        "  OR wordings.sessions < clusters.sessions)"
        " ORDER BY status = 'hot' DESC, clusters.sessions DESC, number"
    )


def note_wording(db: Database, rule: str, attempts: int, sessions: int) -> None:
    db.execute("INSERT OR REPLACE INTO wordings VALUES (?, ?, ?)", rule, attempts, sessions)


def forget_project(db: Database, project: str) -> None:
    db.execute("DELETE FROM lessons WHERE project = ?", project)
