"""Having the model read stashes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from recalld.app import App
from recalld.judge import pacing
from recalld.judge.ask import ask_together
from recalld.judge.errors import ModelError
from recalld.judge.jobs import stashes as job
from recalld.judge.jobs.quoting import most_relevant
from recalld.judge.jobs.stashes import Digest
from recalld.judge.question import Question
from recalld.sources.stashes import filing
from recalld.sources.stashes.survey import Stash

Outcomes = dict[tuple[str, str], Digest | ModelError | None]  # by project and path


@dataclass(frozen=True)
class _Asking:
    stash: Stash
    known: Sequence[int]  # the keys of the facts shown, in the order of their ids
    question: Question[Digest]


def question(app: App, stash: Stash) -> Question[Digest]:
    return _asking(app, stash).question


def read(app: App, queues: Iterable[Sequence[Stash]]) -> Outcomes:
    """Projects are read at once, but each one's stashes in turn: a note may update the last."""
    outcomes: Outcomes = {}
    waiting = [sorted(queue, key=lambda stash: stash.earlier.misses) for queue in queues]
    answered = True
    while answered and (waiting := [queue for queue in waiting if queue]):
        with app.exclusive():
            if not pacing.has_room_for_stashes(app):
                break
            at_once = waiting[: app.settings.model.concurrency]
            wave = [_asking(app, queue.pop(0)) for queue in at_once]
        answers = ask_together(app, [asking.question for asking in wave])
        answered = any(isinstance(answer, Digest) for answer in answers)
        with app.exclusive(), app.db.transaction():
            for asking, answer in zip(wave, answers, strict=True):
                stash = asking.stash
                outcomes[stash.project, stash.path] = answer
                if isinstance(answer, Digest) and app.settings.projects.admits(stash.project):
                    filing.file_digest(app, stash, answer, asking.known)
    return outcomes


def _asking(app: App, stash: Stash) -> _Asking:
    facts = sorted(
        filing.facts_of(app, stash.project, stash.provenance).items(), key=lambda f: -f[1].at
    )
    shown = most_relevant(facts, lambda fact: fact[1].words, stash.text, job.FACTS_SHOWN)
    question = job.question(
        stash.text,
        [fact.words for _, fact in shown],
        stash.earlier.told,
        app.settings.files.fact_characters,
    )
    return _Asking(stash, [key for key, _ in shown], question)
