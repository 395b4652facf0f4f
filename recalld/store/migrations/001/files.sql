-- The journal of files that recalld has written. A row is made before its file is touched.
CREATE TABLE written (
    path TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    kind TEXT NOT NULL,
    created INTEGER NOT NULL,
    digest TEXT NOT NULL,
    undo TEXT NOT NULL CHECK (json_valid(undo)),
    exclude_file TEXT NOT NULL,
    pattern TEXT NOT NULL,
    -- The digest of a write that was begun and not seen to end, or empty.
    pending TEXT NOT NULL
);
CREATE INDEX written_by_project ON written (project);
CREATE INDEX written_by_pattern ON written (exclude_file, pattern);
CREATE INDEX written_pending ON written (path) WHERE pending != '';

-- Folders that recalld made, and removes when they are empty again.
CREATE TABLE made_folders (
    path TEXT PRIMARY KEY
) WITHOUT ROWID;

-- The stamps of the files on which a project's last publishing rested.
CREATE TABLE surveys (
    project TEXT PRIMARY KEY,
    stamps TEXT NOT NULL CHECK (json_valid(stamps)),
    -- When to try again after the disk refused a write; NULL if it did not.
    retry_at REAL,
    -- The files that were left alone, and why.
    skipped TEXT NOT NULL CHECK (json_valid(skipped))
);
