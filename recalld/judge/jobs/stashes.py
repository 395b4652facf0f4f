"""Reading one stash into facts, each set against those already known, and an episode."""

from collections.abc import Sequence
from typing import Literal

from recalld.judge.jobs.quoting import DATA_RULE, listing
from recalld.judge.question import Answer, Question, as_data

FACTS_SHOWN = 60
NOTE_CHARACTERS = 16_000

SYSTEM = f"""\
You read a hand-over note from a coding session, and keep what later sessions should know.

facts: the stable preferences, decisions (with the reason, if it fits), corrections, and anything \
that the note says to remember. Each is one self-contained line of at most {{limit}} characters \
that states one thing, in the note's language. Skip code details, paths, errors, mechanical \
steps, the current state, plans and open questions. Most notes have fewer than six, and some \
none. Set each against KNOWN FACTS:
- "new", with known_id 0: no known fact covers it.
- "duplicate", with that fact's id: it says the same as a known fact.
- "supersedes", with that fact's id: it updates or contradicts a known fact.
List every known fact that the note states, and none that it does not touch.

episode: a short title without a date, and 3 to 5 one-line bullets: the goal, what was tried, the \
outcome, and the lesson. If ALREADY RECORDED has bullets, this note was edited: give no bullets \
unless something new has happened.

{DATA_RULE}"""


class StatedFact(Answer):
    text: str
    relation: Literal["new", "duplicate", "supersedes"]
    known_id: int


class Story(Answer):
    title: str
    bullets: list[str]


class Digest(Answer):
    facts: list[StatedFact]
    episode: Story


def question(note: str, known: Sequence[str], told: Sequence[str], limit: int) -> Question[Digest]:
    """Ask about a note. The known facts' ids are their positions from 1."""

    def check(answer: Digest) -> None:
        related = [fact.known_id for fact in answer.facts if fact.relation != "new"]
        if not all(1 <= number <= len(known) for number in related):
            raise ValueError("named a fact id that was not sent")
        if not (told or any(map(str.strip, answer.episode.bullets))):
            raise ValueError("held no episode")

    if len(note) > NOTE_CHARACTERS:
        half = NOTE_CHARACTERS // 2
        note = f"{note[:half]}\n…\n{note[-half:]}"
    parts = (
        listing("KNOWN FACTS", ({"id": n, "fact": text} for n, text in enumerate(known, 1))),
        listing("ALREADY RECORDED", told),
        f"NOTE:\n{as_data(note)}",
    )
    return Question("stash", SYSTEM.format(limit=limit), "\n\n".join(parts), Digest, 1_200, check)
