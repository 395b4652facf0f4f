"""Handing out the judge's requests one at a time, for whoever asks to answer: no call is made.

Only which request is out is stored, and none of its words. Its answer is checked against the
store as it then stands, so a wall, an exclusion or a purge that came between still holds.
Callers hold `app.exclusive()`.
"""

import hashlib
from dataclasses import dataclass

from recalld.app import App
from recalld.errors import UsageError
from recalld.judge import lessons, privacy, turns, wording
from recalld.judge.errors import BadAnswerError
from recalld.judge.jobs import PROMPT_VERSION
from recalld.model import Json
from recalld.store import judging, meta

Work = turns.Batch | lessons.Comparison | wording.Batch

# Tokens. Agents cut a command's output at about 30,000 characters.
LONGEST_PROMPT = 7_500
_OUT, _LAST_ANSWER = "judge request out", "judge last answer"
_NEXT = "Run `recalld judge next`, and answer what it prints."


@dataclass(frozen=True, slots=True)
class _Ticket:
    id: str
    job: str
    group: str
    turns: list[int]


def hand_out(app: App, group: str) -> Json | None:
    """The next request on one side of the walls, or None if nothing waits there."""
    work = next(
        filter(None, (_plan(app, job, group) for job in ("turns", "merge", "wording"))), None
    )
    if work is None:
        meta.put(app.db, _OUT, None)
        return None
    keys = [stored.key for stored in work.turns] if isinstance(work, turns.Batch) else []
    ticket, request = _Ticket(_id_of(work), work.question.job, group, keys), work.question.request
    meta.put(app.db, _OUT, ticket)
    return {
        "id": ticket.id,
        "job": ticket.job,
        **request.as_json(),
        "tokens": request.prompt_tokens,
    }


def take_answer(app: App, text: str, request: str = "") -> str:
    """Check and apply the answer to the request that is out, and return that one's id."""
    out = meta.get(app.db, _OUT)
    if not out:
        raise UsageError("No request is waiting: the last one, if any, was answered.", _NEXT)
    ticket = _Ticket(**out)
    if request not in ("", ticket.id):
        raise UsageError(f"Request {request[:20]} was answered already, or replaced.", _NEXT)
    digest = _digest("".join(text.split()))
    # Message ids begin at 1 in every request, so an old answer would pass for a new one.
    if not request and digest == meta.get(app.db, _LAST_ANSWER) and any(map(str.isdigit, text)):
        raise UsageError(
            "That is the answer to the request before.",
            f"If it answers this one too, pass --id {ticket.id}.",
        )
    work = _as_handed_out(app, ticket)
    if work is None:
        raise UsageError(f"Request {ticket.id} is stale: what it asked about has changed.", _NEXT)
    try:
        answer = work.question.read(text)
    except BadAnswerError as error:
        cause = error.cause.replace("The model's answer", "The answer")
        raise UsageError(cause, "Nothing was stored. Correct it, and answer again.") from None
    with app.db.transaction():
        match work:
            case turns.Batch():
                turns.apply(app, work, answer)
            case lessons.Comparison():
                lessons.apply(app, work, answer)
            case wording.Batch():
                wording.apply(app, work, answer)
        meta.put(app.db, _OUT, None)
        meta.put(app.db, _LAST_ANSWER, digest)
    return ticket.id


def _plan(app: App, job: str, group: str) -> Work | None:
    if job == "turns":
        return turns.next_in(app, group, LONGEST_PROMPT)
    if job == "merge":
        return next((each for each in lessons.comparisons(app) if each.group == group), None)
    return wording.next_in(app, group, LONGEST_PROMPT)


def _as_handed_out(app: App, ticket: _Ticket) -> Work | None:
    if not ticket.turns:
        work = _plan(app, ticket.job, ticket.group)
        return work if work and _id_of(work) == ticket.id else None
    # Turns that were typed meanwhile would make another plan, but take nothing from this one.
    waiting = judging.still_waiting(app.db, ticket.turns, PROMPT_VERSION)
    shown = [
        stored
        for stored in map(waiting.get, ticket.turns)
        if stored
        and privacy.may_quote(app.settings, stored)
        and app.settings.projects.group_of(stored.project) == ticket.group
    ]
    if len(shown) < len(ticket.turns):
        return None
    return turns.batch_of(ticket.group, shown, lessons.known_in(app, ticket.group))


def _id_of(work: Work) -> str:
    keys = [stored.key for stored in work.turns] if isinstance(work, turns.Batch) else []
    return _digest(str(keys) if keys else work.question.prompt)[:8]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
