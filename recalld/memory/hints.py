"""A cheap first look at a message. A first read brings many thousands, and few hold a claim.

A trigger is found only if one of its words or phrases is listed here.
"""

import re
import string

_HINT_WORDS = frozenset(
    b"""
    remember memorise memorize forget memory future whenever anytime ever always never prefer
    preference dislike hate convention policy years tracked filed runbook runbooks wiki tracker
    roadmap dashboard board deadline freeze freezing cutoff decided agreed chose settled
    standardised standardized burned burnt bitten saying stating linear jira notion confluence
    slack grafana datadog sentry figma asana trello pagerduty gitlab airtable sharepoint kibana
    youtrack zendesk discord 1password due launch launching releasing shipping
    """.split()
)
_HINT_PHRASES = tuple(
    f" {phrase.strip()} ".encode()
    for phrase in [
        "\n    now on",
        " here on",
        " going forward",
        " moving forward",
        " a rule",
        " rule that",
        " rule to",
        " instructions that",
        "\n    next time",
        " time you",
        " time i",
        " when you",
        " stop",
        " of every",
        " your responses",
        " i generally",
        " i usually",
        "\n    i really",
        " as possible",
        " in general",
        " this repo",
        " this repository",
        " this project",
        " this codebase",
        "\n    this team",
        " rule is",
        " save this",
        " save that",
        " save the fact",
        " a note",
        " claude md",
        " agents md",
        "\n    gemini md",
        " rules",
        " i m a",
        " i m an",
        " i m the",
        " i am a",
        " i am an",
        " i am the",
        " i work as",
        " new to",
        " my role",
        "\n    my job",
        " my background",
        " we track",
        " we keep",
        " live in",
        " lives in",
        " lives at",
        " kept in",
        " documented in",
        "\n    release is",
        " demo is",
        " audit is",
        " go live",
        " ship",
        " decision",
        " the right",
        " good call",
        " keep",
        " bit us\n    ",
    ]
)
_PHRASES = {
    end: [phrase for phrase in _HINT_PHRASES if phrase.split()[-1] == end]
    for end in {phrase.split()[-1] for phrase in _HINT_PHRASES}
}
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_HAN = re.compile("[\u3400-\u9fff]")


def may_hold_claims(text: str) -> bool:
    """Whether a text is worth searching for triggers."""
    words = text.replace("’", "'").lower().encode(errors="replace").translate(_PUNCTUATION).split()
    spaced = b" %b " % b" ".join(words)
    return (
        not _HINT_WORDS.isdisjoint(words)
        or any(phrase in spaced for end in _PHRASES.keys() & words for phrase in _PHRASES[end])
        or (not text.isascii() and bool(_HAN.search(text)))
    )
