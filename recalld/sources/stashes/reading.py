"""Reading stashes by the model where it can answer, and by cues where it cannot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from recalld.app import App
from recalld.judge import privacy
from recalld.judge.errors import BadAnswerError, ModelError
from recalld.sources.stashes import filing
from recalld.sources.stashes.survey import Stash
from recalld.store import stashes

Queues = Sequence[Sequence[Stash]]  # one for each project, oldest first


def read(app: App, queues: Queues) -> dict[str, list[str]]:
    """The paths of the stashes that were read, by project."""
    outcomes = _read_by_model(app, queues)
    paths: dict[str, list[str]] = {}
    for stash in (stash for queue in queues for stash in queue):
        outcome = outcomes.get((stash.project, stash.path))
        missed = isinstance(outcome, BadAnswerError)
        is_answered = outcome is not None and not isinstance(outcome, ModelError)
        is_read = is_answered or _fall_back(app, stash, missed=missed)
        if is_read and stash.provenance != "waiting":  # even its name is a stranger's words
            paths.setdefault(stash.project, []).append(stash.path)
    return paths


def _read_by_model(app: App, queues: Queues) -> Mapping[tuple[str, str], object]:
    queues = [[stash for stash in queue if is_for_model(app, stash)] for queue in queues]
    if not any(queues):
        return {}
    from recalld.sources.stashes import asking  # which a daemon with no model need not load

    return asking.read(app, queues)


def _fall_back(app: App, stash: Stash, *, missed: bool) -> bool:
    """Read a stash by cues, unless that was done before. True if it was read."""
    with app.exclusive(), app.db.transaction():
        if app.stopping.is_set() or not app.settings.projects.admits(stash.project):
            return False
        if stash.is_new or stash.earlier.reader == "nobody":
            filing.file_by_cues(app, stash, missed=missed)
            return True
        misses = stash.earlier.misses + missed
        stashes.save(app.db, replace(stash.earlier, stamp=stash.stamp, misses=misses))
        return False


def is_for_model(app: App, stash: Stash) -> bool:
    is_allowed = stash.provenance != "waiting" and privacy.may_send(app.settings, stash.project)
    return is_allowed and bool(stash.outline.statements)
