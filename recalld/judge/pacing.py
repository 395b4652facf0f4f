"""Whether the model may be asked now: the daily cap, and the pauses that follow failures.

A failure of the back end pauses every job. An unusable answer pauses only its own job, so one
turn that the model always refuses cannot keep rules from being worded. All of it is in the store,
and so holds across restarts. Callers hold `app.exclusive()`.
"""

import hashlib
import math
import os
from dataclasses import asdict, dataclass, replace

from recalld.app import App
from recalld.config import Settings
from recalld.judge import budget
from recalld.judge.errors import BadAnswerError, BusyError, ModelError
from recalld.model import DAY, Problem
from recalld.store import judging, meta, problems, turns
from recalld.store.database import Database

AREA = "judge"
EVERY_JOB = ""


@dataclass(frozen=True, slots=True)
class Pause:
    since: float
    until: float
    failures: int = 0  # runs in a row
    demanded: float = 0.0  # until when the server itself asked to be left alone


def follow_settings(app: App) -> None:
    """Start afresh when [model] has changed, since the change may be the remedy."""
    digest = hashlib.sha256(ascii(app.settings.model).encode()).hexdigest()
    if meta.get(app.db, "judge settings") != digest:
        with app.db.transaction():
            meta.put(app.db, "judge settings", digest)
            _save(app.db, {})
            _forget_context(app)
            judging.clear_delays(app.db)
            problems.replace(app.db, AREA, [])


def room(app: App, job: str) -> int:
    """The tokens that a job's requests may still add up to today."""
    if paused_until(app.db, app.now(), job):
        return 0
    spent = judging.spent(app.db, budget.day_of(app.now()))
    return max(app.settings.model.daily_tokens - spent, 0)


def has_room_for_stashes(app: App) -> bool:
    """Stashes come first in a run, so a heap of them is held to a part of the day's cap."""
    spent = judging.spent(app.db, budget.day_of(app.now()), "stash")
    share = app.settings.model.daily_tokens * budget.STASH_SHARE
    return spent < share and room(app, "stash") > 0


def overhead(db: Database, settings: Settings, now: float) -> int:
    """What a call may cost beyond its request: the usual for its back end, or the worst today."""
    usual = budget.OVERHEAD.get(settings.model.backend, 0)
    margin = budget.UNLIMITED.get(settings.model.backend, 0)
    return max(usual, judging.excess(db, budget.day_of(now))) + margin


def least_overhead(app: App) -> int:
    """What is known before the day's first call: Codex sends the user's own AGENTS.md with each."""
    if app.settings.model.backend != "codex":
        return 0
    files = [app.paths.codex_dir / name for name in ("AGENTS.md", "AGENTS.override.md")]
    size = max((os.path.getsize(file) for file in files if os.path.isfile(file)), default=0)
    return (
        budget.OVERHEAD["codex"]
        + budget.UNLIMITED["codex"]
        + math.ceil(size / budget.BYTES_PER_TOKEN)
    )


def longest_prompt(app: App) -> float:
    """The most tokens that the model is thought to read. Its context may have grown by tomorrow."""
    day, tokens = meta.get(app.db, "judge context", ("", 0))
    return tokens if day == budget.day_of(app.now()) else math.inf


def note_too_long(app: App, tokens: int) -> None:
    longest = min(longest_prompt(app), int(tokens * budget.SHRINK))
    meta.put(app.db, "judge context", (budget.day_of(app.now()), longest))


def credit(app: App) -> budget.Credit:
    stored = budget.Credit(**meta.get(app.db, "judge credit", {}))
    return stored.advanced(turns.last_key(app.db), app.now())


def use_credit(app: App, tokens: int) -> None:
    meta.put(app.db, "judge credit", credit(app).less(tokens))


def paused_until(db: Database, now: float, job: str = EVERY_JOB) -> float | None:
    pauses = _load(db)
    found = (pauses[name] for name in (EVERY_JOB, job) if name in pauses)
    # A pause that begins in the future was set by a clock that has since been put right.
    return max((pause.until for pause in found if pause.since <= now < pause.until), default=None)


def note_failure(app: App, job: str, error: ModelError) -> None:
    name = job if isinstance(error, BadAnswerError) else EVERY_JOB
    now, pauses = app.now(), _load(app.db)
    failures = pauses[name].failures + 1 if name in pauses else 1
    demanded = now + min(error.retry_after, DAY) if isinstance(error, BusyError) else 0.0
    pause = Pause(now, max(now + budget.pause(failures), demanded), failures, demanded)
    _save(app.db, pauses | {name: pause})
    note_problem(app, name, error)


def note_problem(app: App, job: str, error: ModelError) -> None:
    """Show a failure until the job's next success."""
    problems.report(app.db, AREA, Problem(_subject(app, job), error.cause, error.fix))


def note_success(app: App, job: str) -> None:
    pauses = _load(app.db)
    for name in (EVERY_JOB, job):
        pauses.pop(name, None)
        problems.clear(app.db, AREA, _subject(app, name))
    _save(app.db, pauses)


def note_unaffordable(app: App, job: str) -> None:
    """Leave a job until tomorrow. It is a problem only if no day could ever pay for it."""
    now = app.now()
    if paused_until(app.db, now, job):
        return
    _save(app.db, _load(app.db) | {job: Pause(now, budget.next_day(now))})
    cap = app.settings.model.daily_tokens
    if not judging.spent(app.db, budget.day_of(now)):
        cause = f"model.daily_tokens ({cap:,}) is too small for even one call."
        problems.report(app.db, AREA, Problem(_subject(app, job), cause, "Raise it."))


def lift_pauses(app: App) -> None:
    """End every pause but one that the server asked for."""
    pauses = _load(app.db)
    _save(app.db, {name: replace(pause, until=pause.demanded) for name, pause in pauses.items()})
    _forget_context(app)


def _forget_context(app: App) -> None:
    if longest_prompt(app) < math.inf:
        meta.put(app.db, "judge context", ("", 0))


def _subject(app: App, job: str) -> str:
    backend = f"model back end {app.settings.model.backend}"
    return f"{backend} ({job})" if job else backend


def _load(db: Database) -> dict[str, Pause]:
    return {name: Pause(**fields) for name, fields in meta.get(db, "judge pauses", {}).items()}


def _save(db: Database, pauses: dict[str, Pause]) -> None:
    if pauses != _load(db):
        meta.put(db, "judge pauses", {name: asdict(pause) for name, pause in pauses.items()})
