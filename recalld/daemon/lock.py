"""The two locks in the state directory.

The writer's lock belongs to whichever process has the store open: the daemon, or a command when
no daemon is up. Everyone waits for it. The instance lock belongs to the daemon alone, so a daemon
that cannot get it knows that there is another, and not merely a command about to finish.

Both are `flock` locks, which the kernel drops when their holder dies, however it dies.
"""

import fcntl
import os
import time
from pathlib import Path
from typing import Self

from recalld.errors import SetupError
from recalld.paths import Paths

RETRY_SECONDS = 0.05


class Lock:
    """An open lock file. Leaving the `with` block releases the lock, if it was taken."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def acquire(self, patience: float = 0.0) -> bool:
        """Take the lock, trying for up to `patience` seconds."""
        deadline = time.monotonic() + patience
        while True:
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(RETRY_SECONDS)
            else:
                return True


def writer_lock(paths: Paths) -> Lock:
    return _open(paths, paths.lock)


def instance_lock(paths: Paths) -> Lock:
    return _open(paths, paths.state_dir / "daemon.lock")


def _open(paths: Paths, path: Path) -> Lock:
    try:
        paths.make_state_dir()
        return Lock(path)
    except OSError as error:
        raise SetupError(
            f"Cannot use {paths.state_dir}: {error.strerror}.",
            "Make it a folder that you can write to, or set XDG_STATE_HOME.",
        ) from error
