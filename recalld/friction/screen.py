"""The screen: a logistic regression that gives a turn's probability of being friction.

Features come in groups. Each group of words is scaled to unit length, so that a long message
weighs no more than a short one. scripts/fit_screen.py fits the weights on these same features.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import repeat
from typing import Self

import orjson

from recalld.errors import SetupError
from recalld.friction.signals import Reading

VERSION = 1
Features = dict[str, tuple[float, set[str] | frozenset[str]]]  # by group: their value, their names


@dataclass(frozen=True, slots=True)
class Screen:
    bias: float
    threshold: float  # the probability from which a turn is friction
    judge_threshold: float  # the lower one from which a model should see it
    weights: Mapping[str, Mapping[str, float]]  # by group, then by feature

    @classmethod
    def load(cls, content: str | None) -> Self:
        """Read a weights file, or the bundled one."""
        if content is None:
            content = (files(__package__) / "data" / "screen.json").read_text(encoding="utf-8")
        try:
            data = orjson.loads(content)
            if data["version"] != VERSION:
                raise ValueError(f"it is version {data['version']}, and recalld reads {VERSION}")
            weights = {
                group: {name: float(weight) for name, weight in named.items()}
                for group, named in data["weights"].items()
            }
            numbers = (float(data[key]) for key in ("bias", "threshold", "judge_threshold"))
            return cls(*numbers, weights)
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            reason = f"it has no {error}" if isinstance(error, KeyError) else error
            raise SetupError(
                f"The file that screen.weights names is not a weights file: {reason}.",
                "Write one with scripts/fit_screen.py, or remove the setting.",
            ) from error

    def probability(self, found: Features) -> float:
        total = self.bias
        for group, (value, names) in found.items():
            if weights := self.weights.get(group):
                # fsum is exact, so the order in which a set yields its names cannot matter.
                total += value * math.fsum(map(weights.get, names, repeat(0.0)))
        return 0.5 + 0.5 * math.tanh(total / 2)


def features(reading: Reading, signals: tuple[str, ...]) -> Features:
    said = reading.text.vocabulary
    answered = reading.response.vocabulary
    return {
        "text": (_unit(said), said),
        "response": (_unit(answered), answered),
        "opening": (0.3, set(reading.text.tokens[:1])),
        "cue": (0.5, reading.said | reading.claimed | reading.answered),
        "context": (0.5, _context(reading) | set(signals)),
    }


def _unit(names: frozenset[str]) -> float:
    return 1 / math.sqrt(len(names) + 2)


def _context(reading: Reading) -> set[str]:
    turn = reading.turn
    present = {
        f"via_{turn.via}": True,
        f"length_{len(reading.text.tokens).bit_length()}": True,
        "opens_conversation": not reading.follows_agent,
        "answers_question": turn.before.rstrip().endswith(("?", "？")),
        "pasted": reading.pasted,
        "unanswered": not reading.response.tokens,
    }
    return {name for name, found in present.items() if found}
