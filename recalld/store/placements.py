"""What was offered to each project, and what was decided. All of it can be worked out again."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from recalld.model import EVERY_PROJECT, Hold, Placement
from recalld.store.database import Database, decode, encode


@dataclass(frozen=True, slots=True)
class Placed:
    placement: Placement
    since: float | None  # when it began to load
    files: Sequence[str] | None  # None until they have been written

    @property
    def is_given(self) -> bool:
        """Whether it loads, and its files were not refused."""
        return self.placement.loaded and self.files != []


def offers_to(db: Database, project: str) -> list[Placement]:
    offered = db.column("SELECT offer FROM offers WHERE project = ? ORDER BY line, rowid", project)
    return list(map(_placement, offered))


def swap_offers(db: Database, line: int, offers: Sequence[Placement]) -> list[Placement]:
    """Keep a line's offers, and return those that it had."""
    before = list(map(_placement, db.column("SELECT offer FROM offers WHERE line = ?", line)))
    if before != list(offers):
        db.execute("DELETE FROM offers WHERE line = ?", line)
        rows = [(offer.project, line, encode(offer)) for offer in offers]
        db.execute_many("INSERT INTO offers VALUES (?, ?, ?)", rows)
    return before


def in_project(db: Database, project: str) -> list[Placed]:
    return _select(db, "project = ? ORDER BY line", project)


def loaded_in(db: Database, project: str) -> list[Placed]:
    return _select(db, "project = ? AND since IS NOT NULL ORDER BY line", project)


def ids_in(db: Database, project: str) -> dict[str, int]:
    """The keys of the lines that were offered to a project, by their ids."""
    query = "SELECT id, line FROM placements JOIN lines ON lines.key = line WHERE project = ?"
    return dict(db.execute(query, project).fetchall())


def count_held(db: Database, project: str, hold: Hold) -> int:
    query = "SELECT count(*) FROM placements WHERE project = ? AND hold = ?"
    return int(db.value(query, project, hold))


def for_all_projects(db: Database) -> list[Placed]:
    """Less those that each project is given by itself."""
    return _select(db, "project = ? AND hold != 'elsewhere' ORDER BY line", EVERY_PROJECT)


def of_line(db: Database, line: int) -> list[Placed]:
    return _select(db, "line = ? ORDER BY project", line)


def waiting(db: Database) -> list[Placed]:
    return _select(db, "waits ORDER BY line, project")


def in_own_files(db: Database) -> list[Placed]:
    """Those that some agent has from an instruction file of the user's."""
    return _select(db, "json_array_length(placement, '$.read_by') ORDER BY line, project")


def everything(db: Database) -> list[Placed]:
    return _select(db, "1 ORDER BY line, project")


def excepted(db: Database, *, but_in: Collection[str] = ()) -> set[int]:
    """The lines for all projects that fare differently in some."""
    rows = db.execute("SELECT project, line FROM placements WHERE is_exception")
    return {line for project, line in rows if project not in but_in}


def stranded(db: Database) -> list[int]:
    """The lines that have earned loading, but only in places that get no files."""
    return db.column(
        "SELECT DISTINCT line FROM placements WHERE hold = 'no files'"
        " EXCEPT SELECT line FROM placements WHERE since IS NOT NULL"
        " AND line IN (SELECT line FROM placements WHERE hold = 'no files')"
    )


def replace(
    db: Database, project: str, placements: Iterable[Placement], now: float
) -> list[Placement]:
    """Returns, as they were, those that loaded and no longer do."""
    unloaded = []
    before = {placed.placement.line: placed for placed in in_project(db, project)}
    for placement in placements:
        old = before.pop(placement.line, None)
        if old and old.placement == placement:
            continue
        if old and old.placement.loaded and not placement.loaded:
            unloaded.append(old.placement)
        is_same = old and old.placement.loaded and old.placement.text == placement.text
        since = (old.since if old and is_same else now) if placement.loaded else None
        files = encode(old.files) if old and is_same and old.files is not None else None
        db.execute(
            "INSERT OR REPLACE INTO placements VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(project, placement.line, encode(placement), placement.waits, placement.is_exception),
            *(placement.hold, since, files),
        )
    gone = [(project, line) for line in before]
    db.execute_many("DELETE FROM placements WHERE project = ? AND line = ?", gone)
    return unloaded + [old.placement for old in before.values() if old.placement.loaded]


def set_files(db: Database, project: str, files: Mapping[int, Sequence[str]]) -> None:
    """Note the files that now hold each line. The others are in none."""
    for line in db.column("SELECT line FROM placements WHERE project = ?", project):
        db.execute(
            "UPDATE placements SET files = ?1 WHERE project = ?2 AND line = ?3 AND files IS NOT ?1",
            *(encode(files.get(line, ())), project, line),
        )


def forget_project(db: Database, project: str) -> None:
    db.execute("DELETE FROM offers WHERE project = ?", project)
    db.execute("DELETE FROM placements WHERE project = ?", project)


def _select(db: Database, clause: str, *parameters: object) -> list[Placed]:
    rows = db.execute(f"SELECT placement, since, files FROM placements WHERE {clause}", *parameters)
    return [Placed(_placement(text), since, files and decode(files)) for text, since, files in rows]


def _placement(text: str) -> Placement:
    fields = decode(text)
    lists = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    return Placement(**fields | lists)
