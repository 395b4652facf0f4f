"""Read some logs and assess their turns. The same in the daemon and in a worker process."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from recalld.files.brief import SIGNATURE
from recalld.logs.cursor import Cursor, Reading
from recalld.logs.faults import LogError
from recalld.logs.reader import Excerpt, Loaded
from recalld.logs.stamps import Stamp
from recalld.logs.tail import read_log
from recalld.masking import clip
from recalld.records import Agent, Assessment, Turn

_BRIEF_TITLE = re.compile(rf"^# (.{{1,200}})\r?\n\r?\n{SIGNATURE}", re.MULTILINE)
_PERMISSIONS = "Check its owner and permissions."


@dataclass(frozen=True, slots=True)
class Job:
    cursor: Cursor
    expected: Agent | None
    stamp: Stamp  # as the scan saw it

    @property
    def size(self) -> int:
        """About how many bytes there are to read."""
        unread = self.stamp.size - self.cursor.offset
        return unread if unread >= 0 else self.stamp.size


@dataclass(frozen=True, slots=True)
class Outcome:
    job: Job
    reading: Reading
    assessments: tuple[tuple[Assessment, ...], ...]  # of the turns of each excerpt


def run(jobs: Sequence[Job], assess: Callable[[Turn], Assessment], limit: int) -> list[Outcome]:
    outcomes = []
    for job in jobs:
        reading = _read(job, limit)
        excerpts = tuple(map(_with_briefs_only, reading.excerpts))
        assessments = tuple(tuple(map(assess, excerpt.turns)) for excerpt in excerpts)
        outcomes.append(Outcome(job, replace(reading, excerpts=excerpts), assessments))
    return outcomes


def _read(job: Job, limit: int) -> Reading:
    """One log's trouble is written in its cursor, and never stops the others."""
    cursor = replace(job.cursor, agent=job.cursor.agent or job.expected)
    try:
        return read_log(job.cursor, job.expected, limit)
    except FileNotFoundError:
        return Reading(replace(cursor, stamp=cursor.stamp.unfinished()))
    except OSError as error:
        # Mending permissions does not change a stamp, so every scan must try again.
        stamp, (cause, fix) = cursor.stamp.unfinished(), describe(error)
    except LogError as error:
        stamp, (cause, fix) = job.stamp, error.args
    except Exception as error:
        # The message could quote the log, so only the type is told.
        cause, fix = f"recalld failed on it with {type(error).__name__}", "Please report this."
        stamp = job.stamp
    return Reading(replace(cursor, stamp=stamp, cause=cause, fix=fix))


def describe(error: OSError) -> tuple[str, str]:
    """The cause and fix of a failure to read a log or list a folder."""
    fix = _PERMISSIONS if isinstance(error, PermissionError) else "Check the disk that holds it."
    return error.strerror or type(error).__name__, fix


def _with_briefs_only(excerpt: Excerpt) -> Excerpt:
    """Reduce the instructions that were loaded to the titles of recalld's briefs among them."""
    briefs = tuple(
        Loaded(loaded.path, loaded.at, clip(title.strip(), 200))
        for loaded in excerpt.loaded
        if SIGNATURE in loaded.text
        for title in _BRIEF_TITLE.findall(loaded.text)
    )
    return replace(excerpt, loaded=briefs) if excerpt.loaded else excerpt
