-- One row for each model call. `tokens` is what was set aside for it, until it has ended.
CREATE TABLE calls (
    key INTEGER PRIMARY KEY,
    day TEXT NOT NULL,
    job TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    -- How far the back end's own count passed the request's estimate.
    excess INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX calls_by_day ON calls (day);

-- The lessons that the judge named. Each project that taught one has a row, so that a wall or
-- an exclusion drawn later still holds.
CREATE TABLE lessons (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    compared INTEGER NOT NULL,
    PRIMARY KEY (project, name)
) WITHOUT ROWID;
CREATE INDEX turns_by_lesson ON turns (lesson, project, conversation, at) WHERE lesson != '';
CREATE INDEX turns_unjudged_by_project ON turns (project, dismissed)
    WHERE worth_judging AND NOT judged;

CREATE TABLE preferences (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    text TEXT NOT NULL
);

-- Turns that went unanswered, or that may not be sent.
CREATE TABLE delayed_turns (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    misses INTEGER NOT NULL DEFAULT 0,
    withheld INTEGER NOT NULL DEFAULT 0
);

-- How each rule stood when words were last asked for it.
CREATE TABLE wordings (
    rule TEXT PRIMARY KEY,
    attempts INTEGER NOT NULL,
    sessions INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE stashes (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Its size and time, which tell when to look again, and its content's hash.
    stamp TEXT NOT NULL,
    digest TEXT NOT NULL,
    reader TEXT NOT NULL,
    -- The bullets of the episodes that it has given, and whether this content gave one.
    told TEXT NOT NULL CHECK (json_valid(told)),
    has_episode INTEGER NOT NULL,
    misses INTEGER NOT NULL,
    PRIMARY KEY (project, name)
) WITHOUT ROWID;
