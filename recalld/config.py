"""The settings. config.example.toml explains each one, and config_sources.py reads them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from recalld.paths import covers, surely_covers

if TYPE_CHECKING:
    from recalld.config_checks import (
        BriefBytes,
        Count,
        FactCharacters,
        Groups,
        KnownAgent,
        Location,
        Positive,
        Share,
        Similarity,
        Whole,
    )


class Section:
    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True)
class LogSettings(Section):
    roots: tuple[Location, ...] = ()
    scan_seconds: Positive | None = None
    entrypoints: tuple[str, ...] = ()
    max_line_mib: Count = 16
    workers: Whole = 2


@dataclass(frozen=True)
class ScreenSettings(Section):
    weights: Location | None = None
    threshold: Share | None = None


@dataclass(frozen=True)
class CatalogueSettings(Section):
    files: tuple[Location, ...] = ()
    disabled: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleSettings(Section):
    observing_sessions: Count = 2
    medium_sessions: Count = 3
    hot_sessions: Count = 5
    habit_sessions: Count = 3
    trap_sessions: Count = 3
    global_projects: Count = 3
    recurrences_to_fail: Count = 2
    recurrence_window: Count = 20
    failures_to_escalate: Count = 2
    quiet_days: Positive = 56
    similarity: Similarity = 0.6
    require_approval: bool = False

    @property
    def fewest_sessions(self) -> int:
        """In which something must come up to enter the ledger."""
        loading = (self.hot_sessions, self.habit_sessions, self.trap_sessions)
        return min(self.observing_sessions, *loading)


@dataclass(frozen=True)
class ProjectSettings(Section):
    include: tuple[Location, ...] = ()
    exclude: tuple[Location, ...] = ()
    shared: tuple[Location, ...] = ()
    groups: Groups = field(default_factory=dict)
    quotes: Literal["auto", "always", "never"] = "auto"
    active_days: Positive = 30

    @property
    def has_walls(self) -> bool:
        return bool(self.groups)

    def admits(self, path: str) -> bool:
        """Whether recalld may learn from and write to a project."""
        return (not self.include or surely_covers(self.include, path)) and not self.excludes(path)

    def shares(self, path: str) -> bool:
        """Whether recalld may write where git will take it."""
        return surely_covers(self.shared, path)

    def excludes(self, path: str) -> bool:
        return covers(self.exclude, path)

    def group_of(self, project: str) -> str:
        """The group that walls a project in, or "" outside every wall."""
        # Two folders that differ only in case may be in two groups, so the sure match goes first.
        found = (
            name
            for matches in (surely_covers, covers)
            for name, paths in self.groups.items()
            if matches(paths, project)
        )
        return next(found, "")


@dataclass(frozen=True)
class _FollowedProjects(ProjectSettings):
    # The groups of projects that were walled in at a former path, or on another machine.
    inherited: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def has_walls(self) -> bool:
        return super().has_walls or bool(self.inherited)

    def group_of(self, project: str) -> str:
        return self.inherited.get(project) or super().group_of(project)


@dataclass(frozen=True)
class FileSettings(Section):
    agents: tuple[KnownAgent, ...] | None = None
    brief_bytes: BriefBytes = 6_000
    fact_characters: FactCharacters = 180
    stash_episodes: Count = 10
    friction_episodes: Count = 5
    tier_lines: Count = 10
    cluster_quotes: Count = 5


@dataclass(frozen=True)
class ScheduleSettings(Section):
    settle_seconds: Positive = 10
    daily_hours: Positive = 24


@dataclass(frozen=True)
class StoreSettings(Section):
    neutral_days: Positive = 90


@dataclass(frozen=True)
class ModelSettings(Section):
    backend: Literal["none", "claude", "codex", "anthropic", "openai", "command"] = "none"
    name: str = ""
    command: tuple[str, ...] = ()
    executable: str = ""
    path: str = ""
    base_url: str = ""
    api_key_env: str = ""
    daily_tokens: Whole = 100_000
    exclude: tuple[Location, ...] = ()
    timeout_seconds: Positive = 180
    retries: Whole = 2
    concurrency: Count = 3
    batch_turns: Count = 150

    def __post_init__(self) -> None:
        if self.backend == "command" and not self.command:
            raise ValueError('backend = "command" needs `command`, the program and its arguments')
        if self.backend in ("anthropic", "openai") and not self.name:
            raise ValueError(f'backend = "{self.backend}" needs `name`, the model to call')


@dataclass(frozen=True)
class MemorySettings(Section):
    capture: bool = True
    inboxes: tuple[Location, ...] | None = None
    load_confidence: Share = 0.85
    write_confidence: Share = 0.70


@dataclass(frozen=True)
class SyncSettings(Section):
    folder: Location | None = None
    include: tuple[Location, ...] = ()
    quotes: bool = False


@dataclass(frozen=True)
class OutputSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["auto", "json", "console"] = "auto"


@dataclass(frozen=True)
class Settings(Section):
    logs: LogSettings = field(default_factory=LogSettings)
    screen: ScreenSettings = field(default_factory=ScreenSettings)
    catalogue: CatalogueSettings = field(default_factory=CatalogueSettings)
    rules: RuleSettings = field(default_factory=RuleSettings)
    projects: ProjectSettings = field(default_factory=ProjectSettings)
    files: FileSettings = field(default_factory=FileSettings)
    schedule: ScheduleSettings = field(default_factory=ScheduleSettings)
    store: StoreSettings = field(default_factory=StoreSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    memory: MemorySettings = field(default_factory=MemorySettings)
    sync: SyncSettings = field(default_factory=SyncSettings)
    output: OutputSettings = field(default_factory=OutputSettings)

    def following(self, moves: Sequence[tuple[str, str]], walls: Mapping[str, str]) -> Self:
        """The settings, with what they say of each former path said of its project too.

        `walls` are groups that hold for projects which the settings put in none.
        """
        chosen, model = self.projects, self.model
        inherited = {path: name for path, name in walls.items() if not chosen.group_of(path)}
        named = {path for paths in chosen.groups.values() for path in paths}
        for old, new in reversed(moves):
            if new not in named and (group := chosen.group_of(old)):
                inherited[new] = group
        followed = replace(
            _FollowedProjects(**vars(chosen)),
            exclude=_guarding(chosen.exclude, moves),
            include=_permitting(chosen.include, moves),
            shared=_permitting(chosen.shared, moves),
            inherited=inherited,
        )
        model = replace(model, exclude=_guarding(model.exclude, moves))
        return replace(self, projects=followed, model=model)


def _guarding(patterns: Sequence[str], moves: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Patterns that cover a project, or a folder in it, wherever it has gone."""
    found = list(patterns)
    for old, new in moves:
        found += [new] if covers(patterns, old) else []
        found += [new + each[len(old) :] for each in patterns if each.startswith(f"{old}/")]
    return tuple(dict.fromkeys(found))


def _permitting(patterns: Sequence[str], moves: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """A permission follows only a project that it names, and not one that leaves its folder."""
    return tuple(dict.fromkeys([*patterns, *(new for old, new in moves if old in patterns)]))
