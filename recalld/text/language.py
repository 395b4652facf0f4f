"""What recalld knows about human languages, read from languages/*.toml.

People mix languages in one sentence, so nothing detects a language: the files are merged and
all of them apply to every message. Adding a language is adding a file.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from recalld.model import Json


@dataclass(frozen=True, slots=True)
class Language:
    spellings: Mapping[str, tuple[str, ...]]  # a contraction, typo or variant, and its plain form
    stopwords: frozenset[str]
    chatter: frozenset[str]  # words such as "wrong" and "again", which name no subject
    routine: frozenset[str]  # the words of a go-ahead, such as "commit and push"
    plain: frozenset[str]  # those that name no subject, such as "also" and "make sure"
    english: frozenset[str]  # enough of its words to tell that a sentence is in it
    verbs: frozenset[str]  # those with which an instruction may open
    permissions: tuple[Mapping[str, str], ...]  # see permission.py
    # Phrases such as "if", after which a clause is only supposed, by their first words.
    conditionals: Mapping[str, list[list[str]]]
    padding: tuple[re.Pattern[str], re.Pattern[str]]  # before and after a rule, in lower case
    words: Mapping[str, str]  # the named lists that patterns refer to as {name}
    cues: Mapping[str, Mapping[str, list[str]]]  # patterns by the text that they read, then by name


def bundled(package: str, folder: str) -> Iterator[tuple[str, Json]]:
    """The name and content of each TOML file in one of the package's data folders."""
    for file in sorted((files(package) / folder).iterdir(), key=str):
        if file.name.endswith(".toml"):
            yield file.name, tomllib.loads(file.read_text(encoding="utf-8"))


def add_words(lists: dict[str, str], more: Mapping[str, str]) -> None:
    """Add named word lists, extending those that are already there."""
    for name, choices in more.items():
        lists[name] = f"{lists[name]} | {choices}" if name in lists else choices


def _slips(word: str) -> set[str]:
    """The ways to mistype a word that leave its first letter alone, and drop no ending."""
    inner = range(1, len(word) - 1)
    swapped = {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in inner}
    dropped = {word[:at] + word[at + 1 :] for at in inner}
    doubled = {word[: at + 1] + word[at:] for at in inner}
    return (swapped | dropped | doubled) - {word}


@cache
def language() -> Language:
    by_file = dict(bundled("recalld.text", "languages"))
    languages = list(by_file.values())
    spellings: dict[str, tuple[str, ...]] = {}
    words: dict[str, str] = {}
    cues: dict[str, dict[str, list[str]]] = {}
    conditionals: dict[str, list[list[str]]] = {}
    for data in languages:
        for phrase in map(str.split, data.get("conditionals", ())):
            conditionals.setdefault(phrase[0], []).append(phrase)
        for word in data.get("mistyped", "").split():
            spellings |= dict.fromkeys(_slips(word), (word,))
        for plain, variants in data.get("spellings", {}).items():
            spellings |= dict.fromkeys(variants.split(), tuple(plain.split()))
        spellings |= {variant: (plain,) for variant, plain in data.get("variants", "").split()}
        add_words(words, data.get("words", {}))
        for source, named in data["cues"].items():
            for name, patterns in named.items():
                cues.setdefault(source, {}).setdefault(name, []).extend(patterns)

    def every(*keys: str, only: str = "") -> frozenset[str]:
        chosen = [by_file[only]] if only else languages
        return frozenset(w for data in chosen for key in keys for w in data.get(key, "").split())

    def padding(side: str) -> str:
        return "|".join(part for data in languages for part in data["padding"][side])

    return Language(
        spellings,
        every("stopwords"),
        every("chatter"),
        every("routine"),
        every("plain"),
        every("stopwords", "chatter", "verbs", "routine", only="en.toml"),
        every("verbs"),
        tuple(data["permission"] for data in languages if "permission" in data),
        conditionals,
        (
            re.compile(padding("before")),
            re.compile(f"(?![a-z])(?:{padding('after')})$"),  # it opens with a separator
        ),
        words,
        cues,
    )
