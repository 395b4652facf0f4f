-- One row for each log. A path is a blob, since a file's name need not be UTF-8.
CREATE TABLE cursors (
    path BLOB NOT NULL PRIMARY KEY,
    agent TEXT,
    directory TEXT,
    -- NULL unless the directory is known and the settings admit it. Only then is there context.
    project TEXT,
    inode INTEGER NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    position INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    skipped INTEGER NOT NULL,
    repaired INTEGER NOT NULL,
    oversized INTEGER NOT NULL,
    mute INTEGER NOT NULL,
    cause TEXT NOT NULL,
    fix TEXT NOT NULL,
    state BLOB NOT NULL,
    context BLOB NOT NULL
);
-- Finds a log that was moved, and lets a scan pass over the wide columns.
CREATE INDEX cursors_by_stamp ON cursors (inode, size, modified, path);
CREATE INDEX cursors_by_project ON cursors (project, agent);
CREATE INDEX cursors_with_counts ON cursors (agent, skipped, repaired, oversized);
CREATE INDEX cursors_in_trouble ON cursors (path) WHERE mute OR oversized OR cause != '';

-- The last conversation whose log says that it loaded a brief from a source.
CREATE TABLE loads (
    agent TEXT NOT NULL,
    project TEXT NOT NULL,
    source TEXT NOT NULL,
    title TEXT NOT NULL,
    session TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (agent, project, source, title)
) WITHOUT ROWID;
