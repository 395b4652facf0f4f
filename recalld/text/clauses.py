"""Whether a sentence stands by itself: a reader with no other context could act on it.

These are tests of English grammar. A sentence in another language passes them, and is judged by
the `dependent` cues of its language file.
"""

import re
from itertools import islice, pairwise

from recalld.text import cues
from recalld.text.cues import Cue
from recalld.text.language import language
from recalld.text.stems import stem
from recalld.text.tokens import is_unspaced, tokens, word_set

_WORD = re.compile(r"[\w'’./`@-]*[\w`]")
_DETERMINERS = word_set("the a an some any my our your their its other related same")
_AUXILIARIES = word_set("""
    am is are was were has have had do does did can cannot may must should shall will would isn't
    aren't don't doesn't can't won't shouldn't mustn't always never please
""")
_NOT_PLAIN = ("s", "ed", "ing", "ly")
_SUBJECTS = word_set("i you we they it he she to not")

_SUBORDINATE = Cue(r"""
    ^(?:(?:only |even |especially )?(?:if|when|whenever|unless|until|once|while|where|before|after)
      |because|since|although|though|whether|which|so that|in case|as (?:well|per|long|soon)
      |such as|including|along with|with|without|for|in|on|at|about|under|from(?! now)|or|plus)\s
""")
_CUT_SHORT = Cue(r"\b(?:the|an|and|or|but|just|if|because|than|my|your|our|such as)\W*$")
_POINTS = Cue(r"""
    \b(?:this|these|those)\b(?! (?:repo|repository|project|codebase|monorepo|team|service|app
      |machine|laptop|company|workspace|package|library|that|which|who|days)\b)
    |(?:^(?:always |never |don't |do not )?(?!ensure|check|verify|confirm|assume|note)\w+
      |\b(?:like|with|in|for|to|on|about|from|of)) that\b(?! (?:i|we|you|the|is|are)\b)
    |\b(?:that|the (?:other|first|second|last|same|previous|old|new)) (?:ones?|way|approach)\b
    |\b(?:like|as) (?:before|earlier|discussed|you (?:just )?did)\b|\bthe (?:former|latter)\b
    |^(?:always |never |don't |do not )?\w+ (?:it|them)\b(?! (?:simple|short|brief|concise|dry|when
      |clear|minimal)\b)|\bthe same\W*$|\b(?:put|go|goes|keep|save)\b.{0,40}\bthere\W*$
""")
_AN_ERRAND = Cue(r"""
    ^(?:fix|implement|finish|investigate|debug|revert|rename|close|reopen|continue|redo|retry
      |refactor|migrate|look (?:at|into)) (?:the|issue|bug|ticket|pr)\b
    |\b(?:step|phase|item|task|option|finding|line) #?\d+\b
""")
_RECURS = Cue(r"""
    \b(?:always|never|every|each|per|whenever|when|before|after|by default|instead of|rather than
      |any new|all new)\b|, not\b|\bevery(?:time|where)\b
""")
_VERBLESS_ORDER = Cue(r"""
    ^(?:no (?!idea|luck|problem|thanks|change\b|way\b|worries)\w|(?:one|a single|a separate)[ ]
     \w.{0,40} (?:per|for each|for every|at a time)\b)
    |^[\w-]+(?: [\w-]+)?(?:, (?:not|never)| over) [\w-]+(?: [\w-]+)?\W*$
    |^(?:[\w-]+ ){1,3}(?:only|first)\W*$
""")
_CONDITION = Cue(r"\b(?:if|when|whenever|unless|before|after|always|should|must)\b")
_PROHIBITS = Cue(r"\b(?:never|not|no|don't|avoid|stop)\b|[不别別勿]")
_OCCASION = Cue(r"^(?:in|for|on|under|when|whenever|before|after|if|once|with) [^,]{2,80}, ")


def stands_alone(sentence: str) -> bool:
    """False for a fragment, a dangling condition, or words that point at something unsaid."""
    if cues.NEEDS_CONTEXT.search(sentence) or _POINTS.search(sentence):
        return False
    words = _WORD.findall(sentence.lower().replace("’", "'"))
    is_cut = sentence.count("(") != sentence.count(")") or sentence.count("`") % 2
    if not words or is_cut or _CUT_SHORT.search(sentence):
        return False
    if _SUBORDINATE.match(sentence):
        return _has_main_clause(sentence, words)
    return words[0] not in _DETERMINERS or _has_verb(words)


def is_english(sentence: str) -> bool:
    """Whether enough of its words are English for these tests to mean anything."""
    if not sentence.isascii() and any(map(is_unspaced, sentence)):
        return False
    words, english = list(filter(str.isalpha, tokens(sentence))), language().english
    others = [word for word in words if word not in english]
    known, foreign = len(words) - len(others), sum(map(language().stopwords.__contains__, others))
    return known > 2 * foreign and 4 * known >= len(words)


def is_errand(sentence: str) -> bool:
    """Whether it asks for something that is done once, such as fixing one bug."""
    is_tied = _AN_ERRAND.search(sentence) or cues.TIED_TO_WORK.search(sentence)
    return bool(is_tied) and not _RECURS.search(sentence)


def recurs(sentence: str) -> bool:
    """Whether it says on which occasions it holds, or what it is preferred to."""
    return bool(_RECURS.search(sentence))


def governs_what_follows(clause: str) -> bool:
    """Whether the next clause would change its meaning if it were cut from this one."""
    return is_prohibition(clause) or bool(_SUBORDINATE.match(clause) or _CONDITION.search(clause))


def is_imperative(sentence: str) -> bool:
    """Whether it opens with a verb in its plain form, perhaps after saying when."""
    found = _WORD.finditer(_OCCASION.cut_from(sentence).lower())
    words = [word[0] for word in islice(found, 2)]
    if len(words) < 2 or words[1] in _AUXILIARIES or words[1].endswith(("failed", "fails")):
        return False
    if words[0] in language().verbs:
        return True
    # An unlisted verb shows by its ending, or by the object that follows it.
    is_plain = words[0].isalpha() and words[0] not in language().english
    takes_object = words[1] in ("the", "every", "each") and not words[0].endswith(_NOT_PLAIN)
    return is_plain and (takes_object or words[0].endswith(("ate", "ise", "ize", "ify")))


def is_prohibition(sentence: str) -> bool:
    return bool(_PROHIBITS.search(sentence))


def is_standing_order(sentence: str) -> bool:
    """Whether its grammar makes it a rule: "Sign every tag", "One commit per issue"."""
    if _VERBLESS_ORDER.match(sentence) and not re.search(r"(?i)^\w+(?:ed|ing)\b", sentence):
        return True
    if not is_imperative(sentence) or is_errand(sentence):
        return False
    # What is said of a kind of thing ("Write commit messages in English") is not about one task.
    return bool(_RECURS.search(sentence) or _names_a_kind(sentence))


def _names_a_kind(sentence: str) -> bool:
    for word in _WORD.findall(sentence.lower())[1:5]:
        if word in _DETERMINERS:
            return False
        if word.endswith("s") and stem(word) != word and word not in language().stopwords:
            return True
    return False


def _has_main_clause(sentence: str, words: list[str]) -> bool:
    if "," in sentence:
        rest = sentence.partition(",")[2].strip()
        return bool(rest) and (not _SUBORDINATE.match(rest) or "," in rest)
    # With no comma, the main clause shows by a verb that does not belong to the opening one.
    is_phrase = words[0] in ("in", "for", "on", "at", "under", "with")
    return any(
        word in ("always", "never", "please", "then")
        or (word in language().verbs and (is_phrase or before not in _SUBJECTS))
        or (word in _AUXILIARIES and (is_phrase or number > 1))
        for number, (before, word) in enumerate(pairwise(words[1:-1]))
        if before not in _DETERMINERS
    )


def _has_verb(words: list[str]) -> bool:
    """Whether something that opens like a noun phrase goes on to say something about it."""
    for before, word, after in zip(words[1:], words[2:], [*words[3:], ""], strict=False):
        if word in _AUXILIARIES or cues.STATE.match(word):
            return True
        if not after or before in _DETERMINERS:
            continue
        is_inflected = word.endswith(("s", "ed")) and stem(word) != word
        is_known = not language().verbs.isdisjoint((word, word[:-1], word[:-2]))
        opens_object = after in _DETERMINERS or after not in language().stopwords
        if (is_inflected and opens_object) or (is_known and after not in ("of", "and", "or")):
            return True
    return False
