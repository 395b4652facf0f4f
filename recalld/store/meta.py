"""Small values that belong to no table, such as the time of the last daily run."""

from typing import Any

import orjson

from recalld.store.database import Database, encode


def get(db: Database, key: str, default: Any = None) -> Any:
    stored = db.value("SELECT value FROM meta WHERE key = ?", key)
    return default if stored is None else orjson.loads(stored)


def put(db: Database, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, encode(value))
