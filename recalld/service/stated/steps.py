"""What consolidation, publishing and review need from stated memory."""

from pathlib import Path

from recalld.records import BriefLine
from recalld.service.app import App
from recalld.service.trust.waiting import Item


def capture(app: App) -> None:
    pass


def sweep(app: App, projects: list[str]) -> None:
    pass


def is_due(app: App) -> bool:
    return False


def brief_lines(app: App, project: str) -> list[BriefLine]:
    return []


def watched(app: App) -> list[Path]:
    return []


def waiting(app: App) -> list[Item]:
    return []


def forget_project(app: App, project: str) -> None:
    pass
