"""For each agent and project: what was read, which file carries the brief, and whether it loads."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from recalld.agents.entries import find_roots
from recalld.app import App
from recalld.delivery import auto_memory, hooks, places, planning
from recalld.delivery.plan import Plan, Reach
from recalld.disk.faults import probe
from recalld.disk.survey import Survey
from recalld.errors import RecalldError
from recalld.formats import brief
from recalld.judge import discovery
from recalld.model import BriefLine, Json, Problem
from recalld.pipeline import listing
from recalld.projects.locate import project_of
from recalld.store import cursors, placements, problems, projects, written
from recalld.store import doctor as queries
from recalld.store import lines as stored_lines

# With nothing to deliver, a plan for this line shows where the first rule would go.
_FIRST_RULE = BriefLine("A rule that is yet to be learnt.", "rule")


def doctor(app: App, *, directory: str | None = None) -> Json:
    """Check delivery, returning `global`, `projects` (all, or a directory's) and `problems`."""
    if directory is None:
        known = projects.known(app.db)
        chosen = [p.path for p in known if p.published or places.is_active(app, p)]
    else:
        chosen = [project_of(directory, app.paths.home)]
    found = _standing_problems(app)
    everywhere = _global_rows(app, found)
    listed = [_project(app, project, found) for project in chosen if project]
    found += hooks.obstacles(app, [each["project"] for each in listed if each["agents"]])
    if directory is not None:
        found = [problem for problem in found if problem.project in ("", *chosen)]
    return {
        "global": everywhere,
        "projects": listed,
        "problems": [asdict(problem) for problem in _distinct(found)],
    }


def _standing_problems(app: App) -> list[Problem]:
    found = [*problems.current(app.db), *_conflicts(app)]
    if fault := discovery.fault(app.settings.model, app.paths):
        found.append(Problem("The model back end", fault.cause, fault.fix))
    if find_roots(app.paths, app.settings) and not cursors.counts(app.db):
        fix = "Run `recalld once`, or start the daemon with `recalld install`."
        found.append(Problem("Logs", "No log has been read yet.", fix))
    return found


def _global_rows(app: App, found: list[Problem]) -> list[Json]:
    lines = _lines(app, "")
    plan = planning.plan_global(app, lines or [_FIRST_RULE], Survey())
    logs = {agent: counts["logs"] for agent, counts in cursors.counts(app.db).items()}
    return _rows(app, plan, logs, found, has_lines=bool(lines))


def _project(app: App, project: str, found: list[Problem]) -> Json:
    reason, rows = places.obstacle(app, project), []
    try:
        if not reason:
            probe(Path(project))
            lines = _lines(app, project)
            logs = cursors.counts_in(app.db, project)
            for plan in planning.plan_project(app, project, lines or [_FIRST_RULE], Survey()):
                rows += _rows(app, plan, logs, found, has_lines=bool(lines))
    except RecalldError as error:
        reason = "it cannot be read"
        found.append(Problem(project, error.cause, error.fix, project))
    given = [line.id for line, placed in listing.placed_in(app, project) if placed.is_given]
    return {"project": project, "no_files_because": reason or None, "agents": rows, "lines": given}


def _lines(app: App, project: str) -> list[BriefLine]:
    return listing.brief_lines(app, project, _shelf_files(app, project))


def _shelf_files(app: App, project: str) -> dict[str, Path]:
    """Where Claude Code finds lines without the brief, by their ids."""
    shelf = str(auto_memory.path_for(app, project))
    return {
        line.id: Path(file)
        for line, placed in listing.placed_in(app, project)
        for file in placed.files or ()
        if file.startswith(shelf) or _is_path_rule(file)
    }


def _is_path_rule(file: str) -> bool:
    return Path(file).parent.match(auto_memory.RULES) and Path(file).name != "recalld.md"


def _conflicts(app: App) -> Iterator[Problem]:
    for entry in (each.placement for each in placements.waiting(app.db)):
        if entry.hold == "conflict":
            name = stored_lines.get(app.db, entry.line).id
            cause = f'"{entry.text}" is not loaded. {entry.reason}'
            yield Problem(name, cause, "Settle it in `recalld review`.", entry.project)


def _rows(
    app: App, plan: Plan, logs: dict[str, int], found: list[Problem], *, has_lines: bool
) -> list[Json]:
    project = plan.site.project
    turns = queries.turns_by_agent(app.db, project or None)
    for path, refusal in plan.refusals.items():
        found.append(Problem(str(path), refusal.cause, refusal.fix, project))
    # Some refusals, such as git's, show only when a file is about to be written.
    refused = {skip.subject: skip for skip in written.skipped(app.db, project)}
    found += [skip for subject, skip in refused.items() if os.path.isabs(subject)]
    rows = []
    for reach in sorted(plan.reaches, key=lambda reach: reach.agent):
        state = _state(plan, reach) if has_lines else "nothing to load"
        if reach.hint:
            found.append(plan.problem(reach.title, reach.hint))
        elif state == "not written" and str(reach.file) in refused:
            state = "not loaded"
        elif state == "not written":
            cause = f"{reach.file} does not hold the current brief."
            found.append(Problem(str(reach.file), cause, "Run `recalld once`.", project))
        file = reach.file
        if not file and state == "loaded" and reach.agent == "claude" and project:
            file = next(iter(_shelf_files(app, project).values()), None)
        rows.append(
            {
                "agent": reach.agent,
                "title": reach.title,
                "tree": str(plan.site.root) if project else None,
                "logs": logs.get(reach.agent, 0),
                "turns": turns.get(reach.agent, 0),
                "file": str(file) if file else None,
                "state": state,
                "lines": sum(
                    line.id != "" and (reach.agent in line.loaded_by or line in reach.lines)
                    for line in plan.lines
                ),
                "last_loaded": _last_loaded(app, plan, reach),
            }
        )
    return rows


def _state(plan: Plan, reach: Reach) -> str:
    if reach.hint and reach.hint.blocks:
        return "not loaded"
    return "loaded" if all(map(plan.is_on_disk, set(reach.lines.values()))) else "not written"


def _last_loaded(app: App, plan: Plan, reach: Reach) -> Json | None:
    """The last conversation whose own log says that it was sent this brief."""
    project = plan.site.project
    audiences = ("project", "team") if project else ("global",)
    titles = [title for audience, title in brief.TITLES.items() if audience in audiences]
    load = queries.last_load(app.db, reach.agent, project or None, titles)
    if load is None:
        return None
    at = datetime.fromtimestamp(load[1], UTC)
    return {"conversation": load[0], "at": at.isoformat(timespec="seconds")}


def _distinct(found: list[Problem]) -> list[Problem]:
    return list({(problem.subject, problem.cause): problem for problem in found}.values())
