"""The stash step of a consolidation."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recalld.app import App
from recalld.delivery import annex
from recalld.disk import layout
from recalld.disk.survey import Survey
from recalld.judge import pacing, privacy
from recalld.sources.stashes import survey
from recalld.sources.stashes.survey import Stash
from recalld.store import problems, stashes

if TYPE_CHECKING:
    from recalld.judge.question import Question

MISSES_TO_REST = 3  # after these, only `recalld once` or an edit brings a stash to the model again


def read_stashes(app: App, projects: Iterable[str], *, eager: bool = True) -> dict[str, list[str]]:
    """Read some projects' new and edited stashes, and name those read. Call without the lock.

    What the model cannot read now is read by cues, and comes before the model on a later run.
    """
    with app.exclusive(), app.db.transaction():
        pacing.follow_settings(app)
        queues = _queues(app, projects, eager=eager)
    if not any(queues):
        return {}
    from recalld.sources.stashes import reading  # most runs find no stash, and need not load it

    return reading.read(app, queues)


def read_waiting(app: App, project: str) -> None:
    """Read, with no model, the stashes that came through git, so that they can be shown."""
    from recalld.sources.stashes import filing

    with app.exclusive(), app.db.transaction():
        for stash in survey.unread(app, project, by_model=False):
            if stash.provenance == "waiting":
                filing.file_by_cues(app, stash)


def waiting(app: App, projects: Iterable[str]) -> dict[str, list[str]]:
    """The stashes that `read_stashes` would read."""
    with app.exclusive():
        queues = _queues(app, projects, eager=True)
    return {queue[0].project: [stash.path for stash in queue] for queue in queues if queue}


def is_due(app: App, projects: Iterable[str]) -> bool:
    """Whether `read_stashes` has work: a change in these projects, or a stash for the model."""
    with app.exclusive():
        admitted = filter(app.settings.projects.admits, filter(None, projects))
        if any(survey.has_changed(app, project) for project in admitted):
            return True
        return bool(_awaiting_model(app, eager=False)) and pacing.has_room_for_stashes(app)


def preview(app: App, projects: Iterable[str]) -> "list[Question[Any]]":
    """What would be asked about stashes. Call with the lock."""
    from recalld.sources.stashes import asking, reading

    unread = (stash for queue in _queues(app, projects, eager=True) for stash in queue)
    return [asking.question(app, stash) for stash in unread if reading.is_for_model(app, stash)]


def processed(app: App, project: str) -> str:
    """The text of `.amp/remember/.processed`: the path of each stash that has been read."""
    readings = stashes.of_project(app.db, project).values()
    done = [reading for reading in readings if reading.digest or reading.reader == "imported"]
    done = [reading for reading in done if reading.reader != "waiting"]
    return "".join(f"{survey.path_of(reading.name)}\n" for reading in done)


def are_kept_from_packagers(app: App, project: str) -> bool:
    """Whether a package would leave out some stash, and yet take the file that retells it."""
    seen = Survey()
    if not annex.why(app, project, Path(project, layout.MEMORY), seen):
        return False
    files = (Path(project, survey.path_of(name)) for name in stashes.of_project(app.db, project))
    return not all(annex.why(app, project, file, seen) for file in files)


def forget_project(app: App, project: str) -> None:
    stashes.forget_project(app.db, project)
    problems.replace(app.db, survey.area(project), [])


def _queues(app: App, projects: Iterable[str], *, eager: bool) -> list[list[Stash]]:
    queues = []
    for project in sorted({*projects, *_awaiting_model(app, eager=eager)} - {""}):
        if app.settings.projects.admits(project):
            by_model = privacy.may_send(app.settings, project) and pacing.has_room_for_stashes(app)
            unread = survey.unread(app, project, by_model=by_model)
            queues.append([s for s in unread if eager or s.is_new or not _is_resting(s)])
    return queues


def _awaiting_model(app: App, *, eager: bool) -> list[str]:
    waiting = stashes.waiting_by_project(app.db, None if eager else MISSES_TO_REST)
    return [project for project in waiting if privacy.may_send(app.settings, project)]


def _is_resting(stash: Stash) -> bool:
    return stash.earlier.misses >= MISSES_TO_REST
