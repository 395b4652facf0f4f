"""Filing what a stash said: facts merged one by one, and its episode appended.

Code decides which of two facts stands. The later-dated note wins, whichever was read first.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from recalld.app import App
from recalld.formats import stashes as extraction
from recalld.model import DAY, Episode, Observation, Provenance
from recalld.sources import gate
from recalld.sources.stashes.survey import Stash
from recalld.store import episodes, observations, projects, stashes
from recalld.store.stashes import Reader
from recalld.text.statements import relation

if TYPE_CHECKING:
    from recalld.judge.jobs.stashes import Digest


def facts_of(app: App, project: str, whose: Provenance = "own") -> dict[int, Observation]:
    """The facts that stand, by key. A fact can repeat or replace only one that came as it did."""
    stashed = observations.in_project(app.db, project, "stash")
    imported = observations.in_project(app.db, project, "import")
    standing = (fact for fact in (*imported, *stashed) if not (fact.withdrawn or fact.sessions))
    return {fact.key or 0: fact for fact in standing if fact.provenance == whose}


def file_by_cues(app: App, stash: Stash, *, missed: bool = False) -> None:
    """File a stash without a model. `missed` says that one was asked, and gave no answer."""
    stated = stash.facts
    for fact in observations.in_project(app.db, stash.project, "stash"):
        if fact.ref == stash.path and fact.provenance != "own" and fact.words not in stated:
            observations.delete(app.db, fact.key)
    others = {
        whose: {
            key: fact.words
            for key, fact in facts_of(app, stash.project, whose).items()
            if fact.words not in stated
        }
        for whose in {stash.provenance, *stated.values()}
    }
    # Cues cannot tell whether a note still says what a model read in it.
    if stash.earlier.reader == "cues":
        _withdraw(app, stash, others[stash.provenance])
    for text, whose in stated.items():
        rivals = (key for key, old in others[whose].items() if relation(text, old) == "contradicts")
        _merge(app, stash, text, list(rivals), whose)
    title = extraction.title_of(stash.outline, stash.path)
    reader: Reader = "cues" if stash.outline.statements else "blank"
    reader = "waiting" if stash.provenance == "waiting" else reader
    _close(app, stash, reader, title, extraction.bullets_of(stash.outline), missed=missed)


def file_digest(app: App, stash: Stash, digest: "Digest", known: Sequence[int]) -> None:
    """File the model's reading. `known` holds the keys of the facts that it was shown."""
    unstated = set(known)
    for stated in digest.facts[: extraction.MOST_FACTS]:
        related = [] if stated.relation == "new" else [known[stated.known_id - 1]]
        unstated -= set(related)
        if stated.relation == "duplicate":
            _confirm(app, stash, facts_of(app, stash.project, stash.provenance).get(related[0]))
        elif text := extraction.as_fact(stated.text, app.settings.files.fact_characters):
            unstated.discard(_merge(app, stash, gate.clean(text), related, stash.provenance) or 0)
    # An empty answer does not show that an unchanged note no longer says what it did.
    _withdraw(app, stash, unstated if stash.is_new or digest.facts else ())
    title = extraction.as_title(digest.episode.title)
    title = title or extraction.title_of(stash.outline, stash.path)
    _close(app, stash, "model", title, extraction.as_bullets(digest.episode.bullets))


def _withdraw(app: App, stash: Stash, unstated: Collection[int]) -> None:
    """Of some facts that a stash does not state, drop those that came from it and no later one."""
    for key, fact in facts_of(app, stash.project, stash.provenance).items():
        if key in unstated and fact.ref == stash.path and not _is_later(fact, stash):
            observations.change(app.db, fact, withdrawn=app.now())


def _merge(
    app: App, stash: Stash, text: str, replaced: Sequence[int], whose: Provenance
) -> int | None:
    """Add or confirm a fact. Returns the key of the one that it repeats, if any."""
    standing: Mapping[int, Observation] = facts_of(app, stash.project, whose)
    rivals = {key: standing[key] for key in replaced if key in standing}
    if any(_is_later(fact, stash) and fact.ref != stash.path for fact in rivals.values()):
        return None
    repeated = (
        key
        for key, fact in standing.items()
        if fact.words == text or (key not in rivals and relation(text, fact.words) == "same")
    )
    same = next(repeated, None)
    for key in rivals.keys() - {same}:
        observations.change(app.db, standing[key], withdrawn=app.now())
    if same is None:
        fact = Observation(
            *("stash", stash.path, stash.project, _stated_at(app, stash), "statement"),
            words=text,
            personal=extraction.is_personal(text, stash.outline.statements),
            provenance=whose,
        )
        observations.add(app.db, [fact])
    else:
        _confirm(app, stash, standing[same])
    return same


def _confirm(app: App, stash: Stash, fact: Observation | None) -> None:
    if fact:
        observations.change(app.db, fact, at=max(fact.at, _stated_at(app, stash)))


def _close(
    app: App,
    stash: Stash,
    reader: Reader,
    title: str,
    bullets: tuple[str, ...],
    *,
    missed: bool = False,
) -> None:
    """Append the episode, once for each version of a stash that tells something new."""
    earlier = stash.earlier
    has_episode = earlier.has_episode and not stash.is_new
    told = earlier.told
    if not has_episode and set(bullets) - set(told):
        episodes.add(
            app.db,
            stash.project,
            Episode(stash.at, title, bullets),
            app.now(),
            stash.provenance,
            stash.path,
        )
        has_episode, told = True, bullets
    reading = replace(earlier, stamp=stash.stamp, digest=stash.digest, reader=reader, told=told)
    stashes.save(app.db, replace(reading, has_episode=has_episode, misses=int(missed)))
    projects.touch(app.db, stash.project)


def _is_later(fact: Observation, stash: Stash) -> bool:
    """Whether a fact was stated on a later day than a stash."""
    return fact.at >= stash.at + DAY / 2


def _stated_at(app: App, stash: Stash) -> float:
    # A mistyped year must not make a fact that nothing can supersede.
    return stash.at if stash.at <= app.now() else min(stash.modified, app.now())
