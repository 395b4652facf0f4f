"""The one way to the model: within the budget, with bounded retries, and with answers checked.

Only the calling thread touches the store, and it does not take the lock while a call runs.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Generic, Protocol, TypeVar

from recalld.app import App
from recalld.judge import budget, pacing, privacy
from recalld.judge.errors import BadAnswerError, BusyError, ModelError, RefusalError, TooLongError
from recalld.judge.question import A, Answer, Question, Reply, Request, estimate_tokens
from recalld.store import judging


class Work(Protocol):
    @property
    def question(self) -> Question[Any]: ...


W = TypeVar("W", bound=Work)


@dataclass
class _Call(Generic[A]):
    question: Question[A]
    request: Request
    outcome: A | ModelError | None = None
    key: int = 0  # its latest attempt's row in the record of spending
    reserved: int = 0


def ask(app: App, question: Question[A], *, projects: Iterable[str]) -> A | None:
    """The answer to a question about some projects, or None if no model may or can give one."""
    about = set(projects) or {""}
    groups = privacy.by_group(app.settings, about)
    if [set(members) for members in groups.values()] != [about]:
        return None
    outcome = ask_together(app, [question])[0]
    return None if isinstance(outcome, ModelError) else outcome


def work_through(
    app: App, plan: Callable[[], Iterable[W]], apply: Callable[[W, object], None]
) -> None:
    """Ask what `plan` gives, a wave at a time, until it gives nothing or a wave gets no answer.

    Each wave is planned afresh, so it knows what the last one taught. `apply` is given every
    outcome of `ask_together`. Both run with the lock held. A prompt that was too long is no
    failure for as long as `plan` has another to try.
    """
    too_long: Counter[int] = Counter()
    goes_on = True
    while goes_on and not app.stopping.is_set():
        with app.exclusive():
            wave = list(islice(plan(), app.settings.model.concurrency))
        if not wave:
            return
        questions = [work.question for work in wave]
        may_shrink = any(too_long[hash(each.prompt)] < budget.SHRINK_TRIES for each in questions)
        outcomes = ask_together(app, questions, may_shrink=may_shrink)
        overflowed = [
            q for q, o in zip(questions, outcomes, strict=True) if isinstance(o, TooLongError)
        ]
        too_long.update(hash(question.prompt) for question in overflowed)
        answered = any(isinstance(outcome, Answer) for outcome in outcomes)
        goes_on = answered or (may_shrink and bool(overflowed))
        with app.exclusive(), app.db.transaction():
            for work, outcome in zip(wave, outcomes, strict=True):
                apply(work, outcome)


def ask_together(
    app: App, questions: Sequence[Question[A]], *, may_shrink: bool = False
) -> list[A | ModelError | None]:
    """Ask one job's questions at once. Each gives its answer, its failure, or None if unasked."""
    calls = [_Call(question, question.request) for question in questions]
    pending, settings = calls, app.settings
    for attempt in range(app.settings.model.retries + 1):
        pending = [call for call in _attempt(app, pending) if _deserves_retry(call, attempt)]
        if not pending or attempt == app.settings.model.retries:
            break
        waits = [
            call.outcome.retry_after for call in pending if isinstance(call.outcome, BusyError)
        ]
        delay = budget.retry_delay(attempt, max(waits)) if waits else 0.0
        if delay > budget.LONGEST_WAIT or app.stopping.wait(delay):
            break
        if app.settings != settings:  # a reload may have excluded what these questions quote
            break
    with app.exclusive(), app.db.transaction():
        _conclude(app, calls, may_shrink)
    return [call.outcome for call in calls]


def _attempt(app: App, calls: Sequence[_Call[A]]) -> list[_Call[A]]:
    """Make the calls that the budget allows, and return them."""
    from recalld.judge.calls import send_all

    with app.exclusive(), app.db.transaction():
        pacing.follow_settings(app)
        settings = app.settings.model
        if settings.backend == "none" or app.stopping.is_set():
            return []
        made, spare = _reserve(app, calls)
    requests = [
        replace(call.request, answer_tokens=call.request.answer_tokens + spare) for call in made
    ]
    replies = send_all(requests, settings, app.paths, app.stopping) if made else []
    with app.exclusive(), app.db.transaction():
        for call, reply in zip(made, replies, strict=True):
            if reply is not None:
                _settle(app, call, reply)
    return made


def _reserve(app: App, calls: Sequence[_Call[A]]) -> tuple[list[_Call[A]], int]:
    """Charge the calls that fit at their dearest, each with a share of the room to spare."""
    job, now = calls[0].question.job, app.now()
    room, overhead = pacing.room(app, job), pacing.overhead(app.db, app.settings, now)
    overhead = max(overhead, pacing.least_overhead(app))
    affordable: list[_Call[A]] = []
    for call in calls:
        if affordable and app.settings.model.backend in budget.UNLIMITED:
            break
        if room and call.request.prompt_tokens > pacing.longest_prompt(app):
            call.outcome = TooLongError("A prompt is too long for the model's context.")
            continue
        call.reserved = call.request.most_tokens + overhead
        if call.reserved > room:
            break
        room -= call.reserved
        affordable.append(call)
    spare = min(room // max(len(affordable), 1), budget.REASONING_TOKENS)
    spare = int(min(spare, pacing.longest_prompt(app) / 2))  # the answer must fit the context too
    for call in affordable:
        call.reserved += spare
        call.key = judging.reserve(app.db, budget.day_of(now), job, call.reserved)
    return affordable, spare


def _settle(app: App, call: _Call[A], reply: Reply | ModelError) -> None:
    tokens = reply.tokens
    if isinstance(reply, ModelError):
        call.outcome = reply
    else:
        tokens = tokens or call.request.prompt_tokens + estimate_tokens(reply.text)
        try:
            call.outcome = call.question.read(reply.text)
        except BadAnswerError as error:
            call.outcome = error
    tokens = call.reserved if tokens is None else tokens
    # An answer with a limit may use the room to spare. One without would be as long without it.
    is_over = tokens > call.reserved or (
        reply.tokens and app.settings.model.backend in budget.UNLIMITED
    )
    excess = max(tokens - call.request.most_tokens, 0) if is_over else 0
    if isinstance(reply, TooLongError):
        pacing.note_too_long(app, call.request.prompt_tokens)
    judging.settle(app.db, call.key, tokens, excess)
    if call.question.job in budget.PACED_JOBS:
        pacing.use_credit(app, tokens)


def _deserves_retry(call: _Call[A], attempt: int) -> bool:
    error = call.outcome
    if isinstance(error, RefusalError) or not isinstance(error, BusyError | BadAnswerError):
        return False
    return error.tokens == 0 or attempt == 0  # a failure that is paid for is risked only twice


def _conclude(app: App, calls: Sequence[_Call[A]], may_shrink: bool) -> None:
    job = calls[0].question.job
    errors = [call.outcome for call in calls if isinstance(call.outcome, ModelError)]
    faults = [error for error in errors if not isinstance(error, BadAnswerError)]
    if faults:
        longest = max(faults, key=lambda e: e.retry_after if isinstance(e, BusyError) else 0.0)
        pacing.note_failure(app, job, longest)
    elif any(isinstance(call.outcome, Answer) for call in calls):
        pacing.note_success(app, job)
    elif may_shrink and any(isinstance(error, TooLongError) for error in errors):
        pacing.note_problem(app, job, errors[0])
    elif errors:
        pacing.note_failure(app, job, errors[0])
    elif not app.stopping.is_set() and app.settings.model.backend != "none":
        pacing.note_unaffordable(app, job)
