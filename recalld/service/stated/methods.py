"""The use cases of stated memory."""

from collections.abc import Callable
from typing import Any

from recalld.service.stated import decisions, hook, learn, notes, search, voice

METHODS: dict[str, Callable[..., Any]] = {
    "note": notes.note,
    "log": notes.log,
    "promote": notes.promote,
    "unpromoted": notes.unpromoted,
    "search": search.search,
    "forget": search.forget,
    "learn": learn.learn,
    "learn_conversation": learn.learn_conversation,
    "voice": voice.show,
    "approve_claim": decisions.approve_claim,
    "reject_claim": decisions.reject_claim,
    "settle_answer": decisions.settle_answer,
    "install_pre_write_hook": hook.install_pre_write_hook,
}

UNLOCKED = ("learn_conversation", "voice")
