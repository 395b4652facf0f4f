"""Step 7: write the files of the projects that were decided, and say what was done."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from recalld.app import App
from recalld.delivery import auto_memory, hooks, places, shelf
from recalld.delivery import publish as delivery
from recalld.delivery.outcome import Published
from recalld.errors import RecalldError
from recalld.formats import index
from recalld.formats.report import Report, Tally, render_report
from recalld.formats.views import ProjectView, plural
from recalld.model import DAY, EVERY_PROJECT, Problem
from recalld.pipeline import listing, views
from recalld.pipeline.decide import survey_of
from recalld.pipeline.outcome import Run
from recalld.sources import provenance
from recalld.store import deliveries, episodes, lines, placements, problems, projects
from recalld.store.projects import Project

# Agents name a folder of logs after the path of its project.
_LOG_FOLDER = re.compile(r"(?<=/)-[\w-]+")


def publish(app: App, run: Run) -> None:
    # The global brief goes last, so that a line moving into it is never loaded twice.
    for path in sorted(run.decided, key=lambda path: path == EVERY_PROJECT):
        if app.stopping.is_set():
            return
        with app.exclusive():
            try:
                _publish(app, projects.get(app.db, path), run)
            except (RecalldError, OSError) as error:
                problems.replace(app.db, _area(path), [_as_problem(path, error)])
                placements.set_files(app.db, path, {})
            projects.mark_current(app.db, path)
    with app.exclusive():
        hooks.synchronise(app)
        if run.decided:
            _report_stranded(app)


def has_something_to_say(project: Project, view: ProjectView) -> bool:
    """Lines for all projects are no reason to write into one."""
    own = [
        e
        for e in view.entries
        if e.is_listed or (e.is_loaded and e.placement and e.placement.project)
    ]
    return bool(project.published or own or view.clusters or view.episodes or view.processed)


def _publish(app: App, project: Project, run: Run) -> None:
    path, result = project.path, Published()
    survey = survey_of(app, run, path)
    placed = [each.placement for each in placements.in_project(app.db, path)]
    shelved = shelf.update(app, path, placed, survey, result)
    by_id = placements.ids_in(app.db, path)
    brief = listing.brief_lines(app, path, {name for name in by_id if by_id[name] in shelved})
    troubles = problems.of_area(app.db, _area(path))

    view, withheld = None, ""
    if not path:
        delivery.publish_global(app, brief, survey, result)
    elif not places.has_files(app, path):
        delivery.stand_back(app, path, survey, result)
    else:
        withheld = places.quotes_withheld(app, path, survey)
        view = views.project_view(app, path, quoted=not withheld)
        if has_something_to_say(project, view):
            delivery.publish_project(app, path, views.documents(app, view), brief, survey, result)
        else:
            delivery.remember(app, path, survey, result)
            view = None
    _record(app, path, result, by_id, shelved)

    news = bool(result.written or result.skips_changed or run.taken_in.get(path))
    news |= troubles != problems.of_area(app.db, _area(path))
    if view and (news or not project.published):
        _report(app, project, view, run, _files_report(app, result), withheld)
    elif result.written:
        run.reports[path] = _files_report(app, result)


def _record(
    app: App, path: str, result: Published, by_id: dict[str, int], shelved: dict[int, Path]
) -> None:
    """Note which files hold each line, and since when each agent has had each phrasing."""
    files = {by_id[line_id]: set(found) for line_id, found in result.files.items()}
    given = {(agent, by_id[name]) for agent, names in result.delivered.items() for name in names}
    for line, file in shelved.items():
        files.setdefault(line, set()).add(file)
        given.add(("claude", line))
    known = lines.among(app.db, files)
    attempts = {
        key: len(line.life.attempts) for key, line in known.items() if line.standing.status == "hot"
    }
    with app.db.transaction():
        placements.set_files(app.db, path, {key: sorted(map(str, f)) for key, f in files.items()})
        loaded = {(agent, line, attempts[line]) for agent, line in given if line in attempts}
        deliveries.record(app.db, path, loaded, app.now())
        problems.replace(app.db, _area(path), result.problems)


def _files_report(app: App, published: Published) -> Report:
    written = list(dict.fromkeys(published.written))
    return Report(
        app.now(),
        written=[str(path) for path in written if os.path.lexists(path)],
        removed=[str(path) for path in written if not os.path.lexists(path)],
        created_guide=published.created_guide,
        notes=[f"{skip.cause} {skip.fix}" for skip in published.skipped],
    )


def _report(
    app: App, project: Project, view: ProjectView, run: Run, files: Report, withheld: str
) -> None:
    path, since = project.path, project.published
    new_episodes = len(episodes.of_project(app.db, path, added_after=since))
    new_episodes += sum(read > since for read in view.friction_read_at)
    still = {entry.line.key for entry in view.entries if entry.is_loaded}
    gone = [each for each in run.unloaded.get(path, ()) if each.line not in still]
    gone = [each for each in gone if not provenance.waits(app, path, each.words)]
    report = replace(
        files,
        entries=view.entries,
        since=since,
        written=_outside_shelf(app, path, files.written),
        removed=_outside_shelf(app, path, files.removed),
        unloaded=[
            each.text
            for each in gone
            if not (each.confidential or each.is_foreign or each.hold == "rejected")
        ],
        stashes=list(run.stashes.get(path, ())),
        taken_in=list(run.taken_in.get(path, ())),
        episodes=Tally(len(view.episodes), new_episodes),
        problems=_problems_for(app, path),
    )
    if withheld:
        report.notes.append(f"Quotes, error lines and friction episodes: {withheld}")
    report.notes += listing.arrivals_note(app, path)
    # Every entry of every project would fill memory.
    run.reports[path] = replace(report, entries=report.newly_loaded)
    for problem in delivery.write_report(app, path, _confined(app, path, render_report(report))):
        problems.report(app.db, _area(path), problem)
    projects.mark_published(app.db, path, app.now())


def _outside_shelf(app: App, project: str, files: Sequence[str]) -> list[str]:
    """A file of Claude Code's auto memory, or a rule for some paths, is named from its words."""
    folders = (auto_memory.path_for(app, project), Path(project, auto_memory.RULES))
    usual = (index.NAME, "recalld.md")
    return [f for f in files if Path(f).parent not in folders or Path(f).name in usual]


def _report_stranded(app: App) -> None:
    """A line that was earned only in home, or in folders that have moved or gone, loads nowhere."""
    recently = app.now() - app.settings.projects.active_days * DAY
    cause = "It is hot, but its folders have moved or gone or get no files: no agent loads it."
    found = [
        Problem(line.id, cause, f"`recalld scope {line.id} global`, relink, or reject it.")
        for line in lines.among(app.db, placements.stranded(app.db)).values()
        if line.in_ledger and line.standing.evidence.last_seen >= recently
    ]
    problems.replace(app.db, "stranded rules", found)


def _problems_for(app: App, project: str) -> Sequence[Problem]:
    """The problems of a project and of recalld as a whole. Other projects' are only counted."""
    current = problems.current(app.db)
    shown = [problem for problem in current if problem.project in (project, EVERY_PROJECT)]
    if others := len(current) - len(shown):
        cause = f"{plural(others, 'problem')}."
        shown.append(Problem("Other projects", cause, "`recalld status` has the remedies."))
    return shown


def _confined(app: App, project: str, report: str) -> str:
    """A report whose paths give away neither home nor another project, since it may be shared."""
    report = report.replace(f"{project}/", "").replace(f"{app.paths.home}/", "~/")
    return _LOG_FOLDER.sub("…", report)


def _area(project: str) -> str:
    return f"files:{project}"


def _as_problem(path: str, error: RecalldError | OSError) -> Problem:
    subject = path or "the global brief"
    if isinstance(error, RecalldError):
        return Problem(subject, error.cause, error.fix, path)
    cause = f"Its files could not be written: {error.strerror}."
    return Problem(subject, cause, "Mend that, then run `recalld once`.", path)
