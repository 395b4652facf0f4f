"""When to do something again. Times are monotonic, so setting the clock does not disturb them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Timer:
    """Due at first, and then whenever the time that it was set for has passed."""

    _deadline = 0.0

    def set(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def remaining(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def due(self) -> bool:
        return not self.remaining()


class Ration(Timer):
    """For a recurring chore: it is due as often as its share of a core pays for."""

    def __init__(self, *, share: float, shortest: float, longest: float) -> None:
        self._share = share
        self._shortest = shortest
        self._longest = longest

    @contextmanager
    def spending(self) -> Iterator[None]:
        started = time.thread_time()
        try:
            yield
        finally:
            affordable = (time.thread_time() - started) / self._share
            self.set(min(max(affordable, self._shortest), self._longest))


class Lull:
    """For polling: changes come in runs, so the longer there has been none, the longer the wait."""

    def __init__(self, *, shortest: float, longest: float, after: float) -> None:
        self._shortest = shortest
        self._longest = longest
        self._after = after
        self.stir()

    def stir(self) -> None:
        self._began = time.monotonic()

    def length(self) -> float:
        return time.monotonic() - self._began

    def wait(self) -> float:
        return max(self._longest * min(self.length() / self._after, 1), self._shortest)


class Backoff(Timer):
    """For work that may fail: each failure in a row doubles the wait."""

    def __init__(self, *, first: float, last: float) -> None:
        self._first = first
        self._last = last
        self._wait = 0.0

    @property
    def failing(self) -> bool:
        return self._wait > 0

    def failed(self) -> None:
        self._wait = min(max(2 * self._wait, self._first), self._last)
        self.set(self._wait)

    def succeeded(self) -> None:
        self._wait = self._deadline = 0.0
