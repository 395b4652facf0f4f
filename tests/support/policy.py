"""Evidence and decisions made directly, and put before the policy with no store or files."""

from collections import defaultdict
from itertools import count

from recalld.config_sources import validator
from recalld.model import Decision, Line, Observation, Phrasing
from recalld.policy import subjects
from recalld.policy.case import Case
from recalld.policy.decide import Place, decide
from recalld.policy.weigh import weigh

NOW = 1_900_000_000.0
FIXED = (
    Phrasing("Run the linter before you finish.", "catalogue"),
    Phrasing("Lint last.", "catalogue"),
)
TOOL = (Phrasing("Use `uv` here.", "slot"), Phrasing("Reach for `uv` first.", "slot"))
WALLS = {"projects": {"groups": {"client": ["/client"]}}}
_ticks = count(1)


def seen(strength, project="/shop", times=1, source="turn", **fields):
    """Observations in conversations of their own, each later than all before."""
    ticks = [next(_ticks) for _ in range(times)]
    talks = [{"conversation": tick} if source in ("turn", "call") else {} for tick in ticks]
    return [
        Observation(
            source, f"r{tick}", project, NOW - 86_400 + tick / 100, strength, **talk | fields
        )
        for tick, talk in zip(ticks, talks, strict=True)
    ]


def stated(words, project="/shop", **fields):
    return seen("statement", project, words=words, **fields)


def said(verb, value="", project="", line=1):
    value = subjects.digest(value) if verb == "approve" else value
    return Decision(line, verb, value, project, NOW - 86_400 + next(_ticks) / 100)


def case(observations, *decisions, key=1, phrasings=(), **line):
    lesson = f"lesson-{key}" if phrasings else ""
    ordered = sorted(observations, key=lambda each: each.at)
    return Case(Line(key, lesson or f"~{key}", lesson, **line), ordered, decisions, phrasings)


def standing(one, **settings):
    return weigh(one, validator().validate_python(settings), NOW)[0]


def placed(*cases, paths=("/shop", "/blog", "/wiki"), places=None, own=(), **settings):
    """What each project has, by line: its own placements over the global ones."""
    chosen, offers = validator().validate_python(settings), defaultdict(list)
    for one in cases:
        for offer in weigh(one, chosen, NOW)[1]:
            offers[offer.project].append(offer)
    usual = {"room": 5_000, "agents": frozenset({"claude"})}
    everywhere = Place("", **usual, instructions=own)
    found = [
        Place(
            path,
            side=chosen.projects.group_of(path),
            **usual | {"instructions": own} | (places or {}).get(path, {}),
        )
        for path in paths
    ]
    decided = decide(offers, everywhere, found).placements
    wide = {p.line: p for p in decided[""] if p.hold != "elsewhere"}
    return {"": wide} | {path: wide | {p.line: p for p in decided[path]} for path in paths}


def told(*cases, **options):
    """The texts that load in each project where any does."""
    texts = {
        project: sorted(each.text for each in found.values() if each.loaded)
        for project, found in placed(*cases, **options).items()
    }
    return {project: found for project, found in texts.items() if found}
