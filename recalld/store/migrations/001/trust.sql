-- What the hook checks for each enforced rule. The hook reads a file rendered from this.
CREATE TABLE guards (
    rule TEXT PRIMARY KEY,
    guard TEXT NOT NULL CHECK (json_valid(guard))
) WITHOUT ROWID;
