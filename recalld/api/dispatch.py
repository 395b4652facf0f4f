"""Call a use case by name, as the socket and the commands do."""

import difflib
import inspect
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, get_type_hints

from recalld.api.methods import MODULES, UNLOCKED
from recalld.app import App
from recalld.errors import UsageError
from recalld.store import backup, meta

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Method = Callable[..., Any]

_INTEGER_BITS = 63  # what SQLite holds
_OF_ALL_FILES = ("doctor", "changes", "clean")


class UnknownMethodError(UsageError):
    pass


def call(app: App, name: str, params: Mapping[str, object]) -> Any:
    method = find(name)
    arguments = _validate(name, method, params)

    def attempt() -> Any:
        _settle_after_upgrade(app, name)
        _follow_project(app, name, arguments.get("directory"))
        with nullcontext() if name in UNLOCKED else app.exclusive():
            return method(app, **arguments)

    return with_sound_store(app, attempt)


def with_sound_store(app: App, work: Callable[[], Any]) -> Any:
    """Do some work, again after recovery if it finds the store damaged."""
    db = app.db
    try:
        try:
            return work()
        except sqlite3.DatabaseError as error:
            # A store is closed only to be recovered, which a full disk may have cut short.
            if not (backup.is_damage(error) or (db.closed and not app.stopping.is_set())):
                raise
        app.recover(db)
        return work()
    except sqlite3.OperationalError as error:
        if not backup.is_unavailable(error):
            raise
        raise backup.unavailable(app.paths.database, error) from error


def _settle_after_upgrade(app: App, name: str) -> None:
    """A migration leaves what is derived to be worked out, and no listing may be short of it."""
    if name == "once":
        return
    with app.exclusive():
        if meta.get(app.db, "migrated"):
            from recalld.pipeline import run

            run.settle(app)


def _follow_project(app: App, name: str, directory: object) -> None:
    """A command may be the first sign that a project has moved or has a clone."""
    if name == "once" or not (directory or name in _OF_ALL_FILES):
        return
    from recalld.api import relink

    with app.exclusive():
        relink.notice(app, str(directory or ""), everywhere=name in _OF_ALL_FILES)


def find(name: str) -> Method:
    if name in MODULES:
        method: Method = getattr(import_module(f"recalld.api.{MODULES[name]}"), name)
        return method
    nearest = difflib.get_close_matches(name[:80], MODULES, 1)
    fix = f"Did you mean `{nearest[0]}`?" if nearest else "docs/socket.md lists them."
    raise UnknownMethodError(f"There is no method {name[:80]!r}.", fix)


def _validate(name: str, method: Method, params: Mapping[str, object]) -> dict[str, object]:
    try:
        inspect.signature(method).bind(None, **params)
    except TypeError as error:
        accepted = ", ".join(list(inspect.signature(method).parameters)[1:]) or "no parameters"
        raise UsageError(f"`{name}`: {error}.", f"It takes {accepted}.") from None
    arguments, kinds = {}, get_type_hints(method)
    for parameter, value in params.items():
        if isinstance(value, int) and value.bit_length() > _INTEGER_BITS:
            raise UsageError(f"`{name}` cannot use that `{parameter}`.", "It is too large.")
        kind = kinds[parameter]
        # Most are just what they should be, and the daemon is 8 MiB smaller without pydantic.
        arguments[parameter] = (
            value if type(value) is kind else _convert(name, parameter, kind, value)
        )
    return arguments


def _convert(name: str, parameter: str, kind: Any, value: object) -> object:
    from pydantic import ValidationError

    try:
        return _adapter(kind).validate_python(value)
    except ValidationError as invalid:
        reason = invalid.errors()[0]["msg"]
        raise UsageError(f"`{name}` cannot use that `{parameter}`.", f"{reason}.") from None


@cache
def _adapter(kind: Any) -> "TypeAdapter[object]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
