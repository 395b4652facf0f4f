"""The notation in which cues are written. docs/catalogue.md explains it to users.

    you (forgot to | did not) [even] run* .. {checks}

It describes words, not characters, so cues ignore case, contractions and spacing.
"""

import re
from collections.abc import Mapping
from functools import cache

from recalld.friction import matching
from recalld.friction.matching import Choice, Node, Pattern, Phrase, Word
from recalld.friction.tokens import tokens

_PIECE = re.compile(
    r"\.\.\.?|\^\^?|[()\[\]|$!~&]|\{[^{}\s]*\}|<[^<>\s]*>|[^\s()\[\]|^$!~&{}<>]+|\S"
)
_LITERAL = re.compile(r"[.?,]|\.?\w+(?:['’./-]\w+)*\*?")
_CLOSERS = {"(": ")", "[": "]"}
_NEGATIONS = {"!": matching.NotBefore, "~": matching.NotAfter}
_DEEPEST = 20
_SYMBOLS: dict[str, Node] = {
    "..": matching.Gap(4, crosses_commas=False),
    "...": matching.Gap(12, crosses_commas=True),
    "^": matching.ClauseStart(),
    "^^": matching.Opening(),
    "$": matching.ClauseEnd(),
    "&": matching.Elsewhere(),
}


class PatternError(ValueError):
    """A cue is not written in the notation."""


class Parser:
    """Turns cues into patterns, given the named word lists that they may use."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        self._lists = lists
        self._parsed: dict[str, Node] = {}

    def parse(self, source: str) -> list[Pattern]:
        """A pattern for each of a cue's outermost choices, so that each is indexed on its own."""
        pieces = _pieces(source)
        patterns = [self._pattern(source, pieces)]
        while pieces:
            pieces.pop()
            patterns.append(self._pattern(source, pieces))
        return [split for pattern in patterns for split in _spread(pattern)]

    def _pattern(self, source: str, pieces: list[str]) -> Pattern:
        parts: list[Node] = []
        slot = None
        while pieces and pieces[-1] != "|":
            if not pieces[-1].startswith("<"):
                parts.append(self._item(pieces, 0))
                continue
            if slot is not None:
                raise PatternError("it has two slots")
            slot, name = len(parts), pieces.pop()[1:-1]
            parts.append(matching.Name() if name == "name" else self._item([f"{{{name}}}"], 0))
        pattern = Pattern(source, parts, slot)
        if not pattern.needs:
            raise PatternError("it has no word that a message must hold")
        return pattern

    def _item(self, pieces: list[str], depth: int) -> Node:
        if depth > _DEEPEST:
            raise PatternError("it nests too deeply, or a word list refers to itself")
        piece = pieces.pop()
        if piece in _CLOSERS:
            branches = self._branches(pieces, depth + 1)
            if not pieces or pieces.pop() != _CLOSERS[piece]:
                raise PatternError(f"a {piece} is not closed")
            return _either([*branches, Phrase([])] if piece == "[" else branches)
        if piece in _NEGATIONS and pieces:
            return _NEGATIONS[piece](self._item(pieces, depth + 1))
        if not (piece.startswith("{") and piece.endswith("}")):
            return _SYMBOLS.get(piece) or _literal(piece)
        if piece not in self._parsed:
            self._parsed[piece] = self._list(piece[1:-1], depth)
        return self._parsed[piece]

    def _branches(self, pieces: list[str], depth: int) -> list[Node]:
        branches: list[list[Node]] = [[]]
        while pieces and pieces[-1] not in (")", "]"):
            if pieces[-1] == "|":
                pieces.pop()
                branches.append([])
            else:
                branches[-1].append(self._item(pieces, depth))
        if not all(branches):
            raise PatternError("one of its choices is empty")
        return [_in_a_row(parts) for parts in branches]

    def _list(self, name: str, depth: int) -> Node:
        if name not in self._lists:
            raise PatternError(f"there is no word list called {name}")
        pieces = _pieces(self._lists[name])
        branches = self._branches(pieces, depth + 1)
        if pieces:
            raise PatternError(f"a {pieces[-1]} was never opened")
        return _either(branches)


def _pieces(source: str) -> list[str]:
    """The pieces of a cue, last first, to be popped."""
    return _PIECE.findall(source)[::-1]


def _spread(pattern: Pattern) -> list[Pattern]:
    """A pattern that is nothing but a choice, as a pattern for each branch."""
    first, *rest = pattern.parts
    if rest or pattern.slot is not None or not isinstance(first, Choice):
        return [pattern]
    return [Pattern(pattern.source, [branch], None) for branch in first.branches]


def _in_a_row(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Phrase(parts)


def _either(branches: list[Node]) -> Node:
    """A choice, with its single words merged into one look-up."""
    if len(branches) == 1:
        return branches[0]
    flat = [b for node in branches for b in (node.branches if isinstance(node, Choice) else [node])]
    merged = [branch for branch in flat if not isinstance(branch, Word)]
    if words := [branch.words for branch in flat if isinstance(branch, Word)]:
        merged.insert(0, _any_of(frozenset().union(*words)))
    return merged[0] if len(merged) == 1 else Choice(merged)


@cache
def _literal(piece: str) -> Node:
    if not _LITERAL.fullmatch(piece):
        raise PatternError(f"{piece} cannot stand there")
    word = piece.removesuffix("*")
    branches = []
    for form in (word, word.replace("-", " "), word.replace("-", "")) if "-" in word else (word,):
        *first, last = tokens(form) or [form]
        ending = _any_of(frozenset(_inflections(last) if piece.endswith("*") else [last]))
        branches.append(_in_a_row([*(_any_of(frozenset([token])) for token in first), ending]))
    return _either(branches)


@cache
def _any_of(words: frozenset[str]) -> Word:
    """One node for each set of words, however many cues use it."""
    return Word(words)


def _inflections(word: str) -> list[str]:
    """Every way in which English might add -s, -ed or -ing. The misspelt ones do no harm."""
    stem = word.removesuffix("e")
    forms = [word, f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing"]
    if word.endswith("y"):
        return [*forms, f"{word[:-1]}ies", f"{word[:-1]}ied"]
    return forms if word.endswith("e") else [*forms, f"{word}{word[-1]}ed", f"{word}{word[-1]}ing"]
