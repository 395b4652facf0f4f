"""The lessons that the model may name, and the job of merging those that are paraphrases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from recalld.judge.jobs.quoting import DATA_RULE, most_relevant, start_of
from recalld.judge.question import Answer, Question, as_data

# However many lessons there are, a prompt lists no more than these.
COMMON_LIMIT = 50
OWN_LIMIT = 40
MERGE_BATCH = 40

NAME_CHARACTERS = 60
SUMMARY_CHARACTERS = 140

SYSTEM = f"""\
You tidy a list of lessons that one person has taught their coding agents. The lessons were named \
at different times, so some say the same thing in other words.

For each NEW lesson, decide whether another lesson, new or known, corrects the same mistake: one \
short, concrete instruction would serve for both, and would lose nothing that matters. Lessons \
that only share a topic, or that only a vague instruction would cover, are different. A wrong \
merge is worse than a missed one.

List only the duplicates, by their exact names, and an empty list if there are none.
{DATA_RULE}"""


@dataclass(frozen=True, slots=True)
class Lesson:
    name: str
    summary: str
    slotted: bool = False  # it is named with a tool, as `name:tool`

    def __str__(self) -> str:
        return f"{self.name}{':TOOL' if self.slotted else ''} {as_data(self.summary)}"


@dataclass(frozen=True, slots=True)
class Known:
    """The catalogue's lessons, and the person's own in one project group, strongest first."""

    common: Sequence[Lesson]
    own: Sequence[Lesson]

    def shortlist(self, about: str) -> list[Lesson]:
        return [
            *most_relevant(self.common, str, about, COMMON_LIMIT),
            *most_relevant(self.own, str, about, OWN_LIMIT),
        ]


class Duplicate(Answer):
    lesson: str
    same_as: str


class Duplicates(Answer):
    duplicates: list[Duplicate]


def lesson_list(title: str, lessons: Sequence[Lesson]) -> str:
    return "\n".join([f"{title}:", *(list(map(str, lessons)) or ["(none)"])])


def as_name(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower())[:NAME_CHARACTERS].strip("-")


def as_summary(text: str) -> str:
    return start_of(text, SUMMARY_CHARACTERS)


def question(new: Sequence[Lesson], known: Known) -> Question[Duplicates]:
    """Ask which of some new lessons repeat each other, or one that is known."""
    shortlist = known.shortlist(" ".join(map(str, new)))
    others = [lesson for lesson in shortlist if not lesson.slotted and lesson not in new]
    names = {lesson.name for lesson in (*new, *others)}

    def check(answer: Duplicates) -> None:
        if any({pair.lesson, pair.same_as} - names for pair in answer.duplicates):
            raise ValueError("named a lesson that was not listed")

    prompt = f"{lesson_list('KNOWN LESSONS', others)}\n\n{lesson_list('NEW LESSONS', new)}"
    return Question("merge", SYSTEM, prompt, Duplicates, 100 + 30 * len(new), check)
