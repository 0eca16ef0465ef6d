-- Times are seconds since 1970, and money is millionths of a dollar.

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    prompt TEXT NOT NULL,
    budget TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    used DOUBLE PRECISION NOT NULL
);

-- What has been spent. A task has an account under its id, and so has each cap that tasks share.
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    calls BIGINT NOT NULL,
    money BIGINT NOT NULL,
    chars BIGINT NOT NULL
);

-- What calls under way may yet spend.
CREATE TABLE holds (
    account TEXT NOT NULL,
    id TEXT NOT NULL,
    money BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (account, id)
);

-- Each page that a task saw only part of, once, however many views were cut from it.
CREATE TABLE sources (
    task TEXT NOT NULL,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (task, id)
);

-- The parts of each page that a task has yet to see, as a JSON list of ranges.
CREATE TABLE gaps (
    task TEXT NOT NULL,
    source TEXT NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (task, source)
);

CREATE TABLE entries (
    number {serial},
    task TEXT NOT NULL,
    source TEXT,
    entry TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX entries_by_task ON entries (task, number);

CREATE TABLE attempts (
    number {serial},
    task TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    provider TEXT NOT NULL,
    target TEXT NOT NULL,
    host TEXT NOT NULL,
    code TEXT NOT NULL,
    retryable INTEGER NOT NULL,
    upstream_status INTEGER,
    request_id TEXT NOT NULL,
    seconds DOUBLE PRECISION NOT NULL,
    money BIGINT NOT NULL,
    counted INTEGER NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX attempts_by_task ON attempts (task, number);

-- Cached pages, remembered failures and cooling origins.
CREATE TABLE memos (
    key TEXT PRIMARY KEY,
    size BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX memos_by_expiry ON memos (expires, size);
