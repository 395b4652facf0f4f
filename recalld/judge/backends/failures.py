"""The failures that every back end can have, each in its own words."""

import re

from recalld.judge.errors import ModelError, TooLongError

# A rate limit's message may link to the billing page, so that word alone says nothing.
_UNPAID = re.compile(
    r"credit balance|insufficient.(?:quota|credit|balance|funds)|out of credits|payment required"
    r"|billing.(?:error|hard.limit|details|not.active)|spend(?:ing)?.(?:limit|cap)"
    r"|specified (?:\w+ )?API usage limit|\b(?:status|Error:) 402\b",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(
    r"context.(?:length|size|window|limit)|(?:prompt|input) is too long|request.too.large",
    re.IGNORECASE,
)


def common_failure(cause: str, codes: str = "", status: int = 0) -> ModelError | None:
    """An account that cannot pay, or a prompt that does not fit. `codes` are a server's own."""
    if status == 402 or _UNPAID.search(f"{cause} {codes}"):
        return ModelError(cause, "Add credit to the account, or raise its limit, under billing.")
    if status == 413 or _TOO_LONG.search(f"{cause} {codes}"):
        return TooLongError(cause, tokens=0)
    return None
