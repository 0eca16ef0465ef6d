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
    overdue INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account, id)
);

-- The calls that have been settled, so that a settlement which is sent again counts once.
CREATE TABLE settlements (
    id TEXT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL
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

-- How many entries a task had when its turn began, and when it last gave an answer.
CREATE TABLE turns (
    task TEXT PRIMARY KEY,
    began BIGINT NOT NULL,
    answered BIGINT NOT NULL
);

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
CREATE INDEX attempts_by_time ON attempts (at);

-- Cached pages, remembered failures and cooling origins.
CREATE TABLE memos (
    key TEXT PRIMARY KEY,
    size BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX memos_by_expiry ON memos (expires, size);

-- For each tenant of a server, when its allowance of requests will be whole again.
CREATE TABLE rates (
    tenant TEXT PRIMARY KEY,
    refilled DOUBLE PRECISION NOT NULL
);

-- The task that a tenant's calls join when they name none.
CREATE TABLE current_tasks (
    tenant TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    expires DOUBLE PRECISION NOT NULL
);
