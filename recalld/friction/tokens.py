"""Text into tokens: lower case, plainly spelt, and one to a character where no spaces are used.

"You DIDN'T run it!" and "u didnt run it." both become `you did not run it .`, so a cue is
written once. Paths and hyphenated names stay whole.
"""

import re
import unicodedata
from itertools import groupby, pairwise

from recalld.friction.language import language

SENTENCE_ENDS = frozenset(".?")
PUNCTUATION = SENTENCE_ENDS | {","}

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han
_MARKS = {**dict.fromkeys(".!;\n。", "."), "?": "?", **dict.fromkeys(",:、—–", ","), " - ": ","}
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(
    rf"(?:\.(?=[a-z])(?<!\S\.))?{_LETTER}+(?:['./-]{_LETTER}+)*|[{_UNSPACED}.!;\n。?,:、—–]| - "
)
# The same on ASCII text, which it splits twice as fast.
_ASCII_TOKEN = re.compile(
    r"\w+(?:['./-]\w+)*|\.(?<!\S\.)[a-z]\w*(?:['./-]\w+)*|[.!;\n?,:]| - ", re.A
)
_APOSTROPHES = re.compile("[’‘ʼ]")


def tokens(text: str) -> list[str]:
    """The words of a text in order, with `.`, `?` and `,` standing for all its punctuation."""
    if text.isascii():
        found = _ASCII_TOKEN.findall(text.lower())
    else:
        found = _TOKEN.findall(_APOSTROPHES.sub("'", unicodedata.normalize("NFKC", text)).lower())
    spellings = language().spellings
    result: list[str] = []
    for token in found:
        if token in spellings:
            result += spellings[token]
        elif token not in _MARKS:
            result.append(token)
        elif result and result[-1] not in PUNCTUATION:
            result.append(_MARKS[token])
    return result


def is_unspaced(token: str) -> bool:
    """Whether a token is in a script that puts no spaces between words."""
    return "\u3040" <= token < "\ua000"


def words(text: str) -> list[str]:
    """The words of a text. In Chinese and Japanese, each pair of neighbouring characters is one."""
    return [word for word in _paired(tokens(text)) if word not in PUNCTUATION]


def content_words(text: str) -> list[str]:
    """The words that say what a text is about."""
    stopwords = language().stopwords
    kept = ["," if token in stopwords else token for token in tokens(text)]
    return [word for word in _paired(kept) if word not in PUNCTUATION and word not in stopwords]


def _paired(sequence: list[str]) -> list[str]:
    result: list[str] = []
    for unspaced, group in groupby(sequence, is_unspaced):
        run = list(group)
        result += map("".join, pairwise(run)) if unspaced and len(run) > 1 else run
    return result
