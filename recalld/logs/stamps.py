"""Tell whether a log has changed, without opening it."""

import os
from typing import NamedTuple

_SIGNED = (1 << 63) - 1  # SQLite's integers are signed, and some file systems' inodes are not


class Stamp(NamedTuple):
    inode: int
    size: int
    modified: int  # in nanoseconds

    def unfinished(self) -> "Stamp":
        """A stamp that equals no file's, so that the next scan reads on."""
        return self._replace(size=-1)


NEVER_READ = Stamp(0, -1, 0)


def stamp_of(path: str, found: os.stat_result) -> Stamp:
    size, modified = found.st_size, found.st_mtime_ns
    if path.endswith((".db", ".sqlite")):
        # A database's recent rows are in its write-ahead log, which a reader creates empty.
        try:
            ahead = os.stat(f"{path}-wal")
        except OSError:
            pass
        else:
            if ahead.st_size:
                size, modified = size + ahead.st_size, max(modified, ahead.st_mtime_ns)
    return Stamp(found.st_ino & _SIGNED, size, modified & _SIGNED)
