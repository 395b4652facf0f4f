-- The integrity check of a backup tests each CHECK, so damaged JSON never replaces a sound copy.
CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL CHECK (json_valid(value))
) WITHOUT ROWID;

CREATE TABLE projects (
    path TEXT PRIMARY KEY,
    active REAL NOT NULL DEFAULT 0,
    -- 0: its files are current. 1: only a count from another project moved. 2: publish it.
    outdated INTEGER NOT NULL DEFAULT 2,
    -- When its files last changed; 0 if it has none.
    published REAL NOT NULL DEFAULT 0,
    -- Turns up to this time were erased on request, and stay out if their log is read again.
    purged REAL NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Keys rise in the order of first reading, which `deliveries` relies on.
CREATE TABLE conversations (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    agent TEXT NOT NULL,
    project TEXT NOT NULL,
    started REAL NOT NULL
);
CREATE INDEX conversations_by_project ON conversations (project, started);

-- Sessions that share a tie are one conversation.
CREATE TABLE ties (
    agent TEXT NOT NULL,
    tie TEXT NOT NULL,
    conversation INTEGER NOT NULL,
    PRIMARY KEY (agent, tie)
) WITHOUT ROWID;
CREATE INDEX ties_by_conversation ON ties (conversation);

CREATE TABLE turns (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    agent TEXT NOT NULL,
    id TEXT NOT NULL,
    conversation INTEGER NOT NULL,
    project TEXT NOT NULL,
    at REAL NOT NULL,
    read_at REAL NOT NULL,
    -- Rises whenever the turn or its assessment changes, so a reader can resume from a number.
    revision INTEGER NOT NULL,
    friction INTEGER NOT NULL,
    severe INTEGER NOT NULL,
    worth_judging INTEGER NOT NULL,
    lesson TEXT NOT NULL,
    judged INTEGER NOT NULL DEFAULT 0,
    standing INTEGER NOT NULL DEFAULT 0,
    dismissed INTEGER NOT NULL DEFAULT 0,
    -- `cluster` is empty unless the turn is evidence, and is out of date while `unplaced`.
    unplaced INTEGER NOT NULL,
    cluster TEXT NOT NULL DEFAULT '',
    former_cluster TEXT NOT NULL DEFAULT '',
    assessment TEXT NOT NULL CHECK (json_valid(assessment)),
    turn TEXT NOT NULL CHECK (json_valid(turn)),
    UNIQUE (agent, id)
);
CREATE INDEX turns_by_conversation ON turns (conversation);
CREATE INDEX turns_by_project ON turns (project, cluster);
CREATE INDEX turns_by_revision ON turns (revision);
CREATE INDEX turns_by_cluster ON turns (cluster, conversation, project, at, severe)
    WHERE cluster != '';
CREATE INDEX turns_with_friction ON turns (friction, at) WHERE friction;
CREATE INDEX turns_unplaced ON turns (at, id) WHERE unplaced;
CREATE INDEX turns_unjudged ON turns (at) WHERE worth_judging AND NOT judged;

-- Finds the near-repeats of a turn without comparing it with every other.
CREATE TABLE near_keys (
    near_key TEXT NOT NULL,
    turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    PRIMARY KEY (near_key, turn)
) WITHOUT ROWID;
CREATE INDEX near_keys_by_turn ON near_keys (turn);

-- A summary of each cluster's turns, out of date while `changed`.
CREATE TABLE clusters (
    key TEXT PRIMARY KEY,
    changed INTEGER NOT NULL DEFAULT 1,
    sessions INTEGER NOT NULL DEFAULT 0,
    projectless INTEGER NOT NULL DEFAULT 0,
    projects TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(projects)),
    severe INTEGER NOT NULL DEFAULT 0,
    last_seen REAL NOT NULL DEFAULT 0,
    -- A digest of how its rule was last shown, counts aside.
    shown TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
CREATE INDEX clusters_changed ON clusters (key) WHERE changed;

-- Evidence for `cluster` goes to `target`: in one project, or in all if `project` is empty.
CREATE TABLE redirects (
    cluster TEXT NOT NULL,
    project TEXT NOT NULL,
    target TEXT NOT NULL,
    PRIMARY KEY (cluster, project)
) WITHOUT ROWID;

CREATE TABLE rules (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    cluster TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL,
    imported_from TEXT NOT NULL,
    rule TEXT NOT NULL CHECK (json_valid(rule))
);
CREATE INDEX rules_by_status ON rules (status);
CREATE INDEX rules_by_import ON rules (imported_from);

-- An entry stays in a project's ledger even when its evidence there has moved or gone.
CREATE TABLE listings (
    project TEXT NOT NULL,
    rule TEXT NOT NULL,
    PRIMARY KEY (project, rule)
) WITHOUT ROWID;
CREATE INDEX listings_by_rule ON listings (rule);

-- When an agent could load a phrasing: in one project, or in all if `project` is empty.
CREATE TABLE deliveries (
    rule TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    agent TEXT NOT NULL,
    project TEXT NOT NULL,
    since REAL NOT NULL,
    until REAL,
    -- Conversations up to this key had been read already, whatever their clocks say.
    last_conversation INTEGER NOT NULL
);
CREATE INDEX deliveries_by_rule ON deliveries (rule, attempt);
CREATE INDEX deliveries_open ON deliveries (project) WHERE until IS NULL;

CREATE TABLE facts (
    key INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    text TEXT NOT NULL,
    source TEXT NOT NULL,
    added REAL NOT NULL,
    confirmed REAL NOT NULL,
    personal INTEGER NOT NULL,
    approved INTEGER NOT NULL DEFAULT 0,
    -- The user dropped it, so reading its stash again must not bring it back.
    refused INTEGER NOT NULL DEFAULT 0,
    superseded REAL
);
CREATE INDEX facts_by_project ON facts (project);

CREATE TABLE episodes (
    key INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    at REAL NOT NULL,
    title TEXT NOT NULL,
    bullets TEXT NOT NULL CHECK (json_valid(bullets)),
    source TEXT NOT NULL,
    added REAL NOT NULL,
    UNIQUE (project, at, title, bullets)
);

CREATE TABLE problems (
    area TEXT NOT NULL,
    subject TEXT NOT NULL,
    cause TEXT NOT NULL,
    fix TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (area, subject)
) WITHOUT ROWID;
