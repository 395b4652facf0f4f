"""Choosing the turns to judge, in batches, and taking in each batch's answer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from recalld.app import App
from recalld.detect.steering import addresses_judge
from recalld.judge import budget, lessons, pacing, privacy, verdicts
from recalld.judge.ask import work_through
from recalld.judge.errors import BadAnswerError, TooLongError
from recalld.judge.jobs import PROMPT_VERSION
from recalld.judge.jobs import turns as job
from recalld.judge.jobs.lessons import Known, Lesson
from recalld.judge.jobs.messages import Message
from recalld.judge.jobs.turns import Ruling, Verdicts
from recalld.judge.question import Question
from recalld.store import judging
from recalld.store.turns import StoredTurn

JOB = "turns"
MISSES_TO_REST = 8  # after these, a turn is only asked about again by `recalld once`


@dataclass(frozen=True)
class Batch:
    group: str
    turns: Sequence[StoredTurn]  # in the order in which they are shown
    messages: Sequence[Message]
    known: Known
    question: Question[Verdicts]


def judge(app: App, *, eager: bool) -> None:
    """Judge waiting turns, a wave of calls at a time, until they or the budget run out."""
    work_through(app, lambda: batches(app, eager=eager), partial(apply, app))


def batches(app: App, *, eager: bool, preview: int = 0) -> Iterator[Batch]:
    """The next batches that today's budget can pay for: new turns first, and the newest of them.

    There is one for each side of the walls, since the next must know the lessons that it names.
    Unless `eager`, a batch that is not full waits for the credit that typing earns. A `preview` of
    that many counts prompts only, where calls are charged at their dearest until they end.
    """
    room = pacing.room(app, JOB)
    if not room:
        return
    cap = app.settings.model.daily_tokens
    kept_back = int(cap * budget.KEPT_BACK)
    # Nothing is kept back from a cap so small that the day's first call needs all of it.
    floor = 0 if room == cap else kept_back
    overhead = pacing.overhead(app.db, app.settings, app.now())
    credit, longest = pacing.credit(app).tokens, pacing.longest_prompt(app)
    planned = 0
    for group, chunk, misses in _chunks(app, preview or 1):
        expected = min(overhead + budget.expected_cost(len(chunk)), budget.CREDIT_LIMIT)
        is_full = len(chunk) == app.settings.model.batch_turns or expected - overhead > longest
        if not (eager or ((is_full or expected <= credit) and misses < MISSES_TO_REST)):
            continue
        known = lessons.known_in(app, group)
        batch = _fitted(group, chunk, known, longest=longest)
        if batch.question.request.most_tokens > (left := room - floor - overhead):
            batch = _fitted(group, chunk, known, longest=longest, room=left)
            # Calls under way will give back some of their charge, so only the first is cut down.
            if batch.question.request.most_tokens <= left and (preview or not planned):
                yield batch
            elif not (preview or planned):
                pacing.note_unaffordable(app, JOB)
            return
        yield batch
        request = batch.question.request
        room -= overhead + (request.prompt_tokens if preview else request.most_tokens)
        credit -= expected
        floor, planned = kept_back, planned + 1


def next_in(app: App, group: str, longest: int) -> Batch | None:
    """The next batch on one side of the walls, whatever it costs."""
    chunk = next((chunk for side, chunk, _ in _chunks(app, 1) if side == group), None)
    return _fitted(group, chunk, lessons.known_in(app, group), longest=longest) if chunk else None


def batch_of(group: str, shown: Sequence[StoredTurn], known: Known) -> Batch:
    conversations = [
        [(stored.turn, stored.assessment) for stored in members]
        for _, members in groupby(shown, key=lambda stored: stored.conversation_name)
    ]
    question, messages = job.question(conversations, known)
    return Batch(group, shown, messages, known, question)


def apply(app: App, batch: Batch, outcome: object) -> None:
    # A turn may have changed or gone during the call.
    waiting = judging.still_waiting(app.db, [stored.key for stored in batch.turns], PROMPT_VERSION)
    if isinstance(outcome, BadAnswerError) and not isinstance(outcome, TooLongError):
        for key in waiting:
            judging.note_miss(app.db, key)
    if not isinstance(outcome, Verdicts):
        return
    teachers: dict[Lesson, set[str]] = {}
    rulings = job.rulings(outcome, len(batch.turns), batch.known)
    for asked, message, ruling in zip(batch.turns, batch.messages, rulings, strict=True):
        if stored := waiting.get(asked.key):
            verdicts.record(app, stored, ruling, message.said)
            for lesson in ruling.lessons:
                teachers.setdefault(lesson, set()).add(stored.project)
    for lesson, projects in teachers.items():
        if not batch.known.named(lesson.name):
            lessons.define(app, lesson, sorted(projects))


def _chunks(app: App, most: int) -> list[tuple[str, list[StoredTurn], int]]:
    """Up to `most` chunks of each group. Each miss halves the size, to single out a bad turn."""
    size = app.settings.model.batch_turns
    found = []
    groups = privacy.by_group(app.settings, judging.waiting_by_project(app.db, PROMPT_VERSION))
    for group, projects in groups.items():
        waiting, taken = _sendable(app, projects, most * size), 0
        # Both halves of a batch that failed go together, so that the sound one is answered.
        while waiting and taken < most + bool(misses := waiting[0][1]):
            taken += 1
            chunk = [stored for stored, n in waiting[: max(size >> misses, 1)] if n == misses]
            found.append((group, chunk, misses))
            waiting = waiting[len(chunk) :]
    return sorted(found, key=lambda item: (item[2], item[1][0].judged, -item[1][0].turn.at))


def _sendable(app: App, projects: Sequence[str], limit: int) -> list[tuple[StoredTurn, int]]:
    """The next waiting turns, after setting aside those that no model should see."""
    while True:
        waiting = judging.waiting(app.db, projects, limit, PROMPT_VERSION)
        private = [stored for stored, _ in waiting if not privacy.may_quote(app.settings, stored)]
        steering = [stored for stored, _ in waiting if addresses_judge(stored.turn.text)]
        if not (private or steering):
            return waiting
        with app.db.transaction():
            for stored in private:
                judging.withhold(app.db, stored.key)
            for stored in steering:
                verdicts.record(app, stored, Ruling(), stored.turn.text)


def _fitted(
    group: str, chunk: Sequence[StoredTurn], known: Known, *, longest: float, room: float = math.inf
) -> Batch:
    """A batch of about as many of the first turns as fit, and of one at least."""
    while True:
        shown = sorted(chunk, key=lambda s: (s.conversation_name, s.turn.at, s.key))
        batch = batch_of(group, shown, known)
        request = batch.question.request
        if len(chunk) == 1 or (request.prompt_tokens <= longest and request.most_tokens <= room):
            return batch
        chunk = chunk[: int(len(chunk) * budget.SHRINK)]
