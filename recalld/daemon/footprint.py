"""Keeping the daemon small, by handing memory back to the system after work."""

import ctypes
import gc

from recalld.service.app import App

_LIBC = ctypes.CDLL(None)
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Stop glibc giving each thread a heap of its own, which `release_memory` could not shrink."""
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def rest(app: App) -> None:
    """After a scan or a consolidation, let go of the store's page cache as well."""
    with app.exclusive():
        app.db.release_memory()
    release_memory()


def release_memory() -> None:
    """Return freed pages to the system, which glibc otherwise keeps for ever."""
    gc.collect()  # it empties Python's free lists, where one stray tuple pins a whole megabyte
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
