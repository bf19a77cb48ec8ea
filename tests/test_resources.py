"""Android's resources as definitions, and what a `@Binds` binds."""

import pytest

from scrooge.indexer.display.injection import what_it_binds
from scrooge.indexer.extract.file import extract
from scrooge.indexer.source.roles import is_translation
from scrooge.query.tools.deps import Deps
from scrooge.query.tools.impact import Impact
from scrooge.query.tools.lookup import Lookup
from scrooge.query.tools.map import Map
from scrooge.query.tools.search import Search
from scrooge.query.tools.source import Source

pytestmark = pytest.mark.usefixtures("inline_builder")

RES = "app/src/main/res"
STRINGS, CORE = f"{RES}/values/strings.xml", "core/src/main/res/values/strings.xml"
LOCALES = [first + second for first in "abc" for second in "defghijklm"]


def values(*entries):
    return "\n".join(["<resources>", *entries, "</resources>\n"])


def string(name, text):
    return f'<string name="{name}">{text}</string>'


APP = {
    "settings.gradle.kts": 'include(":app", ":core")\n',
    "app/build.gradle.kts": 'android { namespace = "shop" }\ndependencies { api(projects.core) }\n',
    "core/build.gradle": "android { namespace 'shop.core' }\n",
    STRINGS: values(
        string("empty_cart", "Nothing <b>here</b> yet"),
        string("title", "Shop"),
        '<style name="Theme.Shop"/>',
        '<style name="Dark" parent="Theme.Shop"/>',
        '<color name="ink">#000</color>',
    ),
    f"{RES}/values-night/colors.xml": values('<color name="ink">#fff</color>'),
    CORE: values(string("title", "Core"), string("retry", "Again")),
    f"{RES}/layout/cart.xml": """
        <Frame xmlns:android="http://schemas.android.com/apk/res/android" android:layout_width="1">
          <Text android:id="@+id/label"
            android:text="@string/empty_cart"
            android:hint="@string/retry" />
          <!-- @string/title -->
          <Text android:layout_below="@id/label" android:text="@android:string/title" />
        </Frame>
    """,
    "app/src/main/Cart.kt": """
        package shop.ui
        import shop.R
        import shop.core.R as CoreR
        import shop.R.string.empty_cart as nothing
        fun cart() = Column { stringResource(R.string.empty_cart) }
        fun own() = show(R.string.title, R.layout.cart)
        fun core() = Row { show(CoreR.string.title) }
        fun full() = show(shop.core.R.string.title)
        fun system(page: Any) = show(android.R.string.title, page.title)
        fun short() = Row { show(nothing, R.style.Theme_Shop) }
    """,
    "app/src/main/Old.java": "package shop;\nclass Old { int id() { return R.id.label; } }\n",
    **{f"{RES}/values-{x}/strings.xml": values(string("empty_cart", f"Leer{x}")) for x in LOCALES},
}


@pytest.fixture
def app(repo):
    repo.commit(APP)
    return repo


def uses(repo, symbol):
    found = repo.ask(Lookup(symbol=symbol)).data["usages"]
    assert all(each["certainty"] == "resolved" for each in found)
    return {f"{each['path'].rpartition('/')[2]}:{each['line']}" for each in found}


def test_uses_resolve_in_code_and_xml(app):
    for name in ("empty_cart", "R.string.empty_cart", "@string/empty_cart"):
        assert uses(app, name) == {"Cart.kt:4", "Cart.kt:5", "Cart.kt:10", "cart.xml:3"}
    assert uses(app, f"{STRINGS}:title") == {"Cart.kt:6"}
    assert uses(app, f"{CORE}:title") == {"Cart.kt:7", "Cart.kt:8"}
    assert uses(app, "retry") == {"cart.xml:4"}
    assert uses(app, "@+id/label") == {"Old.java:2", "cart.xml:6"}
    assert uses(app, "@layout/cart") == {"Cart.kt:6"}
    assert uses(app, "@style/Theme.Shop") == {"Cart.kt:10", "strings.xml:5"}
    used = app.ask(Deps(symbol="R.layout.cart")).data["forward"]
    assert {"R.string.empty_cart", "R.string.retry"} <= {each["symbol"] for each in used}


def test_source_gives_every_variant_and_code_keeps_its_name(app):
    shown = app.ask(Source(symbol="R.color.ink")).content
    assert shown.index("#000") < shown.index("#fff")
    (layout,) = app.ask(Source(symbol="R.layout.cart")).data["chunks"]
    assert app.ask(Source(chunk_id=layout["id"])).data["chunks"] == [layout]
    function = app.ask(Source(symbol="cart")).content
    assert "fun cart()" in function and "ask for R.layout.cart" in function


def test_locales_flood_nothing(app):
    text = app.ask(Lookup(symbol="empty_cart")).content
    assert "values-" not in text and "30 in translations" in text
    assert "values-" not in app.ask(Map()).content

    def found(query):
        return app.ask(Search(query=query, mode="lexical")).content

    app.commit({"Here.kt": "fun nothingHere() = yet()\nclass Nothing\nfun items() = left()\n"})
    app.commit({CORE: values(string("count", "%1$d items left"))})
    assert f"{STRINGS}:2" in found("Nothing here yet!").partition("Here.kt")[0]
    assert f"{CORE}:2" in found("3 items left").partition("Here.kt")[0]
    assert found("empty cart").count("values-") <= 1
    assert "values-bd/" in found("Leerbd")


def test_the_exact_text_of_a_screen_comes_before_those_like_it(repo):
    texts = {
        "no_tasks_today": "You have no tasks today",
        "no_tasks_left": "Sorry, you have no tasks left",
        "some": "You have %d tasks",
        "shout": "You have no tasks!",
        "loud": "YOU HAVE NO TASKS",
        "plain": "You have no tasks",
        "rich": "<![CDATA[Don\\'t <b>save</b> &amp; quit]]>",
    }
    repo.commit({STRINGS: values(*map(string, texts, texts.values()))})
    queries = texts | {"some": "You have 3 tasks", "rich": "Don't save & quit"}
    for name, query in queries.items():
        first = repo.ask(Search(query=query, mode="lexical")).data["results"][0]
        assert first["symbolName"] == name


def test_refs_of_a_string_names_the_tests_that_spell_out_its_text(app):
    path = "app/src/androidTest/CartTest.kt"
    test = 'fun a() = node("Nothing here yet, sorry")\nfun b() = node("Nothing here yet")\n'
    app.commit({path: test, "app/src/main/Log.kt": test})
    assert f"tests spell out its text: {path}:2" in app.ask(Lookup(symbol="empty_cart")).notes
    assert not app.ask(Lookup(symbol="empty_cart", no_tests=True)).notes
    assert not app.ask(Lookup(symbol="retry")).notes


def test_the_footer_names_a_file_of_unparsed_text(repo):
    repo.commit({"a.py": "def levy(): pass\nlevy()\n", "NOTES.md": "levy\n\nlevy\n"})
    request = Lookup(symbol="levy", role="call")
    assert "[2 in unparsed text (NOTES.md): offset 1]" in repo.ask(request).content
    repo.commit({"TODO.md": "levy\n"})
    assert "[3 in unparsed text (NOTES.md and 1 other): offset 1]" in repo.ask(request).content


def test_impact_finds_what_a_removed_resource_breaks(app):
    assert "Cart.kt" in app.ask(Impact(symbol="@string/empty_cart")).content
    app.write({STRINGS: APP[STRINGS].replace(string("title", "Shop"), ""), CORE: values()})
    (app.root / RES / "layout/cart.xml").unlink()
    text = app.ask(Impact()).content
    assert "R.string.title" in text and "R.layout.cart" in text and "Cart.kt" in text


@pytest.mark.parametrize(
    ("qualifiers", "expected"),
    [("de fil pt-rBR b+sr+Latn mcc310-en", True), ("night v21 land car sw600dp hdpi", False)],
)
def test_which_folders_hold_translations(qualifiers, expected):
    assert {is_translation(f"res/values-{x}/a.xml") for x in qualifiers.split()} == {expected}


@pytest.mark.parametrize(
    ("dialect", "member", "expected"),
    [
        ("kotlin", '@Binds fun a(\n  @Named("x") it: Disk,\n): Store<A>', "Disk as Store<A>"),
        ("kotlin", "@Binds @IntoSet fun Disk.a(): Store", "Disk as one Store"),
        ("java", "@Binds abstract Store a(Disk it);", "Disk as Store"),
        ("kotlin", "@Provides fun a(it: Disk): Store", ""),
    ],
)
def test_what_a_method_binds(dialect, member, expected):
    chunk = extract(f"interface M {{\n{member}\n}}\n", dialect).chunks[1]
    assert what_it_binds(chunk).removeprefix("binds ") == expected


def test_a_binding_shows_from_both_sides(repo):
    module = "interface Wiring {\n  @Binds\n  fun a(\n    it: Disk\n  ): Store\n}\n"
    repo.commit({"Store.kt": "interface Store\nclass Disk : Store\n", "Wiring.kt": module})
    for name in ("Store", "Disk"):
        for request in (Lookup(symbol=name), Deps(symbol=name)):
            assert "binds Disk as Store" in repo.ask(request).content
    assert (
        "a binds Disk as Store" in repo.ask(Lookup(symbol="Wiring", include_usages=False)).content
    )
