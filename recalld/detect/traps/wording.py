"""A trap's line, in recalld's own words around the names in its slot."""

import re
from collections import Counter
from collections.abc import Iterable

from recalld.detect.traps.quirks import QUIRKS
from recalld.detect.traps.setups import SETUPS
from recalld.detect.traps.trap import UTILITIES, WITHOUT, kind_and_slot

_FIXED = {
    **{kind: quirk.sentence for kind, quirk in QUIRKS.items()},
    **{kind: setup.sentence for kind, setup in SETUPS.items()},
    "bsd-sed": "`sed` is the BSD one here; to edit in place, write `sed -i ''`.",
    "gnu-sed": "`sed` is the GNU one here; to edit in place, write `sed -i` with no `''` after it.",
    "drift": "Relative paths keep failing here because the shell is in another directory; use"
    " absolute paths, or `cd` to an absolute path first.",
    "sleep": "Don't wait with a long `sleep` before a command; such calls are refused here.",
    "protected": "The default branch is protected, and refuses pushes; work on another branch.",
}
# What is wrong, then what to do: when the logs do not show it, and when they do.
_SLOTTED = {
    "missing": ("`{slot}` is not installed here", "", "use `{instead}`"),
    "module": ("`{before}` has no `{last}` module here", "", "use `{instead}`"),
    "needs-program": ("`{slot}` fails here, as it needs a program that is not installed", "", ""),
    "option": (
        "`{before}` has no `{last}` option here",
        "do without it",
        "`{instead}` worked instead",
    ),
    "subcommand": ("`{before}` has no `{last}` subcommand here", "", "use `{instead}`"),
    "field": ("`{before}` has no field `{last}`", "leave it out", "ask for `{instead}`"),
    "script": ("There is no `{slot}` here", "look up what is defined first", "use `{instead}`"),
    "no-project": (
        "`{slot}` finds no project in the directory where the shell starts",
        "change to the right one first",
        "",
    ),
    "hook": ("A hook refuses `{slot}` here", "don't run it, and don't work around the hook", ""),
    "denied": ("A permission rule denies `{slot}` here", "if it is needed, ask the user", ""),
    "ignored": (
        "`git add` keeps being given paths that git ignores here",
        "leave them out",
        "leave out `{instead}` and whatever else `git status` does not list",
    ),
}
_OF_MACHINE = {"missing", "bsd-sed", "gnu-sed", "sleep", *QUIRKS} - {"parentheses", "backticks"}
_INSTALLED_ONCE = UTILITIES | {"git", "gh", "glab", "docker", "kubectl", "brew"}
_OF_ONE_PROJECT = re.compile(r"(?:^| )(?:run|exec|&&|npx|bunx|[^/~ ][^ ]*/)")


def wording(lesson: str, remedies: Iterable[str] = (), *, shared: bool = False) -> str:
    """The line, with the commonest of the remedies. Empty for a kind that is not known.

    A line that is `shared` by several projects takes none that needs one project's files.
    """
    kind, slot = kind_and_slot(lesson)
    if kind not in _SLOTTED:
        return _FIXED.get(kind, "")
    fit = (it for it in remedies if it and not (shared and _OF_ONE_PROJECT.search(it)))
    instead = next((it for it, _ in Counter(fit).most_common(1)), "")
    fault, otherwise, advice = _SLOTTED[kind]
    if instead == WITHOUT:
        advice = "run commands without it"
    elif instead.endswith("/") and kind != "ignored":
        fault, advice = "`{slot}` does not work from the top directory", "run it in `{instead}`"
    elif kind == "missing" and not instead:
        fault += ", or is not on the PATH"
    elif kind == "missing" and slot in re.split("[ /]", instead):
        fault = "`{slot}` is not on the PATH here"
    before, _, last = slot.rpartition(" ")
    sentence = "; ".join(filter(None, (fault, advice if instead else otherwise))) + "."
    return sentence.format(slot=slot, before=before, last=last, instead=instead)


def is_of_machine(lesson: str) -> bool:
    """Whether it comes from what is installed, and so would hold in any project on this machine."""
    if not lesson.startswith("trap-"):
        return False
    kind, slot = kind_and_slot(lesson)
    if kind in ("option", "subcommand", "field"):
        return slot.partition(" ")[0] in _INSTALLED_ONCE
    return kind in _OF_MACHINE or (kind in SETUPS and SETUPS[kind].of_machine)
