"""The one list of lines. `brief`, MEMORY.md, the report, the page and `doctor` all show this."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import lru_cache

from recalld.app import App
from recalld.detect import lexical
from recalld.detect.axioms import scrub
from recalld.formats import foreign
from recalld.formats.brief import FRAME_BYTES
from recalld.formats.views import Entry, plural
from recalld.masking import inert, shorten
from recalld.model import BriefLine, Line, Phrasing, Status
from recalld.policy import life, subjects, wording
from recalld.store import falls, lines, placements, received, turns
from recalld.store.placements import Placed
from recalld.store.turns import StoredTurn
from recalld.text.statements import terms

QUOTE_CHARACTERS = 240
_KEYWORDS = 5
_QUOTE_POOL = 30  # the newest turns, from which quotes are picked
# A line that is held for one of these has still earned its place.
_EARNED = ("", "no files", "packager", "duplicate", "budget")


def placed_in(app: App, project: str) -> list[tuple[Line, Placed]]:
    """Every line that was offered to a project, its own or one for all, in the order of ids."""
    rows = placements.for_all_projects(app.db)
    own = placements.in_project(app.db, project) if project else []
    by_line = {placed.placement.line: placed for placed in (*rows, *own)}
    found = lines.among(app.db, by_line).values()
    return [(line, by_line[line.key]) for line in sorted(found, key=by_id)]


def brief_lines(app: App, project: str, shelved: Container[str] = ()) -> list[BriefLine]:
    """What a project's own brief holds, or the global one. A count alone never reorders it.

    `shelved` has the ids of the lines that Claude Code finds without the brief.
    """
    placed = (each.placement for each in placements.loaded_in(app.db, project))
    held = {each.line: each for each in placed if not each.shelf_only}
    found = sorted(lines.among(app.db, held).values(), key=by_id)
    if received.has_any(app.db):  # each machine gives out ids in an order of its own
        found.sort(key=lambda line: held[line.key].text)
    return [
        BriefLine(
            each.text,
            each.section,
            line.id,
            frozenset(each.read_by).union(["claude"] if line.id in shelved else []),
            each.personal,
            each.confidential,
        )
        for line, each in ((line, held[line.key]) for line in found)
    ]


def arrivals_note(app: App, project: str) -> list[str]:
    """A line for a report, if anything waits to be allowed. It has none of a stranger's words."""
    count = placements.count_held(app.db, project, "arrived")
    waits = f"{plural(count, 'line')} came through git, and will load only after `recalld allow`."
    return [waits] if count else []


def by_id(line: Line) -> tuple[str, int, str]:
    return line.id[:2], len(line.id), line.id


def room(app: App) -> int:
    """The bytes that a brief has for its lines."""
    return app.settings.files.brief_bytes - FRAME_BYTES


def all_entries(app: App, *, quoted: bool = False) -> list[Entry]:
    """Every line that has an id and may be shown, each wherever it fares best."""
    placed: dict[int, list[Placed]] = defaultdict(list)
    for each in placements.everything(app.db):
        placed[each.placement.line].append(each)
    known = sorted((e for e in lines.with_ids(app.db) if not e.standing.is_withheld), key=by_id)
    return [entry_of(app, line, _best(placed[line.key]), quoted=quoted) for line in known]


def waiting_entries(app: App) -> list[Entry]:
    """The lines that wait for the user somewhere, each once."""
    held = sorted(placements.waiting(app.db), key=lambda each: each.placement.hold == "conflict")
    by_line = {each.placement.line: each for each in held}
    known = lines.among(app.db, by_line).values()
    return [entry_of(app, line, by_line[line.key], quoted=False) for line in known]


def ignored_entries(app: App) -> list[Entry]:
    """The lines that the user repeats although their own files have them, each once."""
    by_line = {each.placement.line: each for each in placements.in_own_files(app.db)}
    known = lines.among(app.db, by_line).values()
    entries = (entry_of(app, line, by_line[line.key], quoted=False) for line in known)
    return [entry for entry in entries if entry.is_ignored]


def entry_of(app: App, line: Line, placed: Placed | None = None, *, quoted: bool = True) -> Entry:
    """An entry for the user's own eyes, with every project's quotes."""
    evidence = turns.of_line(app.db, line.key, _QUOTE_POOL) if quoted else []
    entry = _entry(app, line, placed or _best(placements.of_line(app.db, line.key)), evidence)
    return replace(entry, is_listed=line.in_ledger)


def entry_in(
    app: App,
    line: Line,
    placed: Placed | None,
    project: str,
    local: Sequence[StoredTurn],
    *,
    quoted: bool,
) -> Entry:
    """An entry for a project's files, from its own evidence. That shows only if `quoted`."""
    here = placed.placement if placed else None
    is_hidden = (
        here is not None
        and here.confidential
        and (not quoted or here.shelf_only or here.hold == "packager")
    )
    words = "" if is_hidden else here.words if here else _words_without_evidence(app, line, project)
    if here is None and not quoted and line.standing.phrasing:
        is_hidden = line.standing.phrasing.wording == "user"
        words = "" if is_hidden else words
    if placed and here and not quoted and here.hold in ("conflict", "duplicate"):
        reason = "It yields to another line: `recalld why` shows which."  # rather than quote it
        placed = replace(placed, placement=replace(here, reason=reason))
    shown = Phrasing(words, "catalogue") if words else None

    def visible(phrasing: Phrasing) -> Phrasing:
        is_own = phrasing.wording == "own" and (not quoted or phrasing.origins != (project,))
        is_own |= is_hidden and phrasing.wording != "catalogue"
        may_show = not is_own and wording.may_enter(phrasing, project, app.settings.projects)
        return phrasing if may_show else Phrasing(words, phrasing.wording)

    past = replace(
        line.life,
        attempts=tuple(replace(a, phrasing=visible(a.phrasing)) for a in line.life.attempts),
        extra=line.life.extra if quoted else foreign.without_quotes(line.life.extra),
    )
    standing = replace(
        line.standing,
        phrasing=shown,
        status=_status_in(line, placed),
        is_quiet=line.standing.is_quiet or here is None or not (here.loaded or here.waits),
    )
    entry = _entry(
        app, replace(line, life=past, standing=standing), placed, local if quoted else []
    )
    return replace(entry, projects=named(app, project, standing.evidence.projects))


def slug_of(line: Line, evidence: Sequence[StoredTurn]) -> str:
    """Near-repeats are named from the words of whoever may see the name."""
    if not subjects.is_unnamed(line.subject):
        return subjects.slug_of(line.subject)
    found = _terms(evidence[-1]) if evidence else ()
    return lexical.slug(found) if found else "repeated-correction"


def named(app: App, project: str, projects: Sequence[str]) -> tuple[str, ...]:
    counted_as = app.clones.get(project, [project])[0]
    return (inert(project.rpartition("/")[2]),) if counted_as in projects else ()


@lru_cache(maxsize=512)  # a turn is quoted in its entry, its cluster and its episode
def quote(text: str) -> str:
    """A person's or an agent's words, fit for a memory file."""
    return shorten(inert(scrub(text)), QUOTE_CHARACTERS)


def quotes(evidence: Sequence[StoredTurn], limit: int, about: str = "") -> tuple[str, ...]:
    """Distinct quotes from the newest evidence: first the whole ones that name the subject."""
    texts = dict.fromkeys(stored.turn.typed for stored in evidence[:_QUOTE_POOL])
    subject = terms(about) if len(texts) > 1 else frozenset()

    def rank(text: str) -> tuple[bool, int]:
        is_cut = len(text) > QUOTE_CHARACTERS
        return is_cut, 0 if is_cut or not subject else -min(len(subject & terms(text)), 2)

    return tuple(dict.fromkeys(quote(text) for text in sorted(texts, key=rank)[:limit] if text))


def keywords(app: App, line: Line, evidence: Sequence[StoredTurn]) -> tuple[str, ...]:
    if hints := line.lesson and app.assessor.catalogue.hints(line.lesson):
        return tuple(hints)
    counts = Counter(term for stored in reversed(evidence) for term in _terms(stored))
    return tuple(quote(term) for term, _ in counts.most_common(_KEYWORDS))


def _best(placed: Sequence[Placed]) -> Placed | None:
    def rank(each: Placed) -> tuple[object, ...]:
        here = each.placement
        return not each.is_given, each.since or 0, not here.read_by, not here.waits, not here.words

    return min(placed, key=rank, default=None)


def _terms(stored: StoredTurn) -> tuple[str, ...]:
    return next((found.terms for found in stored.assessment.findings if found.terms), ())


def _entry(app: App, line: Line, placed: Placed | None, quotable: Sequence[StoredTurn]) -> Entry:
    successor = line.standing.merged_into
    return Entry(
        line=line,
        placement=placed.placement if placed else None,
        files=placed.files if placed else None,
        since=placed.since if placed else None,
        slug=slug_of(line, quotable),
        confidence=life.confidence(line.standing, app.settings.rules),
        projects=line.standing.evidence.projects,
        hints=keywords(app, line, quotable),
        quotes=quotes(quotable, app.settings.files.cluster_quotes, line.standing.text),
        merged_into=lines.get(app.db, successor).id if successor else "",
        failed_calls=_failed_calls(app, line, placed),
    )


def _failed_calls(app: App, line: Line, placed: Placed | None) -> tuple[int, int] | None:
    if not (placed and placed.since and placed.placement.kind == "trap"):
        return None
    return falls.before_and_since(app.db, line.lesson, placed.placement.project, placed.since)


def _status_in(line: Line, placed: Placed | None) -> Status:
    hold = placed.placement.hold if placed else "evidence"
    if hold == "rejected" or line.standing.status == "rejected":
        return "rejected"
    return line.standing.status if hold in _EARNED else "observing"


def _words_without_evidence(app: App, line: Line, project: str) -> str:
    """Those of an entry that was listed in a project, and whose evidence there has gone."""
    phrasing = line.standing.phrasing
    if phrasing is None or phrasing.wording == "own":
        return ""
    return phrasing.text if wording.may_enter(phrasing, project, app.settings.projects) else ""
