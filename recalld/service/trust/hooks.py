"""Keep the hook runner's data, and Claude Code's settings, in step with the enforced rules."""

import shlex
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from recalld.errors import RecalldError
from recalld.files import safe
from recalld.files.render.ledger import render_json
from recalld.ledger import guards
from recalld.ledger.guards import Coverage, Guard
from recalld.ledger.reach import Reach
from recalld.paths import own_command
from recalld.records import DAY, Json, Problem, Rule
from recalld.service.app import App
from recalld.service.delivery import config_edits
from recalld.service.ledger import reach_of
from recalld.store import clusters, meta, problems, rules, trust

_INSTALLED = "enforcement hooks"  # [settings file, event, entry] for each that recalld added
_MARK_DAYS = 7


def settings_file(app: App) -> Path:
    return app.paths.claude_dir / "settings.json"


def coverage_of(app: App, rule: Rule) -> Coverage:
    evidence = clusters.evidence(app.db, rule.cluster)
    if reach_of(app, rule, evidence) is Reach.SEEN:
        return Coverage(evidence.projects, rule.vetoed_in)
    return Coverage(None, rule.vetoed_in)


def install(app: App, guard: Guard) -> None:
    """Add to Claude Code's settings what a guard needs. Only a command of the user's does this."""
    for event, entry in entries_for(app, guard).items():
        hook = [str(settings_file(app)), event, entry]
        installed = meta.get(app.db, _INSTALLED, [])
        config_edits.add(app, "", settings_file(app), ("hooks", event), entry)
        if hook not in installed:
            meta.put(app.db, _INSTALLED, [*installed, hook])


def entries_for(app: App, guard: Guard) -> dict[str, Json]:
    """The entries of settings.json that a guard needs, by event."""
    data = app.paths.state_dir / guards.FILE
    command = shlex.join(own_command("hook", "enforce", str(data)))
    run = {"hooks": [{"type": "command", "command": command}]}
    before = {"PreToolUse": {"matcher": "Bash", **run}}
    after = {"PostToolUse": {"matcher": "|".join(("Bash", *guards.EDITING_TOOLS)), **run}}
    if guard.kind == "refuse":
        return before
    return after | (before if guard.kind == "before commit" else {"Stop": run})


def synchronise(app: App) -> None:
    """Drop the guards of rules that were vetoed or merged, and write what remains."""
    stored = trust.guards(app.db)
    if not (stored or meta.get(app.db, _INSTALLED)):
        return
    active = []
    for rule_id, guard in stored.items():
        rule = rules.get(app.db, rule_id)
        if rule is None or rule.status == "rejected" or rule.merged_into:
            trust.drop_guard(app.db, rule_id)
        else:
            active.append((rule, guard))
    try:
        _write_data(app, active)
        _remove_unneeded(app, [guard for _, guard in active])
    except RecalldError as error:
        problems.replace(app.db, "enforcement", [Problem("enforcement", error.cause, error.fix)])
    else:
        problems.replace(app.db, "enforcement", [])


def _write_data(app: App, active: list[tuple[Rule, Guard]]) -> None:
    listed = [
        {"rule": rule.id, "text": rule.text, **asdict(guard), **asdict(coverage_of(app, rule))}
        for rule, guard in active
    ]
    content = render_json(listed) if listed else None
    safe.edit(app.paths.state_dir / guards.FILE, lambda _: content, within=safe.ANYWHERE)
    marks = app.paths.state_dir / guards.MARKS
    if not listed:
        shutil.rmtree(marks, ignore_errors=True)
    for mark in marks.glob("*"):
        with suppress(OSError):
            if app.now() - mark.stat().st_mtime > _MARK_DAYS * DAY:
                mark.unlink()


def _remove_unneeded(app: App, active: list[Guard]) -> None:
    needed = {event for guard in active for event in entries_for(app, guard)}
    installed = meta.get(app.db, _INSTALLED, [])
    kept = [hook for hook in installed if hook[1] in needed]
    for file, event, entry in reversed(installed):
        if event not in needed:
            config_edits.remove(app, "", Path(file), ("hooks", event), entry)
    if kept != installed:
        meta.put(app.db, _INSTALLED, kept)
