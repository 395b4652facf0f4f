"""The use cases of this package, by the names that the socket and the commands call them."""

from collections.abc import Callable
from typing import Any

from recalld.service.trust import decisions, escalation, facts, leaving, overview, review, story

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
    "settle_fact": facts.settle_fact,
    "draft_hook": escalation.draft_hook,
    "enforce": escalation.enforce,
    "unenforce": escalation.unenforce,
    "accept": escalation.accept,
    "overview": overview.overview,
    "changes": leaving.changes,
    "find_project": leaving.find_project,
    "purge": leaving.purge,
    "clean": leaving.clean,
}

# A replay reads every log, and must not hold up the daemon.
UNLOCKED = ("draft_hook",)
