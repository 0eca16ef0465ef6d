-- Every payment that a wallet signed, written before it was sent.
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
CREATE INDEX payments_by_wallet ON payments (wallet, forgiven);

-- Money in an account's total that goes back to it when a signature expires unsettled.
CREATE TABLE liens (
    account TEXT NOT NULL,
    id TEXT NOT NULL,
    money BIGINT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (account, id)
);
