-- A customer's cart.
CREATE TABLE IF NOT EXISTS carts (
    id int PRIMARY KEY,
    "owner" text REFERENCES users (id), -- who pays
    total numeric(8, 2),
    CONSTRAINT positive CHECK (total > 0)
);
CREATE UNIQUE INDEX carts_by_owner ON carts (owner);
CREATE TYPE state AS ENUM ('open', 'paid');

CREATE OR REPLACE FUNCTION shop.total(cart int) RETURNS int AS $$
BEGIN
    CREATE TEMP TABLE scratch (n int);
    RETURN (SELECT sum(total) FROM carts);
END;
$$ LANGUAGE plpgsql;

INSERT INTO notes VALUES ('CREATE TABLE quoted (id int);');

CREATE VIEW paid_carts AS SELECT id, shop.total(id) FROM carts;
