"""Finding phrase patterns in a text, in linear time.

A set of positions in the text is an integer with one bit for each. Every node of a pattern
maps the positions at which it may start to those at which it then ends, so all the ways of
matching advance together and nothing backtracks, whatever a user's catalogue asks for.

Each node also knows words that it cannot match without. By those, the hundreds of patterns are
sieved down to the few that a text could satisfy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property, reduce
from operator import or_
from typing import Generic, TypeVar

from recalld.text.language import language
from recalld.text.tokens import PUNCTUATION, is_unspaced, tokens

_FEW_BRANCHES = 2  # so few are quicker to try than to sieve

Label = TypeVar("Label")
Words = tuple[str, ...]  # as sets, the thousands of these would take 2 MiB more
Needs = tuple[Words, ...]  # a match holds a word from each


class Text:
    """A tokenised text, with the positions of each token."""

    def __init__(self, text: str) -> None:
        self.source = text
        self.seen: dict[tuple[Node, int], int] = {}  # many patterns open with the same choice
        self.spelt: dict[Node, dict[Words, str]] = {}
        self.tokens = tokens(text)
        positions: dict[str, int] = {}
        bit = 1
        for token in self.tokens:
            positions[token] = positions.get(token, 0) | bit
            bit <<= 1
        self.positions = positions
        self.vocabulary = frozenset(positions)
        self.everywhere = bit - 1
        self.stops = positions.get(".", 0) | positions.get("?", 0) | bit
        self.breaks = self.stops | positions.get(",", 0)
        self.asserted = self.everywhere
        conditionals = language().conditionals
        for word in conditionals.keys() & self.vocabulary:
            starts = reduce(or_, map(self.starts_of, conditionals[word]))
            # A pattern may still begin at the "if" itself, as "if in doubt, ask" does.
            self.asserted &= ~self.span(starts << 1, self.breaks)

    @cached_property
    def plain(self) -> int:
        return self.find(self.vocabulary & language().plain)

    def span(self, starts: int, limits: int) -> int:
        """The places from each start to the next limit."""
        return _onward(starts, self.everywhere & ~limits)

    def without(self, places: int) -> "Text":
        """The same text, in which no match may begin at these places."""
        if not self.asserted & places:
            return self
        rest = copy(self)
        rest.seen = {}
        rest.asserted &= ~places
        return rest

    def sentences_at(self, ends: int) -> int:
        """The stops of the sentences in which some matches end, one position for each."""
        last_words = ends >> 1
        return (last_words | _onward(last_words, self.everywhere & ~self.stops)) & self.stops

    def starts_of(self, phrase: Sequence[str]) -> int:
        starts = self.everywhere
        for distance, token in enumerate(phrase):
            starts &= self.positions.get(token, 0) >> distance
            if not starts:
                break
        return starts

    def find(self, words: Iterable[str]) -> int:
        found = 0
        for word in self.vocabulary.intersection(words):
            found |= self.positions[word]
        return found


class Node:
    __slots__ = ()  # here and in the kinds of which there are thousands

    @property
    def needs(self) -> Needs:
        return ()

    def advance(self, text: Text, starts: int) -> int:
        """Where the matches that begin at `starts` end."""
        raise NotImplementedError


class Spelt(Node):
    """A command, file or other name that is recognised by how it is spelt."""

    def __init__(self, find: Callable[[str], Iterable[tuple[str, str]]]) -> None:
        self._find = find

    def advance(self, text: Text, starts: int) -> int:
        return reduce(or_, (ends for ends, _ in self.values(text, starts)), 0)

    def values(self, text: Text, starts: int) -> Iterator[tuple[int, str]]:
        if self not in text.spelt:
            named = self._find(text.source)
            text.spelt[self] = {tuple(tokens(typed)): value for typed, value in named}
        for phrase, value in text.spelt[self].items():
            # The dot of "./check.sh" is a token of its own.
            after_dot = (starts & text.find(".")) << 1 if value.startswith("./") else 0
            if found := (starts | after_dot) & text.starts_of(phrase):
                yield found << len(phrase), value


class Word(Node):
    """Any one of some words."""

    __slots__ = ("words",)

    def __init__(self, words: Words) -> None:
        self.words = words

    @property
    def needs(self) -> Needs:
        return (self.words,)

    def advance(self, text: Text, starts: int) -> int:
        if len(self.words) == 1:  # as most are
            return (starts & text.positions.get(self.words[0], 0)) << 1
        return (starts & text.find(self.words)) << 1


class Name(Node):
    """Any word that could be the name of something."""

    def advance(self, text: Text, starts: int) -> int:
        common = language().stopwords
        names = (
            word
            for word in text.vocabulary - common - PUNCTUATION
            if word[0].isalpha() and not is_unspaced(word)
        )
        return (starts & text.find(names)) << 1


class Gap(Node):
    """Up to `length` words, within the clause or within the sentence."""

    def __init__(self, length: int, *, crosses_commas: bool) -> None:
        self.length = length
        self.crosses_commas = crosses_commas

    def advance(self, text: Text, starts: int) -> int:
        passable = ~(text.stops if self.crosses_commas else text.breaks)
        for _ in range(self.length):
            starts |= (starts & passable) << 1
        return starts


class Plain(Node):
    """Any number of words that name no subject, which is what tells a habit from a task."""

    def advance(self, text: Text, starts: int) -> int:
        return starts | _onward(starts, text.plain)


class ClauseStart(Node):
    def advance(self, text: Text, starts: int) -> int:
        return starts & (text.breaks << 1 | 1)


class ClauseEnd(Node):
    def advance(self, text: Text, starts: int) -> int:
        return starts & text.breaks


class Opening(Node):
    """The start of the whole text."""

    def advance(self, text: Text, starts: int) -> int:
        return starts & 1


class Elsewhere(Node):
    """A jump to anywhere in the text, so that two phrases may come in either order."""

    def advance(self, text: Text, starts: int) -> int:
        return text.asserted if starts else 0


class NotAfter(Node):
    """A place that something does not come just before."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def advance(self, text: Text, starts: int) -> int:
        return starts & ~self.node.advance(text, text.everywhere)


class NotBefore(Node):
    """A place where something does not come next."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def advance(self, text: Text, starts: int) -> int:
        if not self.node.advance(text, starts):
            return starts
        return sum(start for start in _each(starts) if not self.node.advance(text, start))


class Choice(Node):
    __slots__ = ("_need", "_sieve", "branches")

    def __init__(self, branches: tuple[Node, ...]) -> None:
        self.branches = branches
        self._sieve: _Sieve | None = None
        each = [branch.needs for branch in branches]
        self._need = tuple(set().union(*map(_rarest, each))) if all(each) else ()

    @property
    def needs(self) -> Needs:
        return (self._need,) if self._need else ()

    def _worth_trying(self, text: Text) -> Iterable[Node]:
        if len(self.branches) <= _FEW_BRANCHES:
            return self.branches
        self._sieve = self._sieve or _Sieve(self.branches)
        return map(self.branches.__getitem__, self._sieve.possible(text))

    def advance(self, text: Text, starts: int) -> int:
        ends = text.seen.get((self, starts))
        if ends is None:
            ends = 0
            for branch in self._worth_trying(text):
                ends |= branch.advance(text, starts)
            text.seen[self, starts] = ends
        return ends


class Phrase(Node):
    """Some nodes in a row. With none, it matches anywhere."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Node, ...]) -> None:
        self.parts = parts

    @property
    def needs(self) -> Needs:
        return tuple([need for part in self.parts for need in part.needs])

    def advance(self, text: Text, starts: int) -> int:
        for part in self.parts:
            starts = part.advance(text, starts)
            if not starts:
                break
        return starts


class Pattern(Phrase):
    """A whole cue. It never starts inside a clause that is only supposed ("if it still fails")."""

    __slots__ = ("slot", "source")

    def __init__(self, source: str, parts: tuple[Node, ...], slot: int | None) -> None:
        super().__init__(parts)
        self.source = source
        self.slot = slot  # which of the parts is the word to capture

    def ends(self, text: Text) -> int:
        """Where its matches in a text end; 0 if there are none."""
        return self.advance(text, text.asserted)

    def captures(self, text: Text) -> list[str]:
        """The words that fill the slot."""
        if self.slot is None:
            return []
        starts = Phrase(self.parts[: self.slot]).advance(text, text.asserted)
        slot, tail = self.parts[self.slot], Phrase(self.parts[self.slot + 1 :])
        if isinstance(slot, Spelt):
            found = slot.values(text, starts)
        else:
            ends = _each(slot.advance(text, starts))
            found = ((end, text.tokens[end.bit_length() - 2]) for end in ends)
        return [value for end, value in found if tail.advance(text, end)]


class _Sieve:
    """Tells which of some nodes have all the words that they need, with one look-up a word.

    Each need is a bit, and the needs of one node lie side by side below a spare bit. Adding one
    to the lowest of them carries into the spare bit just when all of them are set.
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._numbers: dict[int, int] = {}  # each node's number, by the place of its spare bit
        self._lowest = self._spare = 0
        places: defaultdict[Words, list[int]] = defaultdict(list)
        place = 0
        for number, node in enumerate(nodes):
            self._lowest |= 1 << place
            for need in node.needs:
                places[need].append(place)
                place += 1
            self._spare |= 1 << place
            place += 1
            self._numbers[place] = number
        by_word: dict[str, tuple[int, ...]] = {}
        for need, found in places.items():
            for word in need:
                by_word[word] = (*by_word.get(word, ()), *found)
        # The numbers are long, and the forms of a word have the same one.
        shared = {each: sum([1 << place for place in each]) for each in set(by_word.values())}
        self._meets = {word: shared[each] for word, each in by_word.items()}  # the needs of each

    def possible(self, text: Text) -> list[int]:
        met = reduce(or_, filter(None, map(self._meets.get, text.vocabulary)), 0)
        complete = (met + self._lowest) & self._spare
        return [self._numbers[bit.bit_length()] for bit in _each(complete)] if complete else []


class Matcher(Generic[Label]):
    """Many labelled patterns, of which only those that a text has the words for are tried."""

    def __init__(self, patterns: Iterable[tuple[Label, Pattern]]) -> None:
        self._patterns = list(patterns)
        self._sieve = _Sieve(pattern for _, pattern in self._patterns)

    def search(self, text: Text) -> Iterator[tuple[Label, Pattern, int]]:
        """The patterns that match, in the order in which they were given, and where they end."""
        for label, pattern in map(self._patterns.__getitem__, self._sieve.possible(text)):
            if ends := pattern.ends(text):
                yield label, pattern, ends

    def labels(self, text: Text) -> set[Label]:
        return {label for label, _, _ in self.search(text)}


def _rarest(needs: Needs) -> Words:
    """The need that texts are least likely to meet, at a guess."""
    if len(needs) == 1:
        return needs[0]
    stopwords = language().stopwords

    def commonness(need: Words) -> int:
        common = len(stopwords.intersection(need)) + 10 * len(PUNCTUATION.intersection(need))
        return len(need) + 30 * common

    return min(needs, key=commonness)


def _onward(starts: int, passable: int) -> int:
    """Each start, the passable positions after it, and the first that is not."""
    starts &= passable
    # Adding a bit carries it to the end of its run, which flips the bits on the way.
    return ((passable + starts) ^ passable) | starts


def _each(positions: int) -> Iterator[int]:
    while positions:
        lowest = positions & -positions
        yield lowest
        positions ^= lowest
