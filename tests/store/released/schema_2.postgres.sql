SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA didread;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE didread.accounts (
    id text NOT NULL,
    calls bigint NOT NULL,
    money bigint NOT NULL,
    chars bigint NOT NULL
);
CREATE TABLE didread.attempts (
    number bigint NOT NULL,
    task text NOT NULL,
    at double precision NOT NULL,
    provider text NOT NULL,
    target text NOT NULL,
    host text NOT NULL,
    code text NOT NULL,
    retryable integer NOT NULL,
    upstream_status integer,
    request_id text NOT NULL,
    seconds double precision NOT NULL,
    money bigint NOT NULL,
    counted integer NOT NULL,
    detail text NOT NULL
);
ALTER TABLE didread.attempts ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME didread.attempts_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE didread.current_tasks (
    tenant text NOT NULL,
    name text NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE didread.entries (
    number bigint NOT NULL,
    task text NOT NULL,
    source text,
    entry text NOT NULL,
    text text NOT NULL
);
ALTER TABLE didread.entries ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME didread.entries_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE didread.gaps (
    task text NOT NULL,
    source text NOT NULL,
    spans text NOT NULL
);
CREATE TABLE didread.holds (
    account text NOT NULL,
    id text NOT NULL,
    money bigint NOT NULL,
    expires double precision NOT NULL,
    overdue integer DEFAULT 0 NOT NULL
);
CREATE TABLE didread.liens (
    account text NOT NULL,
    id text NOT NULL,
    money bigint NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE didread.memos (
    key text NOT NULL,
    size bigint NOT NULL,
    expires double precision NOT NULL,
    value text NOT NULL
);
CREATE TABLE didread.payments (
    id text NOT NULL,
    wallet text NOT NULL,
    at double precision NOT NULL,
    rail text NOT NULL,
    service text NOT NULL,
    money bigint NOT NULL,
    fate text NOT NULL,
    expires double precision NOT NULL,
    reference text NOT NULL,
    spare text,
    forgiven integer DEFAULT 0 NOT NULL
);
CREATE TABLE didread.rates (
    tenant text NOT NULL,
    refilled double precision NOT NULL
);
CREATE TABLE didread.schema_steps (
    step integer NOT NULL
);
CREATE TABLE didread.settlements (
    id text NOT NULL,
    at double precision NOT NULL
);
CREATE TABLE didread.sources (
    task text NOT NULL,
    id text NOT NULL,
    text text NOT NULL
);
CREATE TABLE didread.tasks (
    id text NOT NULL,
    tenant text NOT NULL,
    name text NOT NULL,
    prompt text NOT NULL,
    budget text NOT NULL,
    created double precision NOT NULL,
    used double precision NOT NULL
);
CREATE TABLE didread.turns (
    task text NOT NULL,
    began bigint NOT NULL,
    answered bigint NOT NULL
);
INSERT INTO didread.accounts VALUES ('day 2027-01-04 everyone', 2, 10000, 0);
INSERT INTO didread.accounts VALUES ('["", "light"]', 2, 10000, 388);
INSERT INTO didread.attempts OVERRIDING SYSTEM VALUE VALUES (1, '["", "light"]', 1799084689.7217493, 'pocket', 'https://docs.test/light', 'docs.test', '', 0, 200, '', 0.01544642448425293, 5000, 1, '');
INSERT INTO didread.attempts OVERRIDING SYSTEM VALUE VALUES (2, '["", "light"]', 1799084689.7451742, 'pocket', 'https://docs.test/gone', 'docs.test', 'HTTP_404', 0, 200, '', 0.01559305191040039, 5000, 1, '{''code'': ''TARGET_HTTP_ERROR'', ''retryable'': False, ''upstream_status'': 404, ''message'': "These are the portal''s own words."}');
INSERT INTO didread.entries OVERRIDING SYSTEM VALUE VALUES (1, '["", "light"]', '05b75defefe53b14f22eda0e72d414c5', '{"url": "https://docs.test/light", "grade": "partial", "code": "TRUNCATED", "aliases": []}', '# The harbour light

In year 1874 the keeper trimmed 3 wicks at the café by the quay, and wrote it in the log.

In year 1875 the keeper trimmed 10 wicks at the café by the quay, and wrote it in the log.

In year 1876 the keeper trimmed 17 wicks at the café by the quay, and wrote it in the log.

In year 1877 the keeper trimmed 24 wicks at the café by the quay, and wrote it in the log.

');
INSERT INTO didread.entries OVERRIDING SYSTEM VALUE VALUES (2, '["", "light"]', NULL, '{"url": "https://docs.test/gone", "grade": "failed", "code": "HTTP_404", "aliases": []}', '');
INSERT INTO didread.gaps VALUES ('["", "light"]', '05b75defefe53b14f22eda0e72d414c5', '[[388, 1122]]');
INSERT INTO didread.memos VALUES ('e28f8954cbd3ae39c0ac5f3619ae38ba7425be18e8915029627396de997d6872', 1518, 1799086489.7392306, '[1799084689.7392306, 1799086489.7392306, {"url": "https://docs.test/light", "requested_url": "", "code": null, "title": "", "text": "# The harbour light\n\nIn year 1874 the keeper trimmed 3 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1875 the keeper trimmed 10 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1876 the keeper trimmed 17 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1877 the keeper trimmed 24 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1878 the keeper trimmed 31 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1879 the keeper trimmed 38 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1880 the keeper trimmed 45 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1881 the keeper trimmed 52 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1882 the keeper trimmed 59 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1883 the keeper trimmed 66 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1884 the keeper trimmed 73 wicks at the café by the quay, and wrote it in the log.\n\nIn year 1885 the keeper trimmed 80 wicks at the café by the quay, and wrote it in the log.", "doubt": null, "next_offset": null, "note": "", "budget_left": "", "aliases": [], "moved_to": null, "author": null, "date": null, "language": null, "span": null, "total_chars": null, "age": null, "whole_text": "", "may_need_js": false}]');
INSERT INTO didread.memos VALUES ('53779378aa7927c2eafcf06bcf064aa1c4dcf40480bcce017703d963e0577589', 253, 1799086489.761941, '[1799084689.761941, 1799086489.761941, {"url": "", "requested_url": "", "code": "HTTP_404", "title": "", "text": "", "doubt": null, "next_offset": null, "note": "", "budget_left": "", "aliases": [], "moved_to": null, "retry_after": null, "query": null}]');
INSERT INTO didread.payments VALUES ('d4c67402c04735908447e25f', '0xb7793d6828cf300046da86b2cfd2c65a9a019d69', 1799084689.7243097, 'x402', 'http://127.0.0.1:34967/v1/agentsearch-web-extract-v1/v1/extract', 5000, 'settled', 1799084750, '0xc13fc1d9f27131e36bea345b23e960ad570c8b6627b83e3d829b4616ed0f9774', NULL, 0);
INSERT INTO didread.payments VALUES ('11580454d47f58cab019aa82', '0xb7793d6828cf300046da86b2cfd2c65a9a019d69', 1799084689.7468405, 'x402', 'http://127.0.0.1:34967/v1/agentsearch-web-extract-v1/v1/extract', 5000, 'settled', 1799084750, '0xfa1d96743f256bff39a9e2237e1493d22db198bc4f8f1ee5ee5e5d77da771f49', NULL, 0);
INSERT INTO didread.schema_steps VALUES (1);
INSERT INTO didread.schema_steps VALUES (2);
INSERT INTO didread.settlements VALUES ('134bc91e4b2a6473', 1799084689.7373374);
INSERT INTO didread.settlements VALUES ('6ac9cd6b859b8600', 1799084689.7608955);
INSERT INTO didread.sources VALUES ('["", "light"]', '05b75defefe53b14f22eda0e72d414c5', '# The harbour light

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
INSERT INTO didread.tasks VALUES ('["", "light"]', '', 'light', 'When was it lit?', '{"calls": 3, "usd": "0.05", "seconds": null, "chars": null}', 1799084689.6857853, 1799084689.76241);
INSERT INTO didread.turns VALUES ('["", "light"]', 0, 1);
SELECT pg_catalog.setval('didread.attempts_number_seq', 2, true);
SELECT pg_catalog.setval('didread.entries_number_seq', 2, true);
ALTER TABLE ONLY didread.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY didread.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (number);
ALTER TABLE ONLY didread.current_tasks
    ADD CONSTRAINT current_tasks_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY didread.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (number);
ALTER TABLE ONLY didread.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (task, source);
ALTER TABLE ONLY didread.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (account, id);
ALTER TABLE ONLY didread.liens
    ADD CONSTRAINT liens_pkey PRIMARY KEY (account, id);
ALTER TABLE ONLY didread.memos
    ADD CONSTRAINT memos_pkey PRIMARY KEY (key);
ALTER TABLE ONLY didread.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY didread.rates
    ADD CONSTRAINT rates_pkey PRIMARY KEY (tenant);
ALTER TABLE ONLY didread.schema_steps
    ADD CONSTRAINT schema_steps_pkey PRIMARY KEY (step);
ALTER TABLE ONLY didread.settlements
    ADD CONSTRAINT settlements_pkey PRIMARY KEY (id);
ALTER TABLE ONLY didread.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (task, id);
ALTER TABLE ONLY didread.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY didread.turns
    ADD CONSTRAINT turns_pkey PRIMARY KEY (task);
CREATE INDEX attempts_by_task ON didread.attempts USING btree (task, number);
CREATE INDEX attempts_by_time ON didread.attempts USING btree (at);
CREATE INDEX entries_by_task ON didread.entries USING btree (task, number);
CREATE INDEX memos_by_expiry ON didread.memos USING btree (expires, size);
CREATE INDEX payments_by_wallet ON didread.payments USING btree (wallet, forgiven);
