"""The evidence for and against lines. Triggers mark what each change affects."""

from collections.abc import Callable, Iterable, Mapping

from recalld.model import Observation, Source
from recalld.policy.match import Neighbour
from recalld.store import decisions
from recalld.store.database import Database, decode, encode

_COLUMNS = ", ".join(Observation._fields)
_INSERT = (
    f"INSERT INTO observations ({_COLUMNS}) VALUES ({', '.join('?' * len(Observation._fields))})"
)
# The newest observations compared under one key. It bounds the cost of one made of common words.
_NEIGHBOURS = 100


def add(db: Database, observations: Iterable[Observation]) -> None:
    db.execute_many(_INSERT, observations)


def add_one(db: Database, observation: Observation) -> Observation:
    return observation._replace(key=db.execute(_INSERT, *observation).lastrowid)


def change(db: Database, observation: Observation, **fields: object) -> None:
    """Set those of some fields that differ."""
    if new := {
        name: value for name, value in fields.items() if getattr(observation, name) != value
    }:
        columns = ", ".join(f"{name} = ?" for name in new)
        db.execute(
            f"UPDATE observations SET {columns} WHERE key = ?", *new.values(), observation.key
        )


def delete(db: Database, key: int | None) -> None:
    db.execute("DELETE FROM observations WHERE key = ?", key)


def unmatch(db: Database, observation: Observation) -> None:
    """It stays on its line, and looks for its like under its new words."""
    db.execute("UPDATE observations SET counts_for = NULL WHERE key = ?", observation.key)
    db.execute("DELETE FROM likeness WHERE observation = ?", observation.key)


def release(db: Database, line: int) -> None:
    """Drop what was imported for a line, and have the rest of its evidence matched afresh."""
    db.execute("DELETE FROM observations WHERE line = ? AND source = 'import'", line)
    db.execute("UPDATE observations SET line = NULL, counts_for = NULL WHERE line = ?", line)


def of_line(db: Database, line: int) -> list[Observation]:
    """Oldest first."""
    return _select(db, "counts_for = ? ORDER BY at, ref, strength, words", line)


def of_turn(db: Database, turn: int) -> list[Observation]:
    return _select(db, "turn = ? ORDER BY key", turn)


def in_project(db: Database, project: str, source: Source) -> list[Observation]:
    """This machine's own."""
    return _select(db, "project = ? AND source = ? AND machine = '' ORDER BY key", project, source)


def statements_in(db: Database, project: str) -> list[Observation]:
    """What was stated in a project's conversations."""
    stated = "project = ? AND source = 'turn' AND strength = 'statement' AND NOT withdrawn"
    return _select(db, f"{stated} ORDER BY key", project)


def corrected_in(db: Database, project: str) -> list[int]:
    """The lines that a project's corrections and reminders are evidence for."""
    return db.column(
        "SELECT DISTINCT counts_for FROM observations WHERE project = ? AND source = 'turn'"
        " AND strength IN ('correction', 'reminder') AND NOT withdrawn AND counts_for",
        project,
    )


def lines_in(db: Database, projects: Iterable[str]) -> list[int]:
    return db.column(
        "SELECT DISTINCT counts_for FROM observations"
        " WHERE project IN (SELECT value FROM json_each(?)) AND counts_for",
        encode(list(projects)),
    )


def refs_of(db: Database, line: int, source: Source) -> list[str]:
    return db.column(
        "SELECT ref FROM observations WHERE counts_for = ? AND source = ? AND ref != ''"
        " AND strength != 'objection' AND NOT withdrawn GROUP BY ref ORDER BY min(at), ref",
        *(line, source),
    )


def by_turn(db: Database, first: int, last: int) -> list[tuple[int, int, str, float]]:
    """The turn, line, strength and confidence of what a range of turns are evidence for."""
    rows = db.execute(
        "SELECT turn, counts_for, strength, confidence FROM observations WHERE turn BETWEEN ? AND ?"
        " AND counts_for AND strength != 'objection' AND NOT withdrawn ORDER BY key",
        *(first, last),
    )
    return list(map(tuple, rows))


def line_of(db: Database, observation: Observation) -> int | None:
    query = "SELECT coalesce(counts_for, line) FROM observations WHERE key = ?"
    line: int | None = db.value(query, observation.key)
    return line


def unmatched(db: Database, limit: int) -> list[Observation]:
    # Left to itself, SQLite sorts all that wait for each batch.
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM observations INDEXED BY observations_unmatched"
        " WHERE counts_for IS NULL ORDER BY at, ref, key LIMIT ?",
        limit,
    )
    return list(map(Observation._make, rows))


def neighbours(db: Database, keys: Iterable[int]) -> set[Neighbour]:
    rows = db.execute(
        "SELECT DISTINCT counts_for, strength, words, terms"
        " FROM json_each(?) AS wanted JOIN observations ON observations.key IN ("
        "   SELECT observation FROM likeness WHERE likeness.key = wanted.value"
        "   ORDER BY observation DESC LIMIT ?)",
        *(encode(list(keys)), _NEIGHBOURS),
    )
    return set(map(Neighbour._make, rows))


def place(db: Database, observation: Observation, line: int, keys: Iterable[int] = ()) -> None:
    """Make an observation evidence for a line, and findable under some keys."""
    db.execute(
        "UPDATE observations SET line = ?, counts_for = ?, terms = ? WHERE key = ?",
        *(line, decisions.successor(db, line, observation.project), observation.terms),
        observation.key,
    )
    rows = [(key, observation.key) for key in keys]
    db.execute_many("INSERT OR IGNORE INTO likeness VALUES (?, ?)", rows)


def follow_merges(db: Database, line: int) -> None:
    """Count a line's evidence where it now belongs, after a merge was made or undone."""
    for member in decisions.members(db, line):
        for project in db.column(
            "SELECT DISTINCT project FROM observations WHERE line = ?", member
        ):
            db.execute(
                "UPDATE observations SET counts_for = ?1"
                " WHERE line = ?2 AND project = ?3 AND counts_for != ?1",
                *(decisions.successor(db, member, project), member, project),
            )


def match_again(db: Database) -> None:
    """Have what was matched by its words look for its like again. Lines only ever unite."""
    db.execute(
        "UPDATE observations SET counts_for = NULL WHERE key IN (SELECT observation FROM likeness)"
    )
    db.execute("DELETE FROM likeness")


def match_anew(db: Database, will_change: Callable[[str], bool]) -> None:
    """Drop the terms of words that are about to change. Matching works them out again."""
    for key, words in db.execute(
        "SELECT key, words FROM observations WHERE words != ''"
    ).fetchall():
        if will_change(words):
            db.execute("UPDATE observations SET terms = '', counts_for = NULL WHERE key = ?", key)
            db.execute("DELETE FROM likeness WHERE observation = ?", key)


def witnesses(db: Database, observation: Observation) -> dict[str, str]:
    query = "SELECT witnesses FROM observations WHERE key = ?"
    return dict(decode(db.value(query, observation.key)))


def set_witnesses(db: Database, observation: Observation, found: Mapping[str, str]) -> None:
    update = "UPDATE observations SET witnesses = ?1 WHERE key = ?2 AND witnesses != ?1"
    db.execute(update, encode(found), observation.key)


def forget_project(db: Database, project: str, *sources: Source) -> None:
    """Erase a project's observations: this machine's from some sources, or all."""
    db.execute(
        "DELETE FROM observations WHERE project = ?1"
        " AND (?2 = '[]' OR machine = '' AND source IN (SELECT value FROM json_each(?2)))",
        *(project, encode(sources)),
    )


def _select(db: Database, clause: str, *parameters: object) -> list[Observation]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM observations WHERE {clause}", *parameters)
    return list(map(Observation._make, rows))
