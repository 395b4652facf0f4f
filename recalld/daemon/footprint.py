"""Keeping the daemon cheap: memory is handed back after work, and polling is rationed."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LIBC = ctypes.CDLL(None)
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Stop glibc giving each thread a heap of its own, which `release_memory` could not shrink."""
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Return freed pages to the system, which glibc otherwise keeps for ever."""
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)


class Pace:
    """When a recurring chore is next due: as often as its share of a core pays for."""

    def __init__(self, *, share: float, shortest: float, longest: float) -> None:
        self._share = share
        self.shortest = shortest
        self._longest = longest
        self._next = 0.0

    def due(self) -> bool:
        return not self.remaining()

    def remaining(self) -> float:
        return max(self._next - time.monotonic(), 0)

    @contextmanager
    def working(self) -> Iterator[None]:
        started = time.thread_time()
        try:
            yield
        finally:
            affordable = (time.thread_time() - started) / self._share
            self._next = time.monotonic() + min(max(affordable, self.shortest), self._longest)
