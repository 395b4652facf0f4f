"""Make the catalogue several times larger, to see what that costs.

Each copy of a bundled lesson has its telling words swapped for others of the catalogue's, so its
patterns are new, and real messages hold their words as often.
"""

import random
import re
from pathlib import Path

import tomlkit

from recalld.detect.catalogue import Catalogue
from recalld.text.language import language

KINDS = ("cues", "topics", "after_success", "reminders", "unless")
WORD = re.compile(r"\{\w+\}|<\w+>|([a-z]{4,})")  # lists and slots stay as they are


def enlarge(home: Path, times: int) -> None:
    lessons = Catalogue({}).lessons
    written = " ".join(cue for each in lessons for kind in KINDS for cue in getattr(each, kind))
    words = sorted(set(WORD.findall(written)) - language().stopwords - {""})
    copies = {}
    for copy in range(1, times):
        swaps = dict(zip(words, random.Random(copy).sample(words, len(words)), strict=True))
        for lesson in lessons:
            copies[f"{lesson.slug}-{copy}"] = {
                "summary": lesson.summary,
                "phrasings": [f"{text} ({copy})" for text in lesson.phrasings],
                **{kind: [swapped(cue, swaps) for cue in getattr(lesson, kind)] for kind in KINDS},
            }
    file = home / ".config/recalld/catalogue.toml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(tomlkit.dumps({"lessons": copies}), encoding="utf-8")


def swapped(cue: str, swaps: dict[str, str]) -> str:
    return WORD.sub(lambda found: swaps.get(found[0], found[0]), cue)
