"""Schemas, Lua, Elixir, Scala and Objective-C: their callers, and where SQL's statements end.

The marks are those of `resolver_cases.py`.
"""

import pytest
from test_resolver import expectations

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import DEFINITION
from scrooge.query.tools.lookup import Lookup

pytestmark = pytest.mark.usefixtures("inline_builder")
CALLS = {}
USES = {}

CALLS["lua"] = {
    "lua/shop/cart.lua": """
        local M = {}
        local function round(n) return n end
        function M.add(n) return round(n) end -- R:round
        M.clear = function() M.add(0) end -- R:M.add
        function M:fill() self:drain() end -- R:M.drain
        function M:drain() end
        M.hooks = { on_save = function() end }
        return M
    """,
    "lua/shop/tax/init.lua": """
        local function levy() end
        function announce() end
        return { charge = levy }
    """,
    "main.lua": """
        local cart = require("shop.cart")
        local tax = require "shop.tax"
        local json = require("json")
        local function run(unknown, round)
          cart.add(1) -- R:M.add
          require("shop.cart").clear() -- R:M.clear
          cart.hooks.on_save() -- R:on_save
          tax.charge() -- R:levy
          announce() -- R:announce
          unknown:drain() -- P:M.drain
          json.add()
          round()
        end
    """,
}
CALLS["elixir"] = {
    "lib/cart.ex": """
        defmodule Shop.Cart do
          def add(cart, nil), do: cart
          def add(cart, item) when is_map(item), do: check(item) # R:Cart.check
          defp check(item), do: Line.price(item) # R:Line.price
          def all(items), do: Enum.map(items, &check/1) # R:Cart.check
          def again(cart), do: __MODULE__.add(cart, nil) # R:Cart.add
          defmodule Line do
            def price(_), do: 1
          end
        end
        defmodule Shop.Tax do
          def add(n), do: n
          def levy(n), do: n |> add # R:Tax.add
        end
    """,
    "lib/web.ex": """
        defmodule Web do
          alias Shop.{Cart}
          alias Shop.Tax, as: Duty
          import Shop.Tax
          def run(cart, module) do
            cart |> Cart.add(1) # R:Cart.add
            Shop.Cart.Line.price(1) # R:Line.price
            Duty.add(1) # R:Tax.add
            levy(1) # R:levy
            module.add(1) # P:Cart.add P:Tax.add
            Date.add(1, 2)
          end
        end
    """,
}
CALLS["scala"] = {
    "tax/Rates.java": """
        package shop.tax;
        import shop.Cart;
        public class Rates {
            public static Rates current() { return null; }
            public int levy(int n) { return n; }
            void fill(Cart cart) {
                cart.add(1); // R:Cart.add
            }
        }
    """,
    "Cart.scala": """
        package shop
        import shop.tax.{Rates => Duty}
        class Cart(rates: Duty) extends Priced {
          def add(n: Int): Cart = this
          def due: Int = rates.levy(1) // R:Rates.levy
          def now = Duty.current().levy(2) // R:Rates.current R:Rates.levy
          def twice = price(2) // R:Priced.price
        }
        object Cart {
          def empty(): Cart = new Cart(null)
        }
        trait Priced { def price(n: Int): Int = n }
        class Box { def add(n: Int) = n }
    """,
    "web/Page.scala": """
        package web
        import shop._
        object Page {
          def show(cart: Cart, any: Seq[Cart]) = {
            cart add 1 // R:Cart.add
            val made = Cart.empty() // R:Cart.empty
            made.add(1) // R:Cart.add
            println(cart.due) // R:Cart.due
            any.foreach(each => each.add(2)) // P:Cart.add P:Box.add
          }
        }
    """,
}
CALLS["objc"] = {
    "clamp.c": """
        int clamp(int n) { return n; }
        void start(void) {
            boot(); // R:boot
        }
    """,
    "Cart.h": """
        @interface Cart : NSObject
        @property (strong) Tax *tax;
        - (void)add:(int)n twice:(BOOL)twice;
        @end
    """,
    "Cart.m": """
        @implementation Tax
        - (void)levy {}
        - (void)add:(int)n {}
        @end
        @implementation Cart
        - (void)add:(int)n twice:(BOOL)twice {
          [self clamp:clamp(n)]; // R:Cart.clamp
          [self.tax levy]; // R:Tax.levy
          [_tax add:1]; // R:Tax.add
        }
        - (void)clamp:(int)n {}
        @end
        void boot(id any) {
          [[[Cart alloc] init] add:1 twice:NO]; // R:Cart.add
          [any levy]; // P:Tax.levy
        }
    """,
}
USES["sql"] = {
    "schema.sql": """
        CREATE TABLE carts (id int);
        CREATE TABLE old.lines (id int);
        CREATE TABLE new.lines (cart int REFERENCES carts (id)); -- R:carts
        CREATE PROCEDURE dbo.Tidy AS
        DELETE FROM CARTS; -- R:carts
    """,
    "report.sql": """
        SELECT 'from carts' FROM old.lines; -- R:old.lines
        EXEC [dbo].[Tidy]; -- R:Tidy
    """,
}
USES["terraform"] = {
    "main.tf": """
        resource "aws_s3_bucket" "log-files" {
          bucket = "${local.prefix}-logs" # R:local.prefix
        }
        locals {
          prefix = module.net.cidr # R:module.net R:output.cidr
          arn    = aws_s3_bucket.log-files[0].arn # R:aws_s3_bucket.log-files
          other  = var.zone
        }
        module "net" {
          source = "./net"
        }
    """,
    "net/variables.tf": 'variable "zone" {}\n',
    "net/outputs.tf": 'output "cidr" {\n  value = var.zone # R:var.zone\n}\n',
}
USES["prisma"] = {
    "a.prisma": "model Cart {\n  lines Line[] // R:Line\n}\n",
    "b.prisma": "view Line {\n  cart Cart? // R:Cart\n}\n",
}
USES["proto"] = {
    "money.proto": "package shop.money;\nmessage Money {}\n",
    "cart.proto": """
        package shop.carts;
        message Cart {
          message Line {}
          repeated Line lines = 1; // R:Cart.Line
          money.Money total = 2; // R:Money
          other.Money theirs = 3;
        }
        service Carts {
          rpc Add(Cart.Line) returns (shop.money.Money); // R:Cart.Line R:Money
        }
    """,
}
USES["graphql"] = {
    "schema.graphql": "type Cart { id: ID }\ntype Query {\n  cart: Cart! # R:Cart\n}\n",
    "get.graphql": """
        fragment Parts on Cart { id } # R:Cart
        query Get { cart { ...Parts } } # R:Parts
    """,
}


@pytest.mark.parametrize("case", [*CALLS, *USES])
def test_usages(repo, case):
    files = CALLS.get(case) or USES[case]
    repo.commit(files)
    expected = expectations(files)
    assert expected
    for symbol, lines in expected.items():
        request = Lookup(symbol=symbol, role="call") if case in CALLS else Lookup(symbol=symbol)
        usages = repo.ask(request).data["usages"]
        found = {(each["path"], each["line"], each["certainty"]) for each in usages}
        assert (symbol, found) == (symbol, lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "CREATE TABLE a (id int)\nCREATE TABLE b (id int)\nGO\nSELECT 1",
            {"a": (1, 1), "b": (2, 2)},
        ),
        (
            "DELIMITER //\nCREATE DEFINER=`me`@`%` PROCEDURE `p`()\nBEGIN\n IF a THEN SELECT 1;"
            " END IF;\nEND //\nDELIMITER ;\ncreate view v as select 'it\\'s';",
            {"p": (2, 5), "v": (7, 7)},
        ),
        (
            "CREATE TRIGGER t AFTER INSERT ON a BEGIN\n SELECT CASE a WHEN 1 THEN 2 END;\nEND;\n"
            "SELECT 'C:\\';\nCREATE INDEX ON a (b);\nCREATE SEQUENCE s;",
            {"t": (1, 3), "s": (6, 6)},
        ),
        (
            "ALTER PROCEDURE dbo.p AS\nBEGIN TRAN;\nSELECT 1;\nCOMMIT;\nGO\n",
            {"dbo.p": (1, 4)},
        ),
        (
            "CREATE PACKAGE BODY k AS\n PROCEDURE p IS\n BEGIN NULL; END;\nEND;\n/\n",
            {"k": (1, 4), "k.p": (2, 4)},
        ),
    ],
)
def test_a_sql_statement_ends_where_its_dialect_ends_it(text, expected):
    chunks = extract(text, "sql").chunks
    assert {c.qualified: (c.first, c.last) for c in chunks if c.role == DEFINITION} == expected


@pytest.mark.parametrize(
    "before",
    [
        "COPY t (a) FROM stdin;\n1\tO'Brien\n\\.",
        "COMMENT ON TABLE a IS $$it's$$;",
        "SELECT 1; #it's",
        "SELECT [o'brien] FROM a;",
        "GRANT CREATE TABLE TO bob; SHOW CREATE TABLE a;",
    ],
)
def test_sql_defines_only_what_it_creates_after_any_text(before):
    from scrooge.indexer.languages.sql.statements import definitions

    found = definitions(f"{before}\nCREATE TABLE b (y text DEFAULT 'x');")
    assert [each.name for each in found] == ["b"]
