"""Step 3: give each new observation to the line that it is evidence for."""

from functools import partial

from recalld.app import App
from recalld.detect import lexical
from recalld.model import Decision, Observation
from recalld.pipeline import exchange
from recalld.pipeline.outcome import Run
from recalld.policy import life, subjects
from recalld.policy import match as likeness
from recalld.sources import objections, staleness
from recalld.sources import turns as turn_source
from recalld.sources.ledgers import importing
from recalld.store import decisions, lines, meta, observations, turns

_SEEN_UP_TO = "captured revision"
_BATCH = 200


def match(app: App, run: Run) -> None:
    with app.exclusive():
        since, latest = meta.get(app.db, _SEEN_UP_TO, 0), turns.latest_revision(app.db)
        typed = typed_in(app)
    turn_source.observe(app)
    match_new(app)
    match_received(app)
    # Only now is it known what a turn could go against, and what has near-repeats.
    for project in sorted({*typed, *run.surveys}):
        with app.exclusive(), app.db.transaction():
            staleness.check(app, project)
            importing.attach_evidence(app, project)
    with app.exclusive(), app.db.transaction():
        if not app.stopping.is_set():
            if app.settings.rules.fewest_sessions > 1:
                lines.settle_singles(app.db)
            objections.search(app, typed, since)
            match_new(app)
            meta.put(app.db, _SEEN_UP_TO, latest)


def has_new_turns(app: App) -> bool:
    return bool(typed_in(app))


def typed_in(app: App) -> list[str]:
    """The projects that have turns which no run has looked at."""
    return turns.projects_since(app.db, meta.get(app.db, _SEEN_UP_TO, 0))


def match_new(app: App) -> None:
    while not app.stopping.is_set():
        with app.exclusive(), app.db.transaction():
            batch = observations.unmatched(app.db, _BATCH)
            for observation in batch:
                _match(app, observation)
        if len(batch) < _BATCH:
            return


def match_received(app: App) -> None:
    """Other machines' decisions may be about the lines that their own evidence begins."""
    for _ in ("evidence", "what waited for its lines"):
        exchange.apply(app, partial(_unite, app))
    match_new(app)


def _match(app: App, observation: Observation) -> None:
    db, words = app.db, observation.words
    if observation.provenance != "own":
        subject = subjects.of_arrival(observation.project, words)
        observations.place(db, observation, observation.line or lines.key_for(db, subject))
        return
    has_own_line = observation.source == "topic" or observation.sessions
    if observation.line and (
        has_own_line or observation.lesson or not (words or observation.terms)
    ):
        observations.place(db, observation, observation.line)
        return
    lesson = observation.lesson
    if not lesson and observation.strength == "statement" and not observation.paths:
        lesson = app.assessor.catalogue.restated_by(words)
    if lesson and not observation.line:
        observations.place(db, observation, lines.key_for(db, lesson, lesson))
        return

    similarity = app.settings.rules.similarity
    observation = observation._replace(terms=observation.terms or " ".join(lexical.terms(words)))
    keys = likeness.index_keys(observation, similarity)
    said = words or turns.typed(db, observation.turn)
    nearby = observations.neighbours(db, keys)
    alike = likeness.lines_alike(observation, said, nearby, similarity)
    if observation.strength == "mention":
        alike = alike[:1]  # a chain of loose likenesses would join everything
    prefix = "mention " if observation.strength == "mention" else ""
    subject = subjects.of_words(prefix + (said or observation.terms))
    known = [
        observation.line,
        lines.key_about(db, subject),
        lesson and lines.key_for(db, lesson, lesson),
    ]
    found = [*alike, *(line for line in known if line)] or [lines.key_for(db, subject)]
    observations.place(db, observation, observation.line or _unite(app, found), keys)
    if observation.line:
        _unite(app, found)


def _unite(app: App, keys: list[int]) -> int:
    """Make one line of those that an observation shows to be the same. Both ids go on working."""
    roots = {decisions.successor(app.db, key, "") for key in keys}
    if len(roots) == 1:
        return roots.pop()
    found = lines.among(app.db, roots).values()
    # One with a lesson leads, and then one that the user may have seen.
    survivor, *others = sorted(
        found, key=lambda f: (not f.lesson, not f.in_ledger, not f.id, f.key)
    )
    for other in others:
        if other.lesson:
            continue
        merge = Decision(other.key, "merge", str(survivor.key), "", app.now(), decisions.AUTOMATIC)
        decisions.add(app.db, [merge])
        observations.follow_merges(app.db, other.key)
        if other.in_ledger:
            noted = life.noted(
                other.life, f"merged into {survivor.id or 'another line'}", app.now()
            )
            lines.set_life(app.db, other.key, noted)
    return survivor.key
