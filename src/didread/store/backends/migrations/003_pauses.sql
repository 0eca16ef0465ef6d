-- The origins and providers that are being left alone, or have failed of late.
CREATE TABLE pauses (
    subject TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    until DOUBLE PRECISION NOT NULL,
    strikes INTEGER NOT NULL
);
