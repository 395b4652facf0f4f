"""What `recalld doctor` shows from the store. A project of None stands for all of them."""

from collections.abc import Collection

from recalld.store.database import Database


def turns_by_agent(db: Database, project: str | None) -> dict[str, int]:
    if project is None:
        return dict(db.execute("SELECT agent, count(*) FROM turns GROUP BY agent").fetchall())
    query = "SELECT agent, count(*) FROM turns WHERE project = ? GROUP BY agent"
    return dict(db.execute(query, project).fetchall())


def last_load(
    db: Database, agent: str, project: str | None, titles: Collection[str]
) -> tuple[str, float] | None:
    """The session that last loaded a brief with one of some titles, and when."""
    rows = db.execute(
        "SELECT title, session, at FROM loads WHERE agent = ?1 AND (?2 IS NULL OR project = ?2)"
        " ORDER BY at DESC",
        agent,
        project,
    )
    return next(((session, at) for title, session, at in rows if title in titles), None)
