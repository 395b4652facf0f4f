"""Near-repeats: corrections outside the catalogue that a person types in much the same words.

Similar words are poor evidence of the same mistake, so the bar is high, and a group becomes a
rule only if one of its sentences can be loaded just as it stands.
"""

import math
import re
import zlib
from collections.abc import Collection, Sequence

from recalld.detect.cues import cues
from recalld.detect.matching import Text
from recalld.masking import lower_case
from recalld.text.clauses import stands_alone
from recalld.text.language import language
from recalld.text.prose import as_sentence, own_lines, sentences
from recalld.text.stems import stem
from recalld.text.tokens import content_words

_FEWEST_TERMS, _MOST_TERMS = 2, 24
_LONGEST_INSTRUCTION = 180
_LONGEST_PADDING = 30
_MOST_SENTENCES = 4  # a longer message is a brief or a template, not a correction
_REPROACHES = frozenset({"blame", "objection", "omission", "repeated_request"})
_CORRECTIONS = _REPROACHES | {"contrast", "correction", "curse", "halt", "lasting", "prohibition"}
_UNFIT = frozenset({"blame", "curse", "fix_failed", "temporary"})


def terms(text: str) -> tuple[str, ...]:
    """The words by which a message is compared. None for chatter, or for a long message."""
    found = _subject(own_lines(text))
    return found if _FEWEST_TERMS <= len(found) <= _MOST_TERMS else ()


def near(terms_a: Collection[str], terms_b: Collection[str], similarity: float) -> bool:
    """Whether two messages share at least `similarity` of all their terms."""
    a, b = set(terms_a), set(terms_b)
    shared = len(a & b)
    return shared >= _FEWEST_TERMS and shared >= similarity * len(a | b) - 1e-9


def index_keys(terms: Collection[str], similarity: float) -> tuple[str, ...]:
    """A few of a message's terms, such that two messages that are `near` have one in common.

    With all terms in one fixed order, two sets that must share n terms share one before either
    is down to its last n - 1. Long words come first because they are rarer.
    """
    ordered = sorted(set(terms), key=lambda term: (-len(term), term))
    shared = max(_FEWEST_TERMS, math.ceil(similarity * len(ordered) - 1e-9))
    return tuple(ordered[: max(0, len(ordered) - shared + 1)])


def instruction(text: str) -> str | None:
    """The person's own sentence, if it is a lasting instruction that needs no context."""
    own = own_lines(text)
    candidates = sentences(own)
    if len(candidates) > _MOST_SENTENCES:
        return None
    for candidate in candidates:
        sentence = trim(candidate)
        mood = _mood(sentence)
        if "directive" in mood or (mood and _corrects(own)):
            others = [other for other in candidates if other is not candidate]
            return None if _is_a_brief(others) else as_sentence(sentence)
    return None


def slug(terms: Sequence[str]) -> str:
    """A name for a group, from the terms of one of its messages."""
    name = "-".join(re.findall(r"[a-z0-9]+", " ".join(terms))[:5])[:48].strip("-")
    if name and all(term.isascii() for term in terms):
        return name
    return f"{name or 'repeat'}-{zlib.crc32(' '.join(terms).encode(errors='replace')):08x}"


def _subject(text: str) -> tuple[str, ...]:
    chatter = language().chatter
    found = (stem(word) for word in content_words(text) if word not in chatter)
    return tuple(dict.fromkeys(found))


def trim(sentence: str) -> str:
    """A sentence without the exclamations and reproaches around it."""
    before, after = language().padding
    sentence = sentence.strip()[: 2 * _LONGEST_INSTRUCTION]
    lowered = lower_case(sentence)
    start, end = 0, len(lowered.rstrip(".!;。！； "))
    while found := before.match(lowered, start):
        start = found.end()
    while found := after.search(lowered, max(end - _LONGEST_PADDING, start), end):
        end = found.start()
    return sentence[start:end].rstrip(",， ")


def is_unfit(sentence: str) -> bool:
    """Whether it curses, blames or speaks of the moment, as no loaded line may."""
    return bool(_said(sentence) & _UNFIT)


def _said(text: str) -> set[str]:
    return cues("text").labels(Text(text))


def _corrects(message: str) -> bool:
    said = _said(message)
    return "task" not in said and bool(said & _CORRECTIONS)


def _mood(sentence: str) -> set[str]:
    """How a sentence instructs. Empty if it does not, or if it could not be loaded on its own."""
    if len(sentence) > _LONGEST_INSTRUCTION or sentence.endswith(("?", "？", ":", "：")):
        return set()
    mood = cues("instruction").labels(Text(sentence))
    if not mood or "dependent" in mood or is_unfit(sentence) or not stands_alone(sentence):
        return set()
    return mood if len(_subject(sentence)) >= _FEWEST_TERMS else set()


def _is_a_brief(others: list[str]) -> bool:
    """Whether the rest of a message sets a task, so that the instruction is for that task only."""
    calm = [(other, said) for other in others if not (said := _said(other)) & _REPROACHES]
    asks = any(other.endswith(("?", "？")) or said & {"task", "request"} for other, said in calm)
    return asks or sum(bool(_subject(other)) for other, _ in calm) > 1
