"""Schemas, Lua, Elixir, Scala and Objective-C: their callers, and where SQL's statements end.

The marks are those of `resolver_cases.py`.
"""

import pytest
from test_resolver import expectations

from scrooge.indexer.extract.file import extract
from scrooge.indexer.extract.model import DEFINITION
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.source import Source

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
CALLS["lua aliases"] = {
    "utils.lua": """
        local M = {}
        function M.trim() end
        function M.split() end
        function M.join() end
        local glue = M.join
        function M.spec(made)
          glue() -- R:M.join
          made.is_recent = function() end
          return { close = function() end }
        end
        return M
    """,
    "main.lua": """
        local utils = require("utils")
        local type, cut, trim, join = type, utils.split, utils.trim, utils.join
        local function run(spec)
          local left, walk, right
          local parse
          function walk() parse() end -- R:parse
          parse = function() walk() end -- R:walk
          cut() -- R:M.split
          trim() -- R:M.trim
          join() -- R:M.join
          spec:is_recent() -- P:is_recent
          spec:close() -- P:close
        end
    """,
}
CALLS["elixir operators and macros"] = {
    "lib/ops.ex": """
        defmodule Ops do
          def a <~> b, do: {a, b}
          defmacro a ||| b when is_atom(a), do: b
          def ~~~a, do: a
          defmacro __using__(_) do
            quote do
              def serve(conn), do: conn
            end
          end
        end
    """,
    "lib/web.ex": """
        defmodule Web do
          use Ops
          import Ops
          def run(a) do
            a <~> 1 # R:<~>
            :a ||| a # R:Ops.|||
            ~~~a # R:~~~
            serve(a) # P:serve
            Web.serve(a) # P:serve
            Other.serve(a)
          end
        end
    """,
}
CALLS["scala imports"] = {
    "Utility.scala": """
        package shop
        package text
        object Utility {
          def trim(s: String) = s
          def pad(s: String) = s
          object Inner { def fold(s: String) = s }
        }
    """,
    "Printer.scala": """
        package shop
        package text
        import Utility.trim
        import text.Utility.Inner
        import Inner._
        class Printer(width: Int, step: Int) {
          def this() = this(80, 2) // R:Printer
          def show(s: String) = {
            import Utility._
            trim(s) // R:trim
            pad(s) // R:pad
            fold(s) // R:fold
          }
        }
    """,
}
CALLS["objc functions and dots"] = {
    "Cart.h": "int CartCount(void);\n",
    "Cart.m": """
        @implementation Cart
        static int clamp(int n) { return n; }
        int CartCount(void) { return clamp(1); } // R:clamp
        - (int)total { return clamp(2); } // R:clamp
        - (void)setTotal:(int)total {}
        - (void)show:(id)any {
          print(self.total); // R:Cart.total
          self.total = 3; // R:Cart.setTotal
          any.total += 3; // P:Cart.setTotal P:Cart.total
        }
        @end
    """,
    "Tax.m": """
        @implementation Tax
        - (void)levy:(int)n {}
        - (void)levy:(int)n twice:(int)m {}
        - (void)run { [self levy:1 twice:2]; } // R:Tax.levy P:Tax.levy:twice:
        @end
    """,
    "Views.m": """
        @implementation UIView (Clip)
        - (void)clip {}
        @end
        @interface Box : UIView
        @end
        @implementation Box
        - (void)clip { [super clip]; } // P:UIView.clip
        @end
    """,
    "main.m": "int main() { return CartCount(); } // R:CartCount\n",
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
USES["objc property with a setter"] = {
    "Cart.m": """
        @interface Cart : NSObject
        @property int size;
        @end
        @implementation Cart
        - (void)setSize:(int)n {}
        - (void)grow { self.size = 1; } // R:Cart.size R:Cart.setSize
        @end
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
        SELECT a IS DISTINCT FROM b, carts FROM x AS y, (SELECT 1, carts) z,
          carts c JOIN w WITH (NOLOCK) ON f(1, carts), -- R:carts
          old.lines -- R:old.lines
        ORDER BY 1, carts;
        DROP TABLE x, carts; -- R:carts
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
        (
            "CREATE PROCEDURE p(a IN NUMBER) IS -- it's local\n n NUMBER;\n"
            " FUNCTION f RETURN NUMBER IS BEGIN RETURN 1; END;\n m NUMBER;\n"
            "BEGIN\n IF a THEN NULL; END IF;\nEND p;\nINSERT INTO t VALUES (1);\n"
            "CREATE PACKAGE k AS\n PROCEDURE q;\nEND k;\nCOMMIT;\n"
            "CREATE TYPE BODY y AS\n MEMBER FUNCTION g RETURN NUMBER IS n NUMBER;\n"
            " BEGIN NULL; END;\nEND;\nCOMMIT;\n"
            "CREATE FUNCTION c() RETURNS int AS 'x' IMMUTABLE STRICT;\nCOMMIT;\n",
            {"p": (1, 7), "k": (9, 11), "k.q": (10, 11), "y": (13, 16), "y.g": (14, 16)}
            | {"c": (18, 18)},
        ),
        (
            "CREATE PROCEDURE p IS\nBEGIN NULL; END;\nCREATE TABLE t (a int);\n/\n",
            {"p": (1, 2), "t": (3, 3)},
        ),
        (
            "/*!50001 CREATE ALGORITHM=UNDEFINED */\n"
            "/*!50013 DEFINER=`me`@`%` SQL SECURITY DEFINER */\n"
            "/*!50001 VIEW `v` AS select 1 */;\nDELIMITER ;;\n"
            "/*!50003 CREATE*/ /*!50017 DEFINER=`me`@`%`*/ /*!50003 TRIGGER t AFTER INSERT ON a\n"
            "FOR EACH ROW BEGIN SET @a = 1; END */;;\nDELIMITER ;\n/*! CREATE TABLE no (a int) */",
            {"v": (1, 3), "t": (5, 6)},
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
        r"SELECT '\'AS a, '\'='\'",
        r"SELECT N'\''';",
        r"INSERT INTO a VALUES ('the boys\', too', 'x');",
        r"INSERT INTO a VALUES ('\'', '\\', 'a\') b');",
        r"SELECT E'\', ', 'C:\';",
        "SELECT */* it's */ FROM a;",
        "SELECT [o'brien] FROM a;",
        "GRANT CREATE TABLE TO bob; SHOW CREATE TABLE a;",
    ],
)
def test_sql_defines_only_what_it_creates_after_any_text(before):
    from scrooge.indexer.languages.sql.statements import definitions

    found = definitions(f"{before}\nCREATE TABLE b (y text DEFAULT 'x');")
    assert [each.name for each in found] == ["b"]


COLONS = {
    "lua/cart.lua": "local A = {}\nfunction A:go() end\nfunction A.b.c:stop() end\n",
    "lua/other.lua": "function go() end\n",
    "View.m": """
        @implementation View
        - (id)initWithFrame:(CGRect)frame { return self; }
        - (id)initWithFrame:(CGRect)frame // size: any
                      style:(void (^)(int style))style { return self; }
        + (void)reset {}
        - (void)reset {}
        - (void)move:(int)x :(int)y {}
        RCT_EXPORT_METHOD(show:(int)a then:(id)b) {}
        @end
    """,
}


def test_methods_are_found_as_lua_and_objective_c_write_them(repo):
    repo.commit(COLONS)
    for symbol, lines in {
        "A:go": [2],
        "A.b.c:stop()": [3],
        "lua/cart.lua:A:go": [2],
        "cart.lua:go": [2],
        "B:go": [],
        "initWithFrame": [2, 3],
        "initWithFrame:": [2],
        "initWithFrame:style:": [3],
        "View.initWithFrame:style:": [3],
        "View.m:initWithFrame:style:": [3],
        "-[View initWithFrame:style:]": [3],
        "@selector(initWithFrame:style:)": [3],
        "initWithFrame:size:": [],
        "+[View(Extra) reset]": [5],
        "-[View reset]": [6],
        "-[Other reset]": [],
        "move::": [7],
        "show:then:": [8],
    }.items():
        found = repo.ask(Lookup(symbol=symbol, include_usages=False)).data["definitions"]
        assert (symbol, [int(each["lines"].split("-")[0]) for each in found]) == (symbol, lines)
    assert "style:" in repo.ask(Source(symbol="-[View initWithFrame:style:]")).content


def test_a_primary_constructor_of_dart_declares_fields(repo):
    files = {
        "a.dart": """
            class Tax { void levy() {} }
            class Fee { void levy() {} }
            class const Spot.at(final Tax tax, var y, int plain, {final Map<int, Fee>? z = null});
            class Cart<T>(
              final Fee fee, // the final word, as ever
              final void Function(int a, int b) done,
              var T item
            ) extends Tax {
              void pay(Spot spot) {
                fee.levy();
                spot.tax.levy();
              }
            }
            enum Ink(final int rgb) { red(1) }
        """
    }
    repo.commit(files)
    fields = {"Spot.tax": 3, "Spot.y": 3, "Spot.z": 3, "Cart.fee": 5, "Cart.done": 6}
    for name, line in (fields | {"Cart.item": 7, "Ink.rgb": 14}).items():
        [found] = repo.ask(Lookup(symbol=name)).data["definitions"]
        assert (found["symbol"], found["kind"], found["lines"]) == (name, "field", f"{line}-{line}")
    for name in ("Spot.plain", "Cart.a", "Cart.word"):
        assert not repo.ask(Lookup(symbol=name)).data["definitions"]
    for name, line in {"Fee.levy": 10, "Tax.levy": 11, "Cart.fee": 10}.items():
        usages = repo.ask(Lookup(symbol=name)).data["usages"]
        assert [(each["line"], each["certainty"]) for each in usages] == [(line, "resolved")]
    text = (repo.root / "a.dart").read_text()
    signatures = {each.name: each.signature for each in extract(text, "dart").chunks}
    assert signatures["Spot"] == text.split("\n")[2]
    assert signatures["Cart"].endswith("var T item) extends Tax")


def test_razor_reads_names_in_any_script():
    page = "<Größe Wert=@größe.Länge() />\n@合計()。@preis€ <Übersicht />\n<p>josé@example.com</p>"
    refs = {(each.line, each.name) for each in extract(page, "razor", "Page").refs}
    names = {(1, "Größe"), (1, "größe"), (1, "Länge"), (2, "合計"), (2, "preis"), (2, "Übersicht")}
    assert {each for each in refs if each[1] != "_"} == names


@pytest.mark.parametrize(
    ("dialect", "page"),
    [
        ("vue", '<template><Größe v-for="(ü, é) in übel" @click="länge" :a="ü + é"/></template>'),
        ("svelte", "{#each übel as ü, é}<Größe use:länge a={ü + é}/>{/each}"),
        ("astro", "<Größe a={länge(übel)} />"),
    ],
)
def test_components_read_names_in_any_script(dialect, page):
    refs = {(each.name, each.role) for each in extract(page, dialect, "Page").refs}
    assert refs == {("Größe", "call"), ("länge", "call"), ("übel", "other")}
