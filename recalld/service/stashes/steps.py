"""The stash step of a consolidation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from recalld.judge import budget
from recalld.judge.jobs import stashes as job
from recalld.judge.jobs.quoting import most_relevant
from recalld.judge.jobs.stashes import Digest
from recalld.judge.question import BadAnswerError, Question
from recalld.service.app import App
from recalld.service.judging import pacing, privacy
from recalld.service.judging.ask import ask_together
from recalld.service.stashes import filing, survey
from recalld.service.stashes.survey import Stash
from recalld.store import judging, memories, problems, stashes

JOB = "stash"
MISSES_TO_REST = 3  # after these, only `recalld once` or an edit brings a stash to the model again


@dataclass(frozen=True)
class _Asking:
    stash: Stash
    known: Sequence[int]  # the keys of the facts shown, in the order of their ids
    question: Question[Digest]


def read_stashes(app: App, projects: Iterable[str], *, eager: bool = True) -> dict[str, list[str]]:
    """Read some projects' new and edited stashes, and name those read. Call without the lock.

    What the model cannot read now is read by cues, and comes before the model on a later run.
    """
    with app.exclusive(), app.db.transaction():
        pacing.follow_settings(app)
        queues = _queues(app, projects, eager=eager)
    by_model, missed = _read_by_model(app, queues)
    read: dict[str, list[str]] = {}
    for stash in (stash for queue in queues for stash in queue):
        name = (stash.project, stash.path)
        if name in by_model or (
            not app.stopping.is_set() and _fall_back(app, stash, name in missed)
        ):
            read.setdefault(stash.project, []).append(stash.path)
    return read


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
        return bool(_awaiting_model(app, eager=False)) and _has_room(app)


def preview(app: App, projects: Iterable[str]) -> list[Question[Digest]]:
    """What would be asked about stashes. Call with the lock."""
    return [
        _asking(app, stash).question
        for queue in _queues(app, projects, eager=True)
        for stash in queue
        if _is_for_model(app, stash)
    ]


def processed(app: App, project: str) -> str:
    """The text of `.amp/remember/.processed`: the path of each stash that has been read."""
    readings = stashes.of_project(app.db, project).values()
    done = [reading for reading in readings if reading.digest or reading.reader == "imported"]
    return "".join(f"{survey.FOLDER / reading.name}\n" for reading in done)


def forget_project(app: App, project: str) -> None:
    stashes.forget_project(app.db, project)
    problems.replace(app.db, survey.area(project), [])


def _queues(app: App, projects: Iterable[str], *, eager: bool) -> list[list[Stash]]:
    queues = []
    for project in sorted({*projects, *_awaiting_model(app, eager=eager)} - {""}):
        if app.settings.projects.admits(project):
            by_model = privacy.may_send(app.settings, project) and _has_room(app)
            unread = survey.unread(app, project, by_model=by_model)
            queues.append([s for s in unread if eager or s.is_new or not _is_resting(s)])
    return queues


def _read_by_model(
    app: App, queues: Sequence[Sequence[Stash]]
) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The stashes that the model read, and those to which it gave no usable answer.

    Projects are read at once, but each one's stashes in turn: a note may update the one before.
    """
    done: set[tuple[str, str]] = set()
    missed: set[tuple[str, str]] = set()
    waiting = [
        sorted((s for s in queue if _is_for_model(app, s)), key=lambda s: s.earlier.misses)
        for queue in queues
    ]
    answered = True
    while answered and (waiting := [queue for queue in waiting if queue]):
        with app.exclusive():
            if not _has_room(app):
                break
            at_once = waiting[: app.settings.model.concurrency]
            wave = [_asking(app, queue.pop(0)) for queue in at_once]
        answers = ask_together(app, [asking.question for asking in wave])
        answered = any(isinstance(answer, Digest) for answer in answers)
        with app.exclusive(), app.db.transaction():
            for asking, answer in zip(wave, answers, strict=True):
                stash = asking.stash
                if isinstance(answer, Digest) and app.settings.projects.admits(stash.project):
                    filing.file_digest(app, stash, answer, asking.known)
                    done.add((stash.project, stash.path))
                elif isinstance(answer, BadAnswerError):
                    missed.add((stash.project, stash.path))
    return done, missed


def _fall_back(app: App, stash: Stash, missed: bool) -> bool:
    """Read a stash by cues, unless that was done before. True if it was read."""
    with app.exclusive(), app.db.transaction():
        if not app.settings.projects.admits(stash.project):
            return False
        if stash.is_new or stash.earlier.reader == "nobody":
            filing.file_by_cues(app, stash, missed=missed)
            return True
        misses = stash.earlier.misses + missed
        stashes.save(app.db, replace(stash.earlier, stamp=stash.stamp, misses=misses))
        return False


def _asking(app: App, stash: Stash) -> _Asking:
    facts = sorted(memories.facts(app.db, stash.project).items(), key=lambda f: -f[1].confirmed)
    shown = most_relevant(facts, lambda fact: fact[1].text, stash.text, job.FACTS_SHOWN)
    question = job.question(
        stash.text,
        [fact.text for _, fact in shown],
        stash.earlier.told,
        app.settings.files.fact_characters,
    )
    return _Asking(stash, [key for key, _ in shown], question)


def _awaiting_model(app: App, *, eager: bool) -> list[str]:
    waiting = stashes.waiting_by_project(app.db, None if eager else MISSES_TO_REST)
    return [project for project in waiting if privacy.may_send(app.settings, project)]


def _has_room(app: App) -> bool:
    """Stashes come first in a run, so a heap of them is held to a part of the day's cap."""
    spent = judging.spent(app.db, budget.day_of(app.now()), JOB)
    share = app.settings.model.daily_tokens * budget.STASH_SHARE
    return spent < share and pacing.room(app, JOB) > 0


def _is_for_model(app: App, stash: Stash) -> bool:
    return privacy.may_send(app.settings, stash.project) and bool(stash.outline.statements)


def _is_resting(stash: Stash) -> bool:
    return stash.earlier.misses >= MISSES_TO_REST
