"""Gather what one project's files should say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from recalld.app import App
from recalld.formats import clusters as render_clusters
from recalld.formats.ledger import render_ledger
from recalld.formats.memory import render_episodes, render_memory
from recalld.formats.views import Cluster, Entry, ProjectView, weakness
from recalld.masking import inert, shorten
from recalld.model import Action, Episode, Evidence, Line
from recalld.pipeline import listing
from recalld.policy import life, subjects
from recalld.sources.stashes import steps as stashes
from recalld.store import episodes, lines, observations, turns
from recalld.store.turns import StoredTurn
from recalld.text.symptoms import symptoms

_CLUSTERS_SHOWN = 200
_ERRORS_SHOWN = 3
_THEME = 70  # characters


def project_view(app: App, project: str, *, quoted: bool) -> ProjectView:
    """Unless `quoted`, the view holds nothing that was typed or printed in a conversation."""
    offered = listing.placed_in(app, project)
    placed = {line.key: each for line, each in offered}
    listed = {line.key for line in lines.listed_in(app.db, project)}
    seen = observations.corrected_in(app.db, project)
    # What only waits for all projects is no business of this one.
    shown = listed | {k for k, p in placed.items() if p.placement.project or p.placement.loaded}
    known = {line.key: line for line, _ in offered}
    known |= lines.among(app.db, {*shown, *seen} - known.keys())
    seen.sort(key=lambda key: (*weakness(known[key].standing.evidence), known[key].subject))
    corrected, strongest = set(seen), set(seen[:_CLUSTERS_SHOWN])

    entries: list[Entry] = []
    summaries: list[Cluster] = []
    is_told = quoted or not stashes.are_kept_from_packagers(app, project)
    found = list(map(_inert_episode, episodes.of_project(app.db, project) if is_told else ()))
    read_at: list[float] = []
    # A line at a time: a long history, held at once, would leave the daemon large for good.
    for key in dict.fromkeys([*seen, *shown]):
        line, local = known[key], turns.of_line_in(app.db, key, project)
        if key in shown and not line.standing.is_withheld:
            entry = listing.entry_in(app, line, placed.get(key), project, local, quoted=quoted)
            is_spread = key in placed and bool(placed[key].placement.project)
            entries.append(
                replace(entry, is_listed=line.in_ledger and (key in listed or is_spread))
            )
        corrections = [stored for stored in local if stored.assessment.friction]
        if key in strongest and corrections:
            summaries.append(_cluster(app, project, line, corrections, quoted))
        # An episode is the first correction that a conversation gave to a line.
        firsts = {s.conversation: s for s in corrections if quoted and key in corrected}.values()
        found += (_episode(line, stored) for stored in firsts)
        read_at += (stored.read_at for stored in firsts)
    listing.quote.cache_clear()
    return ProjectView(
        entries=sorted(entries, key=lambda entry: listing.by_id(entry.line)),
        clusters=summaries,
        episodes=sorted(found, key=lambda episode: (-episode.at, episode.title)),
        processed=stashes.processed(app, project),
        friction_read_at=read_at,
    )


def documents(app: App, view: ProjectView) -> dict[str, str]:
    """The rendered files, by their names under `.amp/remember/`."""
    return {
        "MEMORY.md": render_memory(view, app.settings.files),
        "episodes.md": render_episodes(view.episodes),
        "ledger.json": render_ledger([entry for entry in view.entries if entry.is_listed]),
        "friction/antigen_clusters.json": render_clusters.render_clusters(view.clusters),
        "friction/antigen_review.md": render_clusters.render_review(view.clusters),
    } | ({".processed": view.processed} if view.processed else {})


def _cluster(
    app: App, project: str, line: Line, local: Sequence[StoredTurn], quoted: bool
) -> Cluster:
    standing = line.standing
    if not standing.evidence.sessions:  # a line with one conversation is never weighed
        severe = any(stored.assessment.severe for stored in local)
        standing = replace(standing, evidence=Evidence(1, (project,), severe, local[0].turn.at))
    evidence = standing.evidence
    quotable = local if quoted else []
    actions = [_inert_action(stored.turn.action) for stored in quotable[:10] if stored.turn.action]
    signals = Counter(signal for stored in local for signal in stored.assessment.signals)
    return Cluster(
        theme=_theme(line, quotable),
        artifact=("fact" if standing.kind == "fact" else "antigen")
        if line.in_ledger
        else "episode",
        confidence=life.confidence(standing, app.settings.rules),
        evidence=evidence,
        projects=listing.named(app, project, evidence.projects),
        session_ids=tuple(sorted({inert(stored.conversation_name) for stored in local})),
        signals=dict(sorted(signals.items())),
        contexts=listing.quotes(quotable, app.settings.files.cluster_quotes),
        errors=tuple(dict.fromkeys(act.error for act in actions if act.error))[:_ERRORS_SHOWN],
        preceding=actions[0] if actions else None,
        keywords=listing.keywords(app, line, quotable),
    )


def _episode(line: Line, stored: StoredTurn) -> Episode:
    details = [f'The user said: "{listing.quote(stored.turn.typed)}"']
    if stored.turn.action:
        action = _inert_action(stored.turn.action)
        details.append(f"Just before: {action.tool} {action.target} ({action.result})")
    title = f"Correction: {_theme(line, [stored])}"
    return Episode(stored.turn.at, title, tuple(details), "friction")


def _theme(line: Line, quotable: Sequence[StoredTurn]) -> str:
    # A slug of near-repeats has dropped words such as "not", and could say the opposite.
    if subjects.is_unnamed(line.subject) and quotable:
        first = quotable[-1]
        said = next((found.words for found in first.assessment.findings if found.words), "")
        return shorten(listing.quote(said or first.turn.typed), _THEME)
    return listing.slug_of(line, quotable).replace("-", " ")


def _inert_action(action: Action) -> Action:
    # Version 1 stored the start of the output as it was.
    tool, target, error = map(listing.quote, (action.tool, action.target, symptoms(action.error)))
    return Action(tool, target, action.result, error)


def _inert_episode(episode: Episode) -> Episode:
    return replace(episode, title=inert(episode.title), bullets=tuple(map(inert, episode.bullets)))
