"""The catalogue: lessons that people commonly teach agents, and which a message teaches."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from recalld.detect import particulars
from recalld.detect.cues import cues
from recalld.detect.lessons import SLOT, Lesson, read_lessons, read_words
from recalld.detect.matching import Matcher, Pattern, Text
from recalld.detect.patterns import Parser, PatternError
from recalld.errors import SetupError
from recalld.model import Json, Phrasing
from recalld.text.clauses import is_prohibition
from recalld.text.cues import Cue
from recalld.text.language import add_words, bundled, language
from recalld.text.permission import grants_permission
from recalld.text.prose import prose
from recalld.text.rivals import rivals
from recalld.text.statements import terms

# What a matching pattern of each kind adds to its lesson's claim on a message.
_VOTES = {"cues": 3, "topics": 2, "after_success": 1}
_KINDS = (*_VOTES, "reminders", "unless")
_SLOT_VALUE = re.compile(r"[a-z][a-z0-9]*(?:[._-][a-z0-9]+){0,3}")
_LONGEST_SLOT = 30
_NOTATION = "Patterns are words, not regular expressions: see docs/catalogue.md."
# Words that a restatement may add, since they only say that it holds for all work...
_INCIDENTAL = terms("""
    work task change changes code new first too well anything everything something thing forget
    ensure keep add write create run time done make project repo repository codebase
""")
# ...and those that set a limit on it, whatever the rest says.
_QUALIFIES = Cue(r"\b(?:except|unless(?! (?:\w+ ){0,2}ask)|only (?:if|when|for|in))\b")

# Lessons as `slug` or `slug:slot`, each with the sentences that teach it (`Text.sentences_at`).
Taught = dict[str, int]


class Catalogue:
    """The bundled lessons, and those of the user's files, given as contents by file name.

    Bundled patterns are parsed on first use. A user's are parsed and tried at once, so that a
    mistake in them is reported at start-up.
    """

    def __init__(self, files: Mapping[str, str], disabled: Sequence[str] = ()) -> None:
        self._known: dict[str, Lesson] = {}
        self._lists = dict(language().words)
        for name, data in bundled("recalld.detect", "data/lessons"):
            self._add(name, data)
        self._bundled = frozenset(self._known)
        for name, content in files.items():
            data = _parse_toml(name, content)
            self._add(name, data)
            self._check_lists(name, read_words(name, data))
        for slug in disabled:
            self._check_known(slug)
        self._lessons = {s: lesson for s, lesson in self._known.items() if s not in disabled}
        self.lessons = tuple(self._lessons.values())
        if own := [lesson for lesson in self.lessons if lesson.file in files]:
            self._matchers  # noqa: B018 (which parses every pattern)
        for lesson in own:
            self._try_out(lesson)

    def phrasings(self, lesson: str) -> tuple[Phrasing, ...]:
        """The wordings of `slug` or `slug:slot`, in the order to try them. Empty if unknown."""
        slug, colon, slot = lesson.partition(":")
        found = self._lessons.get(slug)
        if found is None or found.has_slot != bool(colon) or (colon and not _fills(found, slot)):
            return ()
        return tuple(
            Phrasing(text.replace(SLOT, slot), "slot" if slot else "catalogue")
            for text in found.phrasings
        )

    def hints(self, lesson: str) -> tuple[str, ...]:
        slug, _, slot = lesson.partition(":")
        if slug not in self._lessons:
            return ()
        return self._lessons[slug].hints + ((slot,) if slot else ())

    def opposites(self, lesson: str) -> tuple[str, ...]:
        """The slugs of the lessons that ask for the contrary."""
        slug = _slug(lesson)
        if slug not in self._lessons:
            return ()
        others = (other.slug for other in self.lessons if slug in other.opposes)
        return tuple(sorted({*self._lessons[slug].opposes, *others}))

    def restated_by(self, sentence: str) -> str:
        """The lesson that a sentence asks for and adds nothing particular to, or ""."""
        if lesson := self._worded_as(sentence):
            return lesson
        text = Text(prose(sentence))
        found = list(self.reminders(text) or filter(None, [self.ruled_by(text)]))
        if len(found) != 1 or grants_permission(sentence) or _QUALIFIES.search(sentence):
            return ""
        [lesson] = found
        wordings = [phrasing.text for phrasing in self.phrasings(lesson)]
        known = terms(" ".join([*wordings, *self.hints(lesson), *rivals(lesson.partition(":")[2])]))
        return lesson if terms(sentence) <= known | _INCIDENTAL else ""

    def ruled_by(self, rule: Text) -> str:
        """The lesson of a sentence that is worded as a rule, by the patterns of its complaint."""
        kinds = ("cues", "topics") if is_prohibition(rule.source) else ("cues",)
        return next(iter(self.corrections(rule, kinds.__contains__)), "")

    def corrections(self, text: Text, admits: Callable[[str], bool]) -> Taught:
        """The lessons that a complaint teaches: the user's own first, then the likeliest.

        `admits` says whether a kind of pattern (cues, topics, after_success) counts for this text.
        """
        votes: Counter[str] = Counter()
        places: Taught = {}
        for kind in filter(admits, _VOTES):
            for lesson, sentences in self._search(kind, text):
                votes[lesson] += _VOTES[kind]
                places[lesson] = places.get(lesson, 0) | (sentences if kind == "cues" else 0)
        ruled_out = self._matchers["unless"].labels(text) if votes else set()
        ranked = [lesson for lesson, _ in votes.most_common() if _slug(lesson) not in ruled_out]
        return self._own_first({lesson: places[lesson] for lesson in ranked})

    def reminders(self, text: Text) -> Taught:
        """The ways of working that a text asks for, the user's own lessons first."""
        heard = list(self._search("reminders", text))
        if heard and (unasked := _unasked(text)):  # most texts are spared both searches
            heard = list(self._search("reminders", text.without(unasked)))
        found: Taught = {}
        for lesson, sentences in heard:
            found[lesson] = found.get(lesson, 0) | sentences
        if not found:
            return found
        # A brief is about many things, so an exception or a narrower lesson covers one sentence.
        spoilt: defaultdict[str, int] = defaultdict(int)
        for slug, _, ends in self._matchers["unless"].search(text):
            spoilt[slug] |= text.sentences_at(ends)
        for lesson, sentences in found.items():
            for slug in self._lessons[_slug(lesson)].replaces:
                spoilt[slug] |= sentences
        kept = {lesson: found[lesson] & ~spoilt[_slug(lesson)] for lesson in found}
        return self._own_first({lesson: places for lesson, places in kept.items() if places})

    def _search(self, kind: str, text: Text) -> Iterator[tuple[str, int]]:
        for slug, pattern, ends in self._matchers[kind].search(text):
            lesson = self._lessons[slug]
            if not lesson.has_slot:
                yield slug, text.sentences_at(ends)
            elif slot := next((s for s in pattern.captures(text) if _fills(lesson, s)), None):
                yield f"{slug}:{slot}", text.sentences_at(ends)

    def _own_first(self, found: Taught) -> Taught:
        return dict(sorted(found.items(), key=lambda item: _slug(item[0]) in self._bundled))

    @cached_property
    def _matchers(self) -> dict[str, Matcher[str]]:
        parser = Parser(self._lists)
        return {
            kind: Matcher(
                (lesson.slug, pattern)
                for lesson in self.lessons
                for pattern in _parse(parser, lesson, kind)
            )
            for kind in _KINDS
        }

    def _worded_as(self, sentence: str) -> str:
        """The lesson of which a sentence is a phrasing, as where a line was copied to CLAUDE.md."""
        slot = re.search(r"`([^`]+)`", sentence)
        if SLOT not in sentence and (slug := self._phrased.get(_plain(sentence))):
            return slug
        if slot and (slug := self._phrased.get(_plain(sentence.replace(slot[1], SLOT)))):
            return f"{slug}:{slot[1]}" if self.phrasings(f"{slug}:{slot[1]}") else ""
        return ""

    @cached_property
    def _phrased(self) -> dict[str, str]:
        return {_plain(text): lesson.slug for lesson in self.lessons for text in lesson.phrasings}

    def _add(self, file: str, data: Json) -> None:
        add_words(self._lists, read_words(file, data))
        self._known |= {lesson.slug: lesson for lesson in read_lessons(file, data, self._known)}

    def _try_out(self, lesson: Lesson) -> None:
        """Raise SetupError unless a lesson's patterns agree with its examples."""

        def teaches(message: str, *, generously: bool) -> bool:
            text = Text(prose(message))
            found = self.corrections(text, lambda kind: generously or kind == "cues")
            return lesson.slug in map(_slug, found | self.reminders(text))

        for slug in (*lesson.replaces, *lesson.opposes):
            if slug not in self._known:
                raise lesson.error(f"it names {slug}, which is not a lesson", "Correct the name.")
        for example in (*lesson.examples, *lesson.reminder_examples):
            if not teaches(example, generously=True):
                raise lesson.error(f'no cue matches the example "{example}"', "Add a cue for it.")
        for example in lesson.counter_examples:
            if teaches(example, generously=False):
                raise lesson.error(
                    f'a cue matches the counter-example "{example}"',
                    "Narrow the cue, or add a pattern to `unless`.",
                )

    def _check_lists(self, file: str, names: Iterable[str]) -> None:
        for name in names:
            try:
                Parser(self._lists).parse(f"{{{name}}}")
            except PatternError as error:
                raise SetupError(
                    f"{file}: cannot read the word list {name}: {error}.", _NOTATION
                ) from error

    def _check_known(self, slug: str) -> None:
        if slug not in self._known:
            close = get_close_matches(slug, self._known, n=1)
            raise SetupError(
                f"catalogue.disabled names {slug}, which is not a lesson.",
                f"Did you mean {close[0]}?" if close else "docs/catalogue.md says where they are.",
            )


def _unasked(text: Text) -> int:
    """The places where words ask for nothing, though they may be those of a request."""
    after: defaultdict[str, int] = defaultdict(int)
    for name, _, ends in cues("request").search(text):
        after[name] |= ends
    resumed = after["resumed"] >> 1
    declined = text.span(after["declined"], text.breaks | resumed)
    described = text.span(after["described"] >> 1, text.stops | resumed)
    return (declined | described) & ~resumed


def _parse(parser: Parser, lesson: Lesson, kind: str) -> list[Pattern]:
    found: list[Pattern] = []
    for cue in getattr(lesson, kind):
        try:
            patterns = parser.parse(cue)
        except PatternError as error:
            raise lesson.error(f'cannot read "{cue}" in {kind}: {error}', _NOTATION) from error
        if kind != "unless" and any((p.slot is None) == lesson.has_slot for p in patterns):
            raise lesson.error(
                f'"{cue}" and the phrasings disagree about a slot',
                f"Put <name> in every cue and {SLOT} in every phrasing, or in none.",
            )
        found += patterns
    return found


def _plain(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).rstrip(".")


def _slug(lesson: str) -> str:
    return lesson.partition(":")[0]


def _fills(lesson: Lesson, slot: str) -> bool:
    """Whether a value is of the kind that a lesson's patterns capture, and safe in a line."""
    for name in particulars.PARTICULARS:
        if any(f"<{name}>" in pattern for pattern in (*lesson.reminders, *lesson.cues)):
            return particulars.fills(name, slot)
    return len(slot) <= _LONGEST_SLOT and bool(_SLOT_VALUE.fullmatch(slot))


def _parse_toml(file: str, content: str) -> Json:
    try:
        return tomllib.loads(content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetupError(
            f"{file} is not valid TOML: {error}.", "Correct it, or take it out of catalogue.files."
        ) from error
