"""The use cases of this package, by the names that the socket and the commands call them."""

from collections.abc import Callable
from typing import Any

from recalld.service.trust import decisions, review, story

METHODS: dict[str, Callable[..., Any]] = {
    "rules": story.rules,
    "why": story.why,
    "waiting": review.waiting,
    "approve": decisions.approve,
    "reject": decisions.reject,
    "reword": decisions.reword,
    "merge": decisions.merge,
    "scope": decisions.scope,
    "not_evidence": decisions.not_evidence,
}
