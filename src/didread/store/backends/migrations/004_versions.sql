-- The call that an entry came from, and the ranges of its source that it shows, as JSON.
ALTER TABLE entries ADD COLUMN delivery TEXT;
ALTER TABLE entries ADD COLUMN spans TEXT;

-- Entries whose result never reached the model. They keep their place, and are in no ledger.
CREATE TABLE withdrawals (
    task TEXT NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (task, number)
);

-- The version of each page that a task is reading. An address that redirects has only `final`.
CREATE TABLE versions (
    task TEXT NOT NULL,
    address TEXT NOT NULL,
    final TEXT NOT NULL,
    copy_id TEXT NOT NULL,
    made DOUBLE PRECISION NOT NULL,
    began DOUBLE PRECISION NOT NULL,
    how TEXT NOT NULL,
    PRIMARY KEY (task, address)
);
CREATE INDEX versions_by_copy ON versions (copy_id);

-- Each such page once, under the hash of its content, however many tasks are reading it.
CREATE TABLE copies (
    id TEXT PRIMARY KEY,
    page TEXT NOT NULL
);

CREATE INDEX gaps_by_source ON gaps (source);

-- The view that a read asked for.
ALTER TABLE attempts ADD COLUMN asked TEXT NOT NULL DEFAULT '';
