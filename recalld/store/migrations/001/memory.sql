-- What was captured or awaits review. Once a claim has a file, the file is the record of its words.
CREATE TABLE claims (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    everywhere INTEGER NOT NULL,
    status TEXT NOT NULL,
    -- Equal for claims that say the same, which finds one again in other projects.
    gist TEXT NOT NULL,
    -- Its files have yet to follow a change.
    outdated INTEGER NOT NULL,
    claim TEXT NOT NULL CHECK (json_valid(claim))
);
CREATE INDEX claims_by_project ON claims (project);
CREATE INDEX claims_by_gist ON claims (gist);
CREATE INDEX claims_by_status ON claims (status);
CREATE INDEX claims_everywhere ON claims (key) WHERE everywhere;
CREATE INDEX claims_outdated ON claims (project) WHERE outdated;

-- A turn that states a claim, or contradicts a claim or a rule. It outlives the turn.
CREATE TABLE claim_signals (
    subject TEXT NOT NULL,
    turn INTEGER NOT NULL,
    conversation INTEGER NOT NULL,
    project TEXT NOT NULL,
    at REAL NOT NULL,
    stance TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (subject, turn)
) WITHOUT ROWID;
CREATE INDEX claim_signals_by_turn ON claim_signals (turn);

-- How a project's memory files, or a file in an inbox, looked when they were last read.
CREATE TABLE claim_sources (
    path TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL
) WITHOUT ROWID;
