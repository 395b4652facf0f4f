"""The arithmetic of spending: the day of the cap, the pace of small calls, and backing off."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from recalld.model import DAY

# Prose runs at about four bytes a token, and JSON, code and Chinese at nearer three.
BYTES_PER_TOKEN = 3.6
# Tokens that an agent CLI adds to each call: its own preamble and tool definitions.
OVERHEAD = {"claude": 1_000, "codex": 3_400}
# The back ends that take no limit on an answer, and the margin that each of their calls must leave.
# They make one call at a time, so that each is reckoned from what the ones before it cost.
UNLIMITED = {"codex": 2_000}
# After a prompt that was too long for the model, the next may be this share of it.
SHRINK = 0.98
# How often a plan may offer such a prompt, at no cost, while its halving gets down to that size.
SHRINK_TRIES = 7
# Room for a model that reasons before it answers. It is given only while the day can spare it.
REASONING_TOKENS = 4_000
# The part of the cap that a backlog of turns leaves for wording what it taught, and for stashes.
KEPT_BACK = 0.15
STASH_SHARE = 0.6

# Every call repeats the instructions and the lessons, so small batches cost more for each turn.
# They are paid for from a credit that grows as the person types, at a rate which keeps 200 typed
# turns within about 15,000 tokens.
CREDIT_LIMIT = 5_000
CREDIT_PER_TURN = 55
CREDIT_PER_DAY = 1_500
PACED_JOBS = ("turns", "merge", "wording")

# What a call about turns takes, answer included: for its instructions, and for each turn.
CALL_TOKENS, TURN_TOKENS = 1_500, 55

LONGEST_WAIT = 30.0  # seconds that one run will wait to try again
LONGEST_PAUSE = 6 * 3_600.0


@dataclass(frozen=True, slots=True)
class Credit:
    tokens: float = CREDIT_LIMIT
    turns: int = 0  # how many had been typed when it was last worked out
    at: float = 0.0

    def advanced(self, turns: int, now: float) -> "Credit":
        earned = CREDIT_PER_TURN * max(turns - self.turns, 0)
        earned += CREDIT_PER_DAY * int(max(now - self.at, 0)) // int(DAY)
        return Credit(min(self.tokens + earned, CREDIT_LIMIT), turns, now)

    def less(self, tokens: int) -> "Credit":
        # The floor keeps a long history, judged in full batches, from becoming a debt.
        return Credit(max(self.tokens - tokens, -CREDIT_LIMIT), self.turns, self.at)


def expected_cost(turns: int) -> int:
    """Roughly what judging some turns in one call costs, without writing its prompt."""
    return CALL_TOKENS + TURN_TOKENS * turns


def day_of(now: float) -> str:
    """The local date, which is the period of the cap."""
    return datetime.fromtimestamp(now).astimezone().date().isoformat()


def next_day(now: float) -> float:
    tomorrow = datetime.fromtimestamp(now).astimezone().date() + timedelta(days=1)
    return datetime.combine(tomorrow, time.min).timestamp()


def retry_delay(attempt: int, retry_after: float) -> float:
    """Seconds to wait within a run, after the attempt with this number from 0."""
    return max(2.0**attempt, retry_after)


def pause(failures: int) -> float:
    """Seconds before the next run may ask, after some runs in a row have failed."""
    return min(60 * 4.0 ** min(failures - 1, 10), LONGEST_PAUSE)
