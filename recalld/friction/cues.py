"""The general cues of the language files, each set ready to be searched for."""

from functools import cache

from recalld.friction.language import language
from recalld.friction.matching import Matcher
from recalld.friction.patterns import Parser


@cache
def cues(source: str) -> Matcher[str]:
    """The cues for one kind of text: a [cues.SOURCE] table, over all the languages."""
    parser = Parser(language().words)
    named = language().cues[source]
    return Matcher(
        (name, pattern)
        for name, sources in named.items()
        for cue in sources
        for pattern in parser.parse(cue)
    )
