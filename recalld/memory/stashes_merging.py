"""Whether a fact repeats or overturns another, as far as their words alone can tell."""

from recalld.friction.tokens import tokens

_FILLER = frozenset(
    [
        "a",
        "an",
        "the",
        "we",
        "will",
        "please",
        "do",
        "always",
        "should",
        "must",
        "decided",
        "agreed",
        "to",
        ".",
        ",",
    ]
)
_NEGATIONS = frozenset({"not", "never", "no", "longer", "不", "别", "要"})


def repeats(new: str, old: str) -> bool:
    return _essence(new) == _essence(old)


def contradicts(new: str, old: str) -> bool:
    ours, theirs = _essence(new), _essence(old)
    return ours != theirs and _positive(ours) == _positive(theirs)


def _essence(text: str) -> list[str]:
    return [token for token in tokens(text) if token not in _FILLER]


def _positive(essence: list[str]) -> list[str]:
    return [token for token in essence if token not in _NEGATIONS]
