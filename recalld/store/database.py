"""The connection to the store, and the version of its schema."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import orjson

from recalld.errors import SetupError

# A migration that was released never changes.
MIGRATIONS = Path(__file__).with_name("migrations")
VERSION = 2


def encode(value: object) -> str:
    """A record or plain value as the JSON text that a column holds."""
    return orjson.dumps(value).decode()


def decode(text: str) -> Any:
    """The value in a JSON column. Text that is no JSON means that the store is damaged."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    try:
        return json.loads(text)  # which takes the lone surrogates of a name that is not UTF-8
    except (ValueError, TypeError):
        raise damage("a row holds malformed JSON") from None


def damage(reason: str) -> sqlite3.DatabaseError:
    """An error like SQLite's own for a damaged file."""
    error = sqlite3.DatabaseError(reason)
    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
    return error


class Database:
    """One connection. Threads may share it, one at a time."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path
        self.closed = False
        if not (read_only or path.exists()):
            path.touch(0o600)
        self.connection = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode={'ro' if read_only else 'rwc'}",
            uri=True,
            isolation_level=None,
            check_same_thread=False,
            timeout=30,
        )
        self.connection.row_factory = sqlite3.Row
        try:
            self._refuse_newer()
            if read_only:
                self.execute("PRAGMA cache_size = 20")  # pages, since it is soon closed
            else:
                self._prepare()
        except BaseException:
            self.close()
            raise

    def execute(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

    def row(self, sql: str, *parameters: object) -> sqlite3.Row | None:
        row: sqlite3.Row | None = self.execute(sql, *parameters).fetchone()
        return row

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.row(sql, *parameters)
        return row[0] if row else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all of the block's changes or none. Transactions nest."""
        outermost = not self.connection.in_transaction
        self.execute("SAVEPOINT work")
        try:
            yield
            self.execute("RELEASE work")
        except BaseException:
            # On a full disk SQLite has rolled back by itself.
            if self.connection.in_transaction and outermost:
                self.execute("ROLLBACK")
            elif self.connection.in_transaction:
                self.execute("ROLLBACK TO work")
                self.execute("RELEASE work")
            raise

    def vacuum(self) -> None:
        self.execute("PRAGMA temp_store = FILE")  # it makes a copy of the whole store
        try:
            self.execute("VACUUM")
        finally:
            self.execute("PRAGMA temp_store = MEMORY")

    def release_memory(self) -> None:
        self.execute("PRAGMA shrink_memory")

    def close(self) -> None:
        self.closed = True
        self.connection.close()

    def _refuse_newer(self) -> None:
        found = self.value("PRAGMA user_version")
        if found > VERSION:
            raise SetupError(
                f"{self.path} is from a newer recalld (format {found}; this one reads {VERSION}).",
                "Upgrade recalld. The file was not changed.",
            )

    def _prepare(self) -> None:
        self.execute("PRAGMA journal_mode = WAL")
        # A power cut may lose the last commits but never half of one, and the logs are read again.
        self.execute("PRAGMA synchronous = NORMAL")
        # Each checkpoint waits for the disk, so a first read should make few.
        self.execute("PRAGMA wal_autocheckpoint = 8000")
        self.execute("PRAGMA secure_delete = ON")
        self.execute("PRAGMA temp_store = MEMORY")  # or each trigger may write a journal to disk
        self.execute("PRAGMA foreign_keys = ON")
        if (found := self.value("PRAGMA user_version")) < VERSION:
            self._migrate(found)

    def _migrate(self, found: int) -> None:
        """Each version is made in one transaction, so a kill leaves the one before it whole."""
        if found:
            self._keep_copy(self.path.with_name(f"{self.path.name}.version-{found}"))
        for version in range(found + 1, VERSION + 1):
            scripts = sorted((MIGRATIONS / f"{version:03}").glob("*.sql"))
            body = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
            self.connection.executescript(f"BEGIN;\n{body}")
            if (MIGRATIONS / f"version{version}.py").exists():
                import_module(f"{__package__}.migrations.version{version}").convert(self.connection)
            self.execute(f"PRAGMA user_version = {version}")
            self.execute("COMMIT")

    def _keep_copy(self, copy: Path) -> None:
        partial = copy.with_name(f"{copy.name}.partial")
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with closing(sqlite3.connect(partial)) as connection:
            self.connection.backup(connection)
        partial.replace(copy)
