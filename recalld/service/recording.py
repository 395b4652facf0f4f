"""Put turns in the store, each under its project and conversation."""

from collections.abc import Sequence

from recalld.judge.own_calls import is_own_call
from recalld.projects.locate import project_of
from recalld.records import DAY, Assessment, Session, Turn
from recalld.service.app import App
from recalld.store import conversations, projects, turns


def record(
    app: App, session: Session, assessed: Sequence[tuple[Turn, Assessment]], path: str | None = None
) -> int:
    """Record a session and some of its turns, inside the caller's transaction.

    Recording a turn again only adds what the later reading knows. Returns how many were new.
    """
    path = admitted_project(app, session.directory) if path is None else path
    if path is None:
        return 0
    if any(is_own_call(app.paths, session.directory, turn.text) for turn, _ in assessed[:1]):
        return 0
    project = projects.get(app.db, path)
    kept = [(turn, assessment) for turn, assessment in assessed if turn.at >= project.purged]
    if not kept and session.started < project.purged:
        return 0
    now = app.now()
    conversation = conversations.join(app.db, session, path, (turn.id for turn, _ in kept))
    new = turns.save(app.db, kept, conversation, path, now)
    latest = max((turn.at for turn, _ in kept), default=session.started)
    projects.mark_active(app.db, path, latest)
    was_dormant = now - project.active > app.settings.projects.active_days * DAY
    if path and new and (was_dormant or not project.published):
        projects.touch(app.db, path)
    return new


def admitted_project(app: App, directory: str) -> str | None:
    """The project of a directory, or None if the settings leave it out."""
    project = project_of(directory, app.paths.home) if directory else ""
    chosen = app.settings.projects
    # A linked worktree may lie under an excluded path although its main checkout does not.
    return project if chosen.admits(project) and not chosen.excludes(directory) else None
