"""Worker processes for a large backlog.

They are new interpreters and not forks, which would inherit the daemon's locks and threads. Each
has one batch at a time, so neither side can block the other on a full pipe.
"""

import os
import pickle
import selectors
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any, Self, cast

from recalld.service.reading.jobs import Job, Outcome

_PIPE_ERRORS = (OSError, EOFError, pickle.UnpicklingError)


class _Worker:
    def __init__(self) -> None:
        # -P, and no relative entry: the working directory may be a repository, which is untrusted.
        search_path = os.pathsep.join(filter(os.path.isabs, sys.path))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "recalld.service.reading.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": search_path},
            cwd="/",
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        self.batch: list[Job] = []

    def send(self, message: object) -> None:
        with suppress(OSError):  # if it has died, its replies end too
            pickle.dump(message, self.requests)
            self.requests.flush()

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self.requests.close()
        self.replies.close()
        self.process.wait()


class Pool:
    """A worker that cannot start, or dies, is done without: its batch is handed back."""

    def __init__(self, size: int, assessor_sources: dict[str, Any], limit: int) -> None:
        self._selector = selectors.DefaultSelector()
        self._workers: list[_Worker] = []
        with suppress(OSError):
            for _ in range(size):
                self._workers.append(_Worker())
        for worker in self._workers:
            self._selector.register(worker.replies, selectors.EVENT_READ, worker)
            worker.send((assessor_sources, limit))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._selector.close()
        for worker in self._workers:
            worker.close()

    @property
    def has_room(self) -> bool:
        return any(not worker.batch for worker in self._workers)

    @property
    def is_busy(self) -> bool:
        return any(worker.batch for worker in self._workers)

    def submit(self, batch: list[Job]) -> None:
        worker = next(worker for worker in self._workers if not worker.batch)
        worker.batch = batch
        worker.send(batch)

    def collect(self, timeout: float) -> tuple[list[Outcome], list[Job]]:
        """The outcomes that are ready, and the jobs of any worker that died."""
        outcomes: list[Outcome] = []
        returned: list[Job] = []
        for key, _ in self._selector.select(timeout):
            worker = key.data
            try:
                outcomes += pickle.load(worker.replies)
            except _PIPE_ERRORS:
                returned += worker.batch
                self._selector.unregister(worker.replies)
                self._workers.remove(worker)
                worker.close()
            worker.batch = []
        return outcomes, returned
