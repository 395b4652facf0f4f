"""Bring the store up to date with the logs.

A cursor moves in the same transaction as the turns that it passed, so each line takes effect once
however the process ends. Logs are read and turns assessed without the lock.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from recalld.logs.cursor import Cursor
from recalld.logs.roots import find_roots
from recalld.logs.tail import STRIDE
from recalld.service.app import App
from recalld.service.reading import jobs, misses
from recalld.service.reading.jobs import Job, Outcome
from recalld.service.reading.scan import Change, survey
from recalld.service.recording import admitted_project, record
from recalld.store import cursors

_BATCH_BYTES = 16 << 20
_BATCH_LOGS = 200
_WORKERS_FROM = 64 << 20  # a smaller backlog is read before workers could start
_STOP_CHECK_SECONDS = 0.2


@dataclass(slots=True)
class Ingested:
    turns: int = 0  # recorded, or recorded again with their reply
    new: int = 0
    friction: int = 0
    active: list[Path] = field(default_factory=list)  # logs that changed in the last hour


def ingest(
    app: App,
    changed: Iterable[Path] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Ingested:
    """Read what is new at or below the `changed` paths, or in every root.

    `progress` is told the bytes read and the bytes to read. It may raise, to stop the reading.
    """
    roots = find_roots(app.paths, app.settings)
    found = survey(app, roots, changed)
    result = Ingested(active=found.active)
    backlog = _Backlog(app, found.changes)
    if progress and backlog.total:
        progress(0, backlog.total)
    with closing(_read(app, backlog)) as batches:
        for outcomes in batches:
            with app.exclusive(), app.db.transaction():
                for outcome in outcomes:
                    _store(app, outcome, result)
            backlog.settle(outcomes)
            if progress:
                progress(backlog.done, backlog.total)
    if not app.stopping.is_set():
        with app.exclusive(), app.db.transaction():
            # Only now, since a log that was moved takes over its old cursor.
            cursors.delete(app.db, found.gone)
            misses.report(app, roots, found, complete=changed is None)
    return result


class _Backlog:
    """The logs still to read. A cursor is loaded only when its log's turn comes."""

    def __init__(self, app: App, changes: Sequence[Change]) -> None:
        self._app = app
        self._waiting = deque(changes)
        self._begun: deque[Job] = deque()
        self._unread = {change.path: change.size for change in changes}
        self.total = sum(self._unread.values())
        self.done = 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._begun)

    def take(self) -> list[Job]:
        batch: list[Job] = []
        size = 0
        with self._app.exclusive():
            while self and size < _BATCH_BYTES and len(batch) < _BATCH_LOGS:
                job = self._begun.popleft() if self._begun else self._job(self._waiting.popleft())
                batch.append(job)
                size += self._unread[job.cursor.path]
        return batch

    def give_back(self, batch: Iterable[Job]) -> None:
        self._begun.extend(batch)

    def settle(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            cursor, unread = outcome.reading.cursor, self._unread[outcome.job.cursor.path]
            step = min(STRIDE, unread) if outcome.reading.more else unread
            self._unread[cursor.path] -= step
            self.done += step
            if outcome.reading.more:
                self._begun.append(replace(outcome.job, cursor=cursor))

    def _job(self, change: Change) -> Job:
        db = self._app.db
        cursor = cursors.get(db, change.path)
        if not cursor and (moved := cursors.of_inode(db, change.stamp.inode)):
            cursor = replace(moved, path=change.path)  # the tailer checks that it is the same log
        return Job(cursor or Cursor(change.path), change.expected, change.stamp)


def _read(app: App, backlog: _Backlog) -> Generator[list[Outcome], None, None]:
    limit = app.settings.logs.max_line_mib << 20
    workers = min(app.settings.logs.workers, os.cpu_count() or 1)
    if workers and backlog.total >= _WORKERS_FROM:
        yield from _read_in_workers(app, backlog, workers, limit)
    while backlog and not app.stopping.is_set():
        yield jobs.run(backlog.take(), lambda turn: app.assessor.assess(turn), limit)


def _read_in_workers(
    app: App, backlog: _Backlog, workers: int, limit: int
) -> Iterator[list[Outcome]]:
    from recalld.service.reading.pool import Pool

    with Pool(workers, app.assessor_sources, limit) as pool:
        outcomes: list[Outcome] = []
        while not app.stopping.is_set():
            # The workers get their next batches before the last are stored.
            while backlog and pool.has_room:
                pool.submit(backlog.take())
            if outcomes:
                yield outcomes
                outcomes = []
            elif pool.is_busy:
                outcomes, returned = pool.collect(_STOP_CHECK_SECONDS)
                backlog.give_back(returned)
            else:
                return


def _store(app: App, outcome: Outcome, result: Ingested) -> None:
    reading = outcome.reading
    for excerpt, assessments in zip(reading.excerpts, outcome.assessments, strict=True):
        session = excerpt.session
        if (project := admitted_project(app, session.directory)) is None:
            continue
        result.new += record(app, session, list(zip(excerpt.turns, assessments, strict=True)))
        result.turns += len(assessments)
        result.friction += sum(assessment.friction for assessment in assessments)
        for brief in excerpt.loaded:
            load = cursors.Load(
                session.agent, project, brief.path, brief.text, session.id, brief.at
            )
            cursors.note_load(app.db, load)
    # Text is kept only under a project, so that excluding or purging that project can erase it.
    owner = None if reading.directory is None else admitted_project(app, reading.directory)
    cursor = reading.cursor if owner is not None else replace(reading.cursor, context=b"{}")
    cursors.save(app.db, cursor, owner)
