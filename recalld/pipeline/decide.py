"""Step 6: put the changed lines and their projects before the policy, and keep its answer."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from recalld.agents.entries import in_use
from recalld.agents.profiles import in_use_everywhere
from recalld.agents.route import Site
from recalld.app import App
from recalld.delivery import auto_memory, places
from recalld.disk.survey import Survey
from recalld.model import EVERY_PROJECT, Line, Placement, Standing
from recalld.pipeline import listing
from recalld.pipeline.outcome import Run
from recalld.policy import clones, life
from recalld.policy import decide as policy
from recalld.policy.case import Case
from recalld.policy.decide import Place
from recalld.sources import instructions
from recalld.store import cursors, lines, meta, placements, projects, written

_GLOBAL_DIGEST = "what all projects are given"
_BATCH = 200
# Projects rewritten by the daemon merely because a count moved elsewhere. The daily run does the
# rest, so one new turn costs the same however many projects share its line.
_COUNT_REFRESHES = 3


def decide(app: App, run: Run) -> None:
    _weigh_changed(app, run)
    with app.exclusive(), app.db.transaction():
        if app.stopping.is_set():
            return
        if projects.waiting(app.db, limit=1):
            _place_outdated(app, run)
        # A run with nothing new changes no byte, so counts catch up only in one that has news.
        if run.ledger_changed:
            most = -1 if run.eager else _COUNT_REFRESHES
            run.decided += projects.waiting(app.db, projects.COUNTS_MOVED, most)
        if meta.get(app.db, "migrated"):
            meta.put(app.db, "migrated", False)


def survey_of(app: App, run: Run, project: str) -> Survey:
    """A project that no source read in this run has not changed, so its old stamps hold."""
    if project not in run.surveys:
        run.surveys[project] = Survey()
        run.surveys[project].stamps = written.stamps_of(app.db, project)
    return run.surveys[project]


def _weigh_changed(app: App, run: Run) -> None:
    while not app.stopping.is_set():
        with app.exclusive(), app.db.transaction():
            batch = lines.changed(app.db, _BATCH)
            for key in batch:
                run.ledger_changed |= _weigh(app, app.case_of(key))
        if len(batch) < _BATCH:
            return


def _weigh(app: App, case: Case) -> bool:
    """Returns whether anything that can be seen of the line has changed."""
    before = case.line
    standing, offers = clones.weigh_as_one(case, app.clones, app.settings, app.now())
    line = replace(before, standing=standing, in_ledger=before.in_ledger or standing.recurs)
    if standing.is_offered:
        line = replace(line, life=life.follow(before.life, before.standing, standing, app.now()))
        line = replace(line, id=_id_for(app, line, case))
    lines.settle(app.db, line)

    earlier = placements.swap_offers(app.db, line.key, offers)
    moved = {*earlier} ^ {*offers}
    for project in {offer.project for offer in moved}:
        projects.touch(app.db, project)
    if line.in_ledger and (line != before or moved):
        lines.list_in(app.db, line.key, clones.with_clones(standing.evidence.projects, app.clones))
        is_count = _but_for_counts(app, line) == _but_for_counts(app, before)
        projects.touch_listing(
            app.db, line.key, projects.COUNTS_MOVED if is_count else projects.OUTDATED
        )
    return bool(line.id) and line != before


def _but_for_counts(app: App, line: Line) -> tuple[object, ...]:
    """Counts still matter while they can raise its confidence."""
    limits = app.settings.rules
    sessions = min(
        line.standing.evidence.sessions, max(limits.hot_sessions, limits.medium_sessions)
    )
    standing = replace(line.standing, evidence=Standing().evidence)
    return line.id, standing, line.life.attempts, sessions


def _id_for(app: App, line: Line, case: Case) -> str:
    """A ledger entry's id begins with `ag`. Any id that a line had before goes on naming it."""
    if line.id.startswith("ag-") or (line.id and not line.in_ledger):
        return line.id
    is_repeated = any(each.strength == "correction" for each in case.observations)
    prefix = (
        "ag" if line.in_ledger or is_repeated else "fa" if line.standing.kind == "fact" else "cl"
    )
    # A note keeps the id that its file gives it, unless another project's copy has that.
    name = next((each.name for each in case.observations if each.name and not each.withdrawn), "")
    holder = lines.named(app.db, name) if name else None
    is_taken = holder and any(not each.withdrawn for each in app.case_of(holder.key).observations)
    name = name if name and prefix != "ag" and not is_taken else lines.next_id(app.db, prefix)
    lines.give_id(app.db, line.key, name)
    return name


def _place_outdated(app: App, run: Run) -> None:
    offers = {EVERY_PROJECT: placements.offers_to(app.db, EVERY_PROJECT)}
    paths = [path for path in projects.waiting(app.db) if path]
    offers |= {path: placements.offers_to(app.db, path) for path in paths}
    everywhere = _place(app, run, EVERY_PROJECT, offers, None)

    def answer() -> policy.Decided:
        outdated = (_place(app, run, path, offers, everywhere) for path in paths)
        return policy.decide(
            offers, everywhere, outdated, placements.excepted(app.db, but_in=paths)
        )

    decided = answer()
    digest = _digest(offers[EVERY_PROJECT], decided, everywhere)
    if digest != meta.get(app.db, _GLOBAL_DIGEST):
        # Every project has the global lines, and any of them may now have to be an exception.
        projects.touch_all(app.db)
        if others := [path for path in projects.waiting(app.db) if path and path not in offers]:
            offers |= {path: placements.offers_to(app.db, path) for path in others}
            paths += others
            decided = answer()
        meta.put(app.db, _GLOBAL_DIGEST, _digest(offers[EVERY_PROJECT], decided, everywhere))

    for path in projects.waiting(app.db):
        before = placements.replace(app.db, path, decided.placements[path], app.now())
        run.unloaded.setdefault(path, []).extend(before)
        run.decided.append(path)


def _digest(offers: Sequence[Placement], decided: policy.Decided, everywhere: Place) -> str:
    """Of what bears on every project. Saying a line again does not."""
    given = [
        (each.line, each.text, each.side, each.hold, each.read_by, each.private, each.compatible)
        for each in (*offers, *decided.placements[EVERY_PROJECT])
        if each.hold not in ("evidence", "rejected")
    ]
    own = [(each.text, sorted(each.readers)) for each in everywhere.instructions]
    return hashlib.sha256(ascii((given, sorted(decided.spread), own)).encode()).hexdigest()


def _place(
    app: App, run: Run, project: str, offers: dict[str, list[Placement]], everywhere: Place | None
) -> Place:
    survey, room = survey_of(app, run, project), listing.room(app)
    if everywhere is None:
        site = Site(app.paths, survey)
        agents = in_use_everywhere(site, app.settings)
        own = instructions.read(app, site, agents) if lines.any_offered(app.db) else []
        return Place(project, room, "", frozenset(each.agent for each in agents), own)

    place = Place(project, room, app.settings.projects.group_of(project))
    offered = [each for each in (*offers[project], *offers[EVERY_PROJECT]) if each.words]
    if not offered:
        return place
    is_there = app.settings.projects.admits(project) and not places.is_gone(project)
    place = replace(place, obstacle=places.why_no_files(app, project))
    if not is_there:
        return replace(place, instructions=everywhere.instructions)
    site = Site(app.paths, survey, project, Path(project))
    agents = in_use(site, app.settings.files.agents, cursors.counts_in(app.db, project))
    is_private = any(each.confidential and each.loaded for each in offered)
    exposed = places.exposed_agents(app, site, agents) if is_private else {}
    is_all_exposed = exposed and all(each.agent in exposed for each in agents)
    needs_shelf = is_private or (place.obstacle and any(each.spoken for each in offered))
    return replace(
        place,
        agents=frozenset(each.agent for each in agents),
        instructions=[*instructions.read(app, site, agents), *everywhere.instructions],
        forbids_quotes=app.settings.projects.quotes == "never",
        exposure=next(iter(exposed.values())) if is_all_exposed else "",
        exposes_claude="claude" in exposed,
        has_shelf=bool(needs_shelf) and auto_memory.is_usable(app, project),
    )
