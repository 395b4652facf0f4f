"""What the screen or the judge found in each turn, as observations.

A turn may be assessed again. What it still shows stays on its line, and so does evidence on a line
that the user has ruled on: a better catalogue must not undo their decision.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from recalld.app import App
from recalld.detect import triggers
from recalld.formats.views import local_time
from recalld.model import Decision, Finding, Observation
from recalld.sources import gate
from recalld.store import decisions, lines, observations, turns
from recalld.store.turns import StoredTurn
from recalld.text import cues, references

_BATCH = 100


def observe(app: App) -> None:
    """Takes the lock a batch at a time."""
    while not app.stopping.is_set():
        with app.exclusive(), app.db.transaction():
            batch = turns.unobserved(app.db, _BATCH)
            for stored in batch:
                _observe(app, stored)
            turns.mark_observed(app.db, (stored.key for stored in batch))
        if len(batch) < _BATCH:
            return


def scope_of(project: str, text: str) -> str:
    """The patterns for the part of a project that a statement is about; none for all of it."""
    patterns = []
    for name in references.parts(text) if project else ():
        path = Path(project, name)
        if "*" in name:
            patterns.append(name if "/" in name else f"**/{name}")
        elif os.path.exists(path):
            patterns.append(f"{name}/**" if os.path.isdir(path) else name)
    return "\n".join(patterns)


def _observe(app: App, stored: StoredTurn) -> None:
    found = {_identity(each): each for each in _observations(app, stored)}
    outdated = []
    for old in observations.of_turn(app.db, stored.key):
        withdrawn = (old.withdrawn or app.now()) if stored.dismissed else 0.0
        observations.change(app.db, old, at=stored.turn.at, withdrawn=withdrawn)
        if new := found.pop(_identity(old), None):
            kept = ("confidence", "everywhere", "friction", "severe", "why")
            observations.change(app.db, old, **{name: getattr(new, name) for name in kept})
        elif old.strength != "objection":
            outdated.append(old)
    fresh = list(found.values())
    for old in outdated:
        successors = [new for new in fresh if _is_statement(new) == _is_statement(old)]
        alike = [
            new for new in successors if (new.lesson or new.words) == (old.lesson or old.words)
        ]
        if alike and old.strength == "correction" and _is_loaded(app, old):
            fresh.remove(alike[0])  # as a mere reminder, it could narrow where the line loads
        elif _is_ruled_on(app, old, successors):
            fresh = [new for new in fresh if new not in successors]
        elif app.settings.memory.capture or not _is_statement(old):
            observations.delete(app.db, old.key)
    is_captured = app.settings.memory.capture
    observations.add(app.db, (new for new in fresh if is_captured or not _is_statement(new)))


def _observations(app: App, stored: StoredTurn) -> Iterator[Observation]:
    turn, assessment = stored.turn, stored.assessment
    for raw in () if assessment.self_suspect else assessment.findings:
        if (finding := gate.admit(raw)) is None:
            continue
        is_statement = finding.strength == "statement"
        words = _dated(finding, turn.at) if is_statement else finding.words
        yield Observation(
            *("turn", turn.id, stored.project, turn.at, finding.strength, finding.lesson, words),
            terms=" ".join(finding.terms),
            confidence=finding.confidence,
            why=finding.why,
            everywhere=finding.everywhere,
            paraphrased=finding.paraphrased,
            conversation=stored.conversation,
            turn=stored.key,
            friction=assessment.friction,
            severe=assessment.severe,
            paths=scope_of(stored.project, words)
            if is_statement and not finding.everywhere
            else "",
            withdrawn=app.now() if stored.dismissed else 0.0,
        )


def _dated(statement: Finding, at: float) -> str:
    words = statement.words
    is_deadline = triggers.kind_of(words) == "project" and cues.PROJECT_DATE.search(words)
    return triggers.with_dates(words, local_time(at).date()) if is_deadline else words


def _is_loaded(app: App, old: Observation) -> bool:
    line = observations.line_of(app.db, old)
    return line is not None and lines.get(app.db, line).standing.status in ("hot", "escalated")


def _is_ruled_on(app: App, old: Observation, successors: Sequence[Observation]) -> bool:
    """Whether the user has ruled on its line. A veto reaches the lesson that it now teaches."""
    line = observations.line_of(app.db, old)
    verbs = {each.verb for each in decisions.of_line(app.db, line)} if line else set()
    if not (line and verbs & {"approve", "reject", "reword", "scope", "enforce"}):
        return False
    standing = lines.get(app.db, line).standing
    is_vetoed = standing.status == "rejected" or old.project in standing.vetoed_in
    if is_vetoed and len(successors) == 1 and (lesson := successors[0].lesson):
        heir = lines.get(app.db, lines.key_for(app.db, lesson, lesson))
        if heir.standing.status == "observing" and not decisions.of_line(app.db, heir.key):
            where = "" if standing.status == "rejected" and not heir.id else old.project
            veto = Decision(heir.key, "reject", "", where, app.now(), decisions.AUTOMATIC)
            decisions.add(app.db, [veto])
    return True


def _identity(observation: Observation) -> tuple[str, str, str]:
    return observation.strength, observation.lesson, observation.words


def _is_statement(observation: Observation) -> bool:
    return observation.strength == "statement"
