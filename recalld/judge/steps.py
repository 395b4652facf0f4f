"""The judge's steps in a consolidation. Call them without the lock: a model call takes a while.

The jobs are imported only once a back end is set, so that a run with no model does not load them.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from recalld.app import App
from recalld.config import Settings
from recalld.judge import budget, pacing, privacy
from recalld.judge.jobs import PROMPT_VERSION
from recalld.model import Json
from recalld.store import judging, stashes
from recalld.store.database import Database

if TYPE_CHECKING:
    from recalld.judge.question import Question

PREVIEW_CALLS = 200


def judge_turns(app: App, *, eager: bool = True) -> None:
    """Judge the turns that wait.

    The daemon is not `eager`: it lets a small batch wait until enough was typed to pay for it.
    """
    if not _has_model(app):
        return
    from recalld.judge import turns

    turns.judge(app, eager=eager)


def merge_lessons(app: App, *, eager: bool = True) -> None:
    """Merge the judge's lessons that turn out to be one."""
    if not _has_model(app):
        return
    from recalld.judge import lessons

    with app.exclusive():
        affordable = eager or pacing.credit(app).tokens > 0
    if affordable:
        lessons.merge_paraphrases(app)


def word_lines(app: App) -> None:
    """Word new lines, and rephrase failed ones."""
    if _has_model(app):
        from recalld.judge import wording

        wording.word(app)


def retry_now(app: App) -> None:
    """End the pause after a failure, because the user asked for a run."""
    with app.exclusive():
        pacing.lift_pauses(app)


def is_due(app: App) -> bool:
    """Whether a consolidation now would call the model."""
    if not _has_model(app):
        return False
    from recalld.judge import turns, wording

    with app.exclusive():
        return any(turns.batches(app, eager=False)) or any(wording.batches(app))


def preview(app: App, first: "Iterable[Question[Any]]" = ()) -> list[Json]:
    """The requests that a run would make today, but for those that depend on their answers."""
    if not _has_model(app):
        return []
    from recalld.judge import lessons, turns, wording

    with app.exclusive():
        pacing.lift_pauses(app)
        questions: list[Question[Any]] = [
            *first,
            *(b.question for b in turns.batches(app, eager=True, preview=PREVIEW_CALLS)),
            *(comparison.question for comparison in lessons.comparisons(app)),
            *(batch.question for batch in wording.batches(app)),
        ]
        room = pacing.room(app, pacing.EVERY_JOB)
    requests = []
    for question in questions:
        request = question.request
        if request.most_tokens <= room:
            room -= request.prompt_tokens
            requests.append(
                {"job": question.job, **request.as_json(), "tokens": request.prompt_tokens}
            )
    return requests


def summary(db: Database, settings: Settings, now: float) -> Json:
    """The day's spending and the work that waits, for `status`."""
    enabled = settings.model.backend != "none"
    waiting = judging.waiting_by_project(db, PROMPT_VERSION) if enabled else {}
    unread = stashes.waiting_by_project(db) if enabled else {}
    return {
        "backend": settings.model.backend,
        "tokens_today": judging.spent(db, budget.day_of(now)),
        "daily_tokens": settings.model.daily_tokens,
        "turns_waiting": _sendable(settings, waiting),
        "rules_waiting": len(judging.wanting_words(db)) if enabled else 0,
        "stashes_waiting": _sendable(settings, unread),
        "paused_until": pacing.paused_until(db, now, "turns") if enabled else None,
    }


def forget_project(app: App, project: str) -> None:
    judging.forget_project(app.db, project)


def _sendable(settings: Settings, counts: dict[str, int]) -> int:
    return sum(count for project, count in counts.items() if privacy.may_send(settings, project))


def _has_model(app: App) -> bool:
    with app.exclusive():
        pacing.follow_settings(app)
        return app.settings.model.backend != "none"
