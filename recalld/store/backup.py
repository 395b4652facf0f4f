"""The store's backup, and recovery from a damaged store.

Cursors are restored with the turns, so whatever the logs still hold is read again.
"""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from recalld.errors import RecalldError
from recalld.model import Problem
from recalld.store import problems
from recalld.store.database import Database, damage

AREA = "store"
_SIDE_FILES = ("-wal", "-shm")
_BAD_VALUE = ("malformed JSON", "Could not decode to UTF-8")  # these have no code of their own


def backup_path(database: Path) -> Path:
    return database.with_name(f"{database.name}.backup")


def is_damage(error: BaseException) -> bool:
    """Whether an error says that the file is damaged, rather than busy, full or misused."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_bad_value = isinstance(error, sqlite3.OperationalError) and str(error).startswith(_BAD_VALUE)
    return is_bad_value or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unavailable(error: BaseException) -> bool:
    """Whether an error comes from the disk or its permissions, and leaves the store sound."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_CANTOPEN,
        sqlite3.SQLITE_BUSY,
    )


def unavailable(path: Path, error: BaseException) -> RecalldError:
    return RecalldError(
        f"Cannot write to {path}: {error}.",
        "Free some space on that disk, or make the folder writable. Nothing was lost.",
    )


def open_store(path: Path, now: float) -> Database:
    """Open the store, recovering it first if it is damaged."""
    # SQLite takes a missing or empty file for a new database, but one that has a backup is not.
    if backup_path(path).exists() and not (path.exists() and path.stat().st_size):
        path.touch(0o600)
        return recover(path, now)
    try:
        return Database(path)
    except sqlite3.DatabaseError as error:
        if is_unavailable(error):
            raise unavailable(path, error) from error
        if not is_damage(error):
            raise
    return recover(path, now)


def save(db: Database) -> None:
    """Replace the backup with a copy of the store, unless the copy turns out damaged."""
    target = backup_path(db.path)
    partial = target.with_name(f"{target.name}.partial")
    try:
        copy(db, partial)
        with closing(sqlite3.connect(partial)) as connection:
            _check(connection)
        os.replace(partial, target)
        # Erased text would otherwise linger in the write-ahead log.
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        remove(partial)


def save_after_erasing(db: Database) -> None:
    """Rebuild the store first. Even a secure delete leaves copies that SQLite had moved about."""
    db.vacuum()
    for before_upgrade in db.path.parent.glob(f"{db.path.name}.version-*"):
        before_upgrade.unlink()
    save(db)


def copy(db: Database, target: Path) -> None:
    remove(target)
    target.touch(0o600)
    with closing(sqlite3.connect(target)) as connection:
        db.connection.backup(connection)


def remove(database: Path) -> None:
    for suffix in ("", "-journal", *_SIDE_FILES):
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def recover(path: Path, now: float) -> Database:
    """Set a damaged store aside, and open its backup or else an empty store in its place."""
    stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime(now))
    aside = path.with_name(f"{path.name}.damaged-{stamp}")
    restored = path.with_name(f"{path.name}.restored")
    usable = _is_sound(backup_path(path))
    if usable:
        shutil.copy(backup_path(path), restored)
    shutil.copy(path, aside)
    for suffix in _SIDE_FILES:
        if os.path.exists(f"{path}{suffix}"):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    # The damaged file goes last, so a crash before this point only means recovering again.
    if usable:
        os.replace(restored, path)
    else:
        path.unlink()
    outcome = "The last backup was restored" if usable else "There was no sound backup"
    db = Database(path)
    problems.report(
        db,
        AREA,
        Problem(
            str(aside),
            f"The database was damaged or missing, and has been set aside. {outcome},"
            " and the logs on disk are read again.",
            "Check `recalld rules`, then delete the damaged file to clear this message.",
        ),
    )
    return db


def forget_deleted_damage(db: Database) -> None:
    for problem in problems.of_area(db, AREA):
        if not os.path.exists(problem.subject):
            problems.clear(db, AREA, problem.subject)


def _check(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damage("the database failed its integrity check")


def _is_sound(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with closing(sqlite3.connect(path)) as connection:
            _check(connection)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return False
    return True
