BEGIN TRANSACTION;
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    calls BIGINT NOT NULL,
    money BIGINT NOT NULL,
    chars BIGINT NOT NULL
);
INSERT INTO "accounts" VALUES('["", "light"]',2,10000,388);
INSERT INTO "accounts" VALUES('day 2027-01-04 everyone',2,10000,0);
CREATE TABLE attempts (
    number INTEGER PRIMARY KEY,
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
INSERT INTO "attempts" VALUES(1,'["", "light"]',1.79908468889982151982e+09,'pocket','https://docs.test/light','docs.test','',0,200,'',1.18442058563232421875e-01,5000,1,'');
INSERT INTO "attempts" VALUES(2,'["", "light"]',1.7990846890210356713e+09,'pocket','https://docs.test/gone','docs.test','HTTP_404',0,200,'',1.3171672821044921875e-02,5000,1,'{''code'': ''TARGET_HTTP_ERROR'', ''retryable'': False, ''upstream_status'': 404, ''message'': "These are the portal''s own words."}');
CREATE TABLE current_tasks (
    tenant TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    expires DOUBLE PRECISION NOT NULL
);
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    source TEXT,
    entry TEXT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "entries" VALUES(1,'["", "light"]','05b75defefe53b14f22eda0e72d414c5','{"url": "https://docs.test/light", "grade": "partial", "code": "TRUNCATED", "aliases": []}','# The harbour light

In year 1874 the keeper trimmed 3 wicks at the café by the quay, and wrote it in the log.

In year 1875 the keeper trimmed 10 wicks at the café by the quay, and wrote it in the log.

In year 1876 the keeper trimmed 17 wicks at the café by the quay, and wrote it in the log.

In year 1877 the keeper trimmed 24 wicks at the café by the quay, and wrote it in the log.

');
INSERT INTO "entries" VALUES(2,'["", "light"]',NULL,'{"url": "https://docs.test/gone", "grade": "failed", "code": "HTTP_404", "aliases": []}','');
CREATE TABLE gaps (
    task TEXT NOT NULL,
    source TEXT NOT NULL,
    spans TEXT NOT NULL,
    PRIMARY KEY (task, source)
);
INSERT INTO "gaps" VALUES('["", "light"]','05b75defefe53b14f22eda0e72d414c5','[[388, 1122]]');
CREATE TABLE holds (
    account TEXT NOT NULL,
    id TEXT NOT NULL,
    money BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    overdue INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (account, id)
);
CREATE TABLE liens (
    account TEXT NOT NULL,
    id TEXT NOT NULL,
    money BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (account, id)
);
CREATE TABLE memos (
    key TEXT PRIMARY KEY,
    size BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    value TEXT NOT NULL
);
INSERT INTO "memos" VALUES('e28f8954cbd3ae39c0ac5f3619ae38ba7425be18e8915029627396de997d6872',1518,1.79908648901921153066e+09,'[1799084689.0192115, 1799086489.0192115, {"url": "https://docs.test/light", "requested_url": "", "code": null, "title": "", "text": "# The harbour light\n\nIn year 1874 the keeper trimmed 3 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1875 the keeper trimmed 10 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1876 the keeper trimmed 17 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1877 the keeper trimmed 24 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1878 the keeper trimmed 31 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1879 the keeper trimmed 38 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1880 the keeper trimmed 45 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1881 the keeper trimmed 52 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1882 the keeper trimmed 59 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1883 the keeper trimmed 66 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1884 the keeper trimmed 73 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1885 the keeper trimmed 80 wicks at the café by the quay, and wrote it in the log.", "doubt": null, "next_offset": null, "note": "", "budget_left": "", "aliases": [], "moved_to": null, "author": null, "date": null, "language": null, "span": null, "total_chars": null, "age": null, "whole_text": "", "may_need_js": false}]');
INSERT INTO "memos" VALUES('53779378aa7927c2eafcf06bcf064aa1c4dcf40480bcce017703d963e0577589',255,1.79908648903464365e+09,'[1799084689.0346437, 1799086489.0346437, {"url": "", "requested_url": "", "code": "HTTP_404", "title": "", "text": "", "doubt": null, "next_offset": null, "note": "", "budget_left": "", "aliases": [], "moved_to": null, "retry_after": null, "query": null}]');
CREATE TABLE payments (
    id TEXT PRIMARY KEY,
    wallet TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    rail TEXT NOT NULL,
    service TEXT NOT NULL,
    money BIGINT NOT NULL,
    fate TEXT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    reference TEXT NOT NULL,
    spare TEXT,  -- a credential that was paid for and has not yet bought anything
    forgiven INTEGER NOT NULL DEFAULT 0  -- by a reset of the wallet's total
);
INSERT INTO "payments" VALUES('06b54d01b2f0e800e5a23654','0x8915bf56c48fa32936f96e81aa408c8657b1abd6',1.79908468891476607323e+09,'x402','http://127.0.0.1:45919/v1/agentsearch-web-extract-v1/v1/extract',5000,'settled',1799084749.0,'0xf12e7e27965b8db7344ffacf3606400f002be62bdfca0bebc92f7c07d11ffcb2',NULL,0);
INSERT INTO "payments" VALUES('a8c48fa48aa88e799dcb1724','0x8915bf56c48fa32936f96e81aa408c8657b1abd6',1.79908468902315163613e+09,'x402','http://127.0.0.1:45919/v1/agentsearch-web-extract-v1/v1/extract',5000,'settled',1799084750.0,'0x2fb8013488aaa95c09d119f5ccb17ebea89aa48a1ed1b18fdd33b6219df021ec',NULL,0);
CREATE TABLE rates (
    tenant TEXT PRIMARY KEY,
    refilled DOUBLE PRECISION NOT NULL
);
CREATE TABLE schema_steps (step INTEGER PRIMARY KEY);
INSERT INTO "schema_steps" VALUES(1);
INSERT INTO "schema_steps" VALUES(2);
CREATE TABLE settlements (
    id TEXT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL
);
INSERT INTO "settlements" VALUES('8dc4e31c9c5b04d8',1.79908468901854276655e+09);
INSERT INTO "settlements" VALUES('f3484bf7509d222a',1.79908468903432130808e+09);
CREATE TABLE sources (
    task TEXT NOT NULL,
    id TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (task, id)
);
INSERT INTO "sources" VALUES('["", "light"]','05b75defefe53b14f22eda0e72d414c5','# The harbour light

In year 1874 the keeper trimmed 3 wicks at the café by the quay, and wrote it in the log.

In year 1875 the keeper trimmed 10 wicks at the café by the quay, and wrote it in the log.

In year 1876 the keeper trimmed 17 wicks at the café by the quay, and wrote it in the log.

In year 1877 the keeper trimmed 24 wicks at the café by the quay, and wrote it in the log.

In year 1878 the keeper trimmed 31 wicks at the café by the quay, and wrote it in the log.

In year 1879 the keeper trimmed 38 wicks at the café by the quay, and wrote it in the log.

In year 1880 the keeper trimmed 45 wicks at the café by the quay, and wrote it in the log.

In year 1881 the keeper trimmed 52 wicks at the café by the quay, and wrote it in the log.

In year 1882 the keeper trimmed 59 wicks at the café by the quay, and wrote it in the log.

In year 1883 the keeper trimmed 66 wicks at the café by the quay, and wrote it in the log.

In year 1884 the keeper trimmed 73 wicks at the café by the quay, and wrote it in the log.

In year 1885 the keeper trimmed 80 wicks at the café by the quay, and wrote it in the log.');
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    name TEXT NOT NULL,
    prompt TEXT NOT NULL,
    budget TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    used DOUBLE PRECISION NOT NULL
);
INSERT INTO "tasks" VALUES('["", "light"]','','light','When was it lit?','{"calls": 3, "usd": "0.05", "seconds": null, "chars": null}',1.79908468889490985869e+09,1.7990846890348715782e+09);
CREATE TABLE turns (
    task TEXT PRIMARY KEY,
    began BIGINT NOT NULL,
    answered BIGINT NOT NULL
);
INSERT INTO "turns" VALUES('["", "light"]',0,1);
CREATE INDEX entries_by_task ON entries (task, number);
CREATE INDEX attempts_by_task ON attempts (task, number);
CREATE INDEX attempts_by_time ON attempts (at);
CREATE INDEX memos_by_expiry ON memos (expires, size);
CREATE INDEX payments_by_wallet ON payments (wallet, forgiven);
COMMIT;
