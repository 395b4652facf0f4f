"""What a setting may hold. Imported only if one is given, as pydantic takes 8 MiB."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from recalld.model import Agent
from recalld.roster import AGENTS


def _absolute(path: str, info: ValidationInfo) -> str:
    expanded = info.context["paths"].expand(path) if info.context else Path(path)
    if not expanded.is_absolute():
        raise ValueError("a path must start with / or ~/")
    # Projects are known by their real path, so a pattern that goes through a link must be too.
    return os.path.realpath(expanded)


def _known_agent(agent: str) -> str:
    if agent not in AGENTS:
        raise ValueError(f"the agents are {', '.join(AGENTS)}")
    return agent


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number, not true or false")
    return value


def _named(groups: object) -> object:
    if isinstance(groups, list):
        return {f"group-{number}": paths for number, paths in enumerate(groups, 1)}
    return groups


_Number = BeforeValidator(_not_a_switch)
Location = Annotated[str, AfterValidator(_absolute)]
Groups = Annotated[dict[str, tuple[Location, ...]], BeforeValidator(_named)]
KnownAgent = Annotated[Agent, AfterValidator(_known_agent)]
Whole = Annotated[int, Field(ge=0), _Number]
Count = Annotated[int, Field(ge=1), _Number]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), _Number]
Share = Annotated[float, Field(ge=0, le=1), _Number]
Similarity = Annotated[float, Field(gt=0, le=1), _Number]
BriefBytes = Annotated[int, Field(ge=500)]
FactCharacters = Annotated[int, Field(ge=40)]
