"""Small values that belong to no table, such as the time of the last daily run."""

from typing import Any

from recalld.store.database import Database, decode, encode


def get(db: Database, key: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM meta WHERE key = ?", key)
    return default if stored is None else decode(stored)


def put(db: Database, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, encode(value))
