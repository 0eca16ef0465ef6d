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
    stamp TEXT NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (task, address)
);

-- The view that a read asked for.
ALTER TABLE attempts ADD COLUMN asked TEXT NOT NULL DEFAULT '';
