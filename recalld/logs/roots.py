"""Where logs are kept, and which files there are logs."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recalld.config import Settings
from recalld.logs.formats import READERS
from recalld.logs.stamps import Stamp, stamp_of
from recalld.paths import Paths
from recalld.records import Agent

_ANY_SUFFIX = (".jsonl", ".ndjson", ".zst", ".json", ".db", ".sqlite")
_NEVER_LOGS = (".git", "node_modules", "subagents", "chunks", "transcript_full.jsonl", "recalld.db")


@dataclass(frozen=True, slots=True)
class Root:
    path: Path  # real, and a folder unless it is one log
    agent: Agent | None  # whose folder it is; a file's content still decides how it is read

    @property
    def affixes(self) -> tuple[str, tuple[str, ...]]:
        """How the name of a log here starts, and the ways in which it may end."""
        reader = READERS[self.agent] if self.agent else None
        return (reader.prefix, reader.suffixes) if reader else ("", _ANY_SUFFIX)

    @property
    def passed_over(self) -> tuple[str, ...]:
        return READERS[self.agent].passed_over if self.agent else _NEVER_LOGS


def find_roots(paths: Paths, settings: Settings) -> list[Root]:
    """Every root that exists now, each once."""
    places: list[tuple[Path, Agent | None]] = [
        (place, agent) for agent, reader in READERS.items() for place in reader.places(paths)
    ]
    # No released client is known to write to these, so nothing is assumed of what is there.
    probed = (".factory/projects", ".config/amp/projects", ".config/opencode/projects")
    moved = (paths.config_home / tool / "projects" for tool in ("amp", "opencode"))
    others = (*(paths.home / folder for folder in probed), *moved, *map(Path, settings.logs.roots))
    places += [(place, None) for place in others]
    roots: dict[str, Root] = {}
    for place, agent in places:
        if _is_there(place):
            real = os.path.realpath(place)
            roots.setdefault(real, Root(Path(real), agent))
    return list(roots.values())


def _is_there(place: Path) -> bool:
    try:
        os.stat(place)
    except PermissionError:
        return True  # so that the scan reports it
    except (OSError, ValueError):
        return False
    return True


def find_logs(root: Root, under: str) -> Iterator[tuple[str, Stamp | OSError]]:
    """The logs at or below a path in a root, and whatever there could not be looked at.

    No file is opened.
    """
    (prefix, suffixes), name = root.affixes, os.path.basename(under)
    is_log = under == str(root.path) or (name.startswith(prefix) and name.endswith(suffixes))
    if any(part in root.passed_over for part in Path(under).relative_to(root.path).parts):
        return
    try:
        found = os.stat(under)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        yield under, error
        return
    if stat.S_ISDIR(found.st_mode):
        yield from _walk(root, under, {(found.st_dev, found.st_ino)})
    elif stat.S_ISREG(found.st_mode) and is_log:
        yield under, stamp_of(under, found)


def _walk(
    root: Root, top: str, visited: set[tuple[int, int]]
) -> Iterator[tuple[str, Stamp | OSError]]:
    (prefix, suffixes), passed_over = root.affixes, root.passed_over
    folders = [top]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if entry.name not in passed_over]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                yield folder, error
            continue
        for entry in entries:
            try:
                if (
                    entry.name.endswith(suffixes)
                    and entry.name.startswith(prefix)
                    and entry.is_file()
                ):
                    yield entry.path, stamp_of(entry.path, entry.stat())
                elif entry.is_dir() and _is_first_visit(entry, visited):
                    folders.append(entry.path)
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    yield entry.path, error


def _is_first_visit(folder: os.DirEntry[str], visited: set[tuple[int, int]]) -> bool:
    """Links are followed, but each only once, since one may lead back up."""
    if not folder.is_symlink():
        return True
    found = folder.stat()
    is_first = (found.st_dev, found.st_ino) not in visited
    visited.add((found.st_dev, found.st_ino))
    return is_first
