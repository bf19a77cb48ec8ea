"""Java and Kotlin, as their compilers see them. call_marks.py explains the marks."""

import pytest
from call_marks import check

pytestmark = pytest.mark.usefixtures("inline_builder")
CASES = {}

CASES["java overloads"] = {
    "Out.java": """
        import java.util.*;
        class Out {
          void put(String s) {} // D:text
          void put(int n) {} // D:int
          void put(long n) {} // D:long
          void put(Object o) {} // D:object
          void put(char[] c) {} // D:chars
          void put(Collection<?> c) {} // D:collection
          void log(String s) {} // D:one
          void log(String s, Object... rest) {} // D:many
          void use(String name, Integer boxed, short small, List<String> list, char c[], Far far) {
            put(name); // R:text
            put(1 + name); // R:text
            put(name.substring(1).trim()); // R:text
            put(small); // R:int
            put(name.length() * 2); // R:int
            put(name.charAt(0)); // R:int
            put(small + 1L); // R:long
            put(boxed); // R:object
            put(1.5); // R:object
            put(c); // R:chars
            put(new int[1]); // R:object
            put(list); // R:collection
            put(list.get(0)); // R:text
            put(list.isEmpty() ? name : null); // R:text
            put(Integer.MAX_VALUE); // R:int
            put((Object) name); // R:object
            put(far); // P:object P:collection
            put(far.get()); // P:text P:int P:long P:object P:chars P:collection
            log(name); // R:one
            log(name, 1, 2); // R:many
          }
        }
    """,
}
CASES["java generics and streams"] = {
    "Shop.java": """
        import java.util.*;
        import java.util.function.*;
        import java.util.stream.Collectors;
        class Item {
          int price() { return 1; }
          Tag tag() { return null; }
        }
        class Tag {
          int price() { return 2; }
        }
        class Box<T> {
          T value;
          T get() { return value; }
          <R> Box<R> map(Function<? super T, ? extends R> f) { return null; }
          static <V> Box<V> of(V value) { return null; }
        }
        class Items extends ArrayList<Item> {}
        interface Visitor { void visit(Tag tag, int depth); }
        abstract class Builder<B extends Builder<B>> {
          B name(String name) { return null; }
        }
        class ItemBuilder extends Builder<ItemBuilder> {
          Item build() { return null; }
        }
        class Shop {
          void walk(Visitor visitor) {}
          <T extends Item> void use(T one, Box<Item> box, Items items, Map<Tag, List<Item>> map) {
            one.price(); // R:Item.price
            box.get().price(); // R:Item.price
            box.value.price(); // R:Item.price
            box.map(each -> each.tag()).get().price(); // R:Tag.price
            box.map(Item::tag).get().price(); // R:Tag.price
            Box.of(new Tag()).get().price(); // R:Tag.price
            Box.<Item>of(null).get().price(); // R:Item.price
            for (var item : items) item.price(); // R:Item.price
            items.stream().filter(Objects::nonNull).map(i -> { return i.tag(); })
                .collect(Collectors.toList()).get(0).price(); // R:Tag.price
            items.sort((a, b) -> a.price()); // R:Item.price
            items.sort(Comparator.comparing(a -> a.price())); // R:Item.price
            map.forEach((tag, all) -> tag.price()); // R:Tag.price
            for (var entry : map.entrySet()) entry.getValue().get(0).price(); // R:Item.price
            Optional.of(items).map(all -> all.get(0)).ifPresent(Item::price); // R:Item.price
            walk((tag, depth) -> tag.price()); // R:Tag.price
            Consumer<Tag> later = tag -> tag.price(); // R:Tag.price
            new ItemBuilder().name("a").build().price(); // R:Item.price
            new ArrayList<>(items).get(0).price(); // R:Item.price
            if (box.get() instanceof Object o && o instanceof Tag t) t.price(); // R:Tag.price
          }
        }
    """,
}
CASES["java inheritance"] = {
    "A.java": """
        import far.Widget;
        class Base {
          Base(int n) {} // D:of-int
          Base(String s) {} // D:of-text
          Node parent;
          void ping() {}
          void add(Object o) {} // D:base-add
        }
        class Node extends Base {
          Node() { super("a"); } // R:of-text
          Node parent() { return parent; }
          void add(String s) {} // D:node-add
          void only() { parent.only(); } // R:Node.only
        }
        class Job implements Runnable {
          public void run() {}
        }
        class Panel extends Widget {
          public void show() {}
        }
        class Plain {
          void run() {}
          void show() {}
        }
        enum Policy {
          ONE { int read() { return limit(); } }; // D:one-read R:Policy.limit
          int read() { return 0; } // D:read
          int limit() { return 0; }
        }
        record Pair(Node left, int size) {}
        class A {
          void ping() {}
          Object field = new Object() { void hidden() {} }; // D:hidden
          void hidden() {} // D:own
          void use(Node node, Runnable job, far.View view, Pair pair, Thread thread) {
            new Base(1) { // R:of-int
              void go() { ping(); } // R:Base.ping
              void other() { A.this.ping(); } // R:A.ping
            };
            node.add(1); // R:base-add
            node.add("a"); // R:node-add
            job.run(); // P:Job.run
            thread.run();
            view.show(); // P:Panel.show
            Policy.ONE.read(); // R:read P:one-read
            Policy.valueOf("ONE").limit(); // R:Policy.limit
            pair.left().only(); // R:Node.only
            hidden(); // R:own
            new Plain().run(); // R:Plain.run
            new Plain().show(); // R:Plain.show
          }
        }
    """,
}
CASES["java and its dependencies"] = {
    "A.java": """
        package com.shop.app;
        import com.shop.generated.Binding;
        import org.far.Client;
        import org.far.Holder;
        import org.far.Task;
        class Order {
          Order build() { return this; }
        }
        class Job implements Task {
          public void build() {}
        }
        class A {
          void use(Client client, Binding binding, Holder<Order> held, Order order) {
            Client.Order other = null;
            other.build(); // P:Job.build
            client.request("a").header(1).build(); // P:Job.build
            Client.create().each(request -> request.build()); // P:Job.build
            client.read("a", Order.class).build(); // P:Order.build P:Job.build
            held.get().build(); // P:Order.build P:Job.build
            new Holder<>(order).get().build(); // P:Order.build P:Job.build
            binding.order().build(); // P:Order.build P:Job.build
          }
        }
    """,
}
CASES["lombok"] = {
    "p/Seat.java": """
        package p;
        import lombok.Data;
        @Data
        public class Seat {
          private Fare fare;
          private boolean free;
        }
    """,
    "p/Fare.java": "package p;\npublic class Fare { public int cents() { return 1; } }\n",
    "p/Use.java": """
        package p;
        class Use {
          int cents() { return 0; }
          void use(Seat seat) {
            seat.getFare().cents(); // R:Fare.cents R:Seat.fare
            seat.setFare(null); // R:Seat.fare
            seat.isFree(); // R:Seat.free
          }
        }
    """,
}
CASES["kotlin extensions"] = {
    "lib/Lib.kt": """
        package lib
        open class Expr
        class Column : Expr() {
            fun size(n: Int) = 0 // D:member
        }
        fun Expr.eq(other: Expr) = 1 // D:eq-expr
        fun Column.eq(value: Int) = 2 // D:eq-int
        fun Column.size(name: String) = 0 // D:extension
        fun Iterable<Column>.join() = "" // D:join-columns
        fun Iterable<String>.join() = "" // D:join-texts
        fun Column.wrap(n: Int) = this
        val Expr.column: Column get() = Column()
        class Scope {
            infix fun Expr.like(text: String) = 0
        }
        fun where(body: Scope.() -> Unit) {}
    """,
    "other/Other.kt": "package other\nfun lib.Expr.eq(other: lib.Expr) = 3 // D:unseen\n",
    "app/App.kt": """
        package app
        import lib.*
        import lib.wrap as topWrap
        fun Column.less(n: Int) = topWrap(n) // R:wrap
        fun use(a: Column, b: Column, far: Far) {
            a.eq(b) // R:eq-expr
            a.eq(1) // R:eq-int
            a.size(1) // R:member
            a.size("a") // R:extension
            a.column.topWrap(1).eq(value = 1) // R:wrap R:eq-int
            listOf(a, b).join() // R:join-columns
            listOf(a).map { "$it" }.join() // R:join-texts
            where { a like "b" } // R:like
            far.thing.eq(b) // R:eq-expr
        }
    """,
}
CASES["kotlin lambdas"] = {
    "A.kt": """
        class Row {
            fun add(n: Int) {}
        }
        class Table {
            fun add(n: Int) {}
            fun row(body: Row.() -> Unit) {}
            fun rows(): List<Row> = listOf()
            fun named(name: String) = apply { }
        }
        fun add(n: Int) {} // D:top
        fun table(name: String = "", body: Table.() -> Unit) = Table().apply(body)
        fun <T> withTable(body: (Table) -> T): T = body(Table())
        typealias Visit = (Row) -> Unit
        fun interface Listener { fun on(row: Row) }
        fun visit(visit: Visit, each: (Row) -> Unit = { it.add(1) }) {} // R:Row.add
        data class Both(val table: Table, val row: Row)
        fun use(both: Both, map: Map<String, Row>) {
            table {
                add(1) // R:Table.add
                row {
                    add(1) // R:Row.add
                    this@table.add(1) // R:Table.add
                }
                run { add(1) } // R:Table.add
            }.named("a").add(1) // R:Table.add
            add(1) // R:top
            withTable { it.add(1) } // R:Table.add
            withTable { table -> table.rows().first() }.add(1) // R:Row.add
            withTable { run { it.add(1) } } // R:Table.add
            withTable { with(it.rows()[0]) { add(1) } } // R:Row.add
            visit({ it.add(1) }) // R:Row.add
            Listener { it.add(1) } // R:Row.add
            val (table, row) = both.copy()
            row.add(1) // R:Row.add
            table.add(1) // R:Table.add
            map.forEach { (_, each) -> each.add(1) } // R:Row.add
            map["a"]?.takeIf { true }?.add(1) // R:Row.add
            listOf(1).forEach(row::add) // R:Row.add
            unknown().apply { add(1) } // P:Row.add P:Table.add P:top
        }
    """,
}
CASES["kotlin classes"] = {
    "A.kt": """
        sealed class Shape
        class Circle : Shape() {
            fun area() = 1
        }
        class Square : Shape() {
            fun area() = 2
        }
        interface Source {
            fun load(ids: List<String>? = null): Shape
        }
        class Fake : Source {
            override fun load(ids: List<String>?) = Circle()
        }
        class Wrapped(circle: Square, source: Source) : Source by source {
            private val circle = circle.area().let { Circle() } // R:Square.area
            fun size() = circle.area() // R:Circle.area
            fun twice() = size() // R:Wrapped.size
        }
        open class Table {
            fun reference(name: String) = 1
            companion object Factory {
                fun create() = Table()
            }
        }
        object Orders : Table() {
            val reference = reference("id") // R:Table.reference
        }
        fun `odd (name)`() = Circle() // D:odd
        fun open() = `odd (name)`().area() // R:odd R:Circle.area
        inline fun <reified T> find(id: Int): T = TODO()
        fun Shape.size() = when (this) {
            is Circle -> area() // R:Circle.area
            is Square -> this.area() // R:Square.area
        }
        fun use(shape: Shape, fake: Fake, keys: List<Int>, key: Int, table: Table?) {
            if (shape is Circle && shape.area() > 0) {} // R:Circle.area
            fake.load().area() // R:Fake.load R:Circle.area
            when (key) {
                0 -> Table.create() // R:create
                in keys -> Orders.reference("a") // R:Table.reference
            }
            open() // R:open
            val reference = 1
            object : Table() {
                fun go() = reference("a") // R:Table.reference
            }
            val found = table ?: find<Table>(1) // R:find
            if (shape !is Square) return
            shape.area() // R:Square.area
        }
    """,
}
CASES["kotlin on several platforms"] = {
    "src/commonMain/Buffer.kt": """
        package io
        expect class Buffer() {
            fun write(n: Int, offset: Int = 0): Buffer // D:expected
            fun write(text: String): Buffer // D:text
        }
        expect fun create(): Buffer // D:create
    """,
    "src/jvmMain/Buffer.kt": """
        @file:JvmName("Io")
        package io
        actual class Buffer {
            actual fun write(n: Int, offset: Int): Buffer = this // D:actual
            actual fun write(text: String): Buffer = this
        }
        actual fun create() = Buffer()
        fun Buffer.flush(n: Int) {}
    """,
    "src/commonTest/Use.kt": """
        package io
        fun use() {
            create() // R:create
                .write(1) // R:expected R:actual
                .write("a") // R:text
        }
    """,
    "src/jvmTest/Old.java": """
        package io;
        class Old {
          void use() {
            Io.flush(Io.create(), 1); // R:flush R:create
            Io.create().write("a"); // R:text R:create
          }
        }
    """,
}

CASES["a type parameter as the argument of a virtual call"] = {
    "Sort.java": """
        import java.util.Comparator;
        class BySize implements Comparator<Sort> {
          public int compare(Sort a, Sort b) { return 0; } // D:compare
        }
        class Sort {
          <T> void run(Comparator<T> any, T item, Comparator<String> texts) {
            any.compare(item, item); // P:compare
            texts.compare("a", "b");
          }
        }
    """,
}

CASES["a pattern's variable and a field of its name"] = {
    "Toys.java": """
        class Pump { void kick() {} }
        class Ball { void kick() {} }
        class Toys {
          Ball toy;
          void run(Object any) {
            if (any instanceof Pump toy && any != this) toy.kick(); // R:Pump.kick
            toy.kick(); // R:Ball.kick
            if (!(any instanceof Pump pump)) return;
            pump.kick(); // R:Pump.kick
          }
        }
    """,
}

CASES["smart casts by a variable and by an assertion"] = {
    "Check.kt": """
        class Pump {
            fun kick() {}
        }
        fun check(any: Any?) {
            val isPump = any is Pump
            if (isPump) any.kick() // R:Pump.kick
            assertIs<Pump>(any)
            any.kick() // R:Pump.kick
        }
    """,
}

CASES["objects that are called"] = {
    "Made.kt": """
        object Solo {
            operator fun invoke() = 1 // D:solo
        }
        class Made private constructor() {
            companion object {
                operator fun invoke(size: Int) = Made() // D:made
            }
        }
        fun use() {
            Solo() // R:solo
            Made(1) // R:made
        }
    """,
}
CASES["kotlin for several platforms"] = {
    "a.kt": """
        interface Source {
            fun drain()  // D:drain
        }
        class Pipe {
            val source = object : Source {
                override fun drain() {}
            }
        }
        infix fun Int.and(other: Long): Long = 0L  // D:and
        fun run(pipe: Pipe, bits: Int) {
            pipe.source.drain()  // R:drain
            bits and 63
            bits and 63L  // R:and
        }
    """,
    "b.kt": """
        actual open class Bytes
        internal actual constructor(val size: Int) {
            actual fun hex() = commonHex()  // R:commonHex
            actual fun resolve(child: String) {}  // D:member
        }
        fun Bytes.commonHex() = ""
        fun Bytes.resolve() {}  // D:extension
        fun go(bytes: Bytes) = bytes.resolve()  // P:extension P:member
    """,
}
CASES["kotlin extension invoke"] = {
    "a.kt": """
        class Route
        class Rule
        operator fun Route.invoke(path: String) {} // D:route
        operator fun Rule.invoke(path: String) {} // D:rule
        operator fun String.invoke(body: () -> Unit) {} // D:text
        val home = Route()
        class App(val start: Route) {
            fun go(route: Route, app: App) {
                route("a") // R:route
                home("b") // R:route
                start("c") // R:route
                app.start("c") // R:route
                Rule()("d") // R:rule
                "name" { } // R:text
            }
        }
    """,
}
CASES["kotlin smart cast through a variable"] = {
    "a.kt": """
        open class Animal
        class Cat : Animal(), CharSequence { fun purr() {} } // D:purr
        fun Cat.feed() {} // D:feed
        fun pet(animal: Animal, any: Any, text: CharSequence, other: String) {
            val isCat = animal is Cat
            if (isCat) animal.purr() // R:purr
            if (isCat) animal.feed() // R:feed
            val both = any is Cat && text is Cat
            if (both) any.purr() // R:purr
            if (both) text.purr() // R:purr
            text as? Cat ?: return
            text.purr() // P:purr
            other.purr()
        }
    """,
}
CASES["kotlin enum entries on shared lines"] = {
    "a.kt": """
        enum class Op {
            ADD { override fun run() = help() }, SUB { override fun run() = 2 }; // R:help
            abstract fun run(): Int // D:run
        }
        enum class Mode { ON { override fun go() = help() }; abstract fun go(): Int } // R:help
        fun help() = 1 // D:help
        fun use(op: Op, mode: Mode) {
            op.run() // R:run
            Op.ADD.run() // R:run
            mode.go() // P:Mode.go
        }
    """,
    "c.kt": """
        enum class Key(val code: Int) { UP(1) { override fun hit() { tap() } }, DOWN(2) { // R:tap
            override fun hit() { tap() } // R:tap D:down
        }, LEFT(3) { override fun hit() = help() }; // R:help D:left
            open fun hit(): Any = 0 // D:hit
            fun tap() {} // D:tap
        }
        enum class Flat { A {}, B { }; fun flat() {} } // D:flat
        fun press(key: Key, flat: Flat) {
            key.hit() // R:hit P:down P:left
            Key.DOWN.hit() // R:hit P:down P:left
            Key.DOWN.tap() // R:tap
            Key.LEFT.tap() // R:tap
            flat.flat() // R:flat
            Flat.B.flat() // R:flat
        }
    """,
    "b.kt": """
        enum class Sign { PLUS {
            override fun of() = help() // R:help D:plus
        }, MINUS {
            override fun of() = 2 // D:minus
        }; abstract fun of(): Int } // D:of
        fun use(sign: Sign) = sign.of() // R:of P:plus P:minus
    """,
}
CASES["kotlin type arguments that a neighbour gives"] = {
    "a.kt": """
        import java.util.TreeSet
        class Cat { fun purr() = 1 } // D:cat
        class Car { fun purr() = 1 } // D:car
        val cats = TreeSet<Cat>(compareBy { it.purr() }) // R:cat
        fun use(cars: List<Car>) {
            cars.mapTo(ArrayList()) { Cat() }.first().purr() // R:cat
            cars.associateByTo(LinkedHashMap()) { Cat() }.getValue(Cat()).purr() // R:car
        }
    """,
}
CASES["java raw consumer"] = {
    "A.java": """
        import java.util.function.*;
        class Sink implements Consumer<String> {
          public void accept(String s) {} // D:accept
          void use(Consumer raw, Object any, Consumer<Object> wide, Consumer<String> text) {
            raw.accept(any); // P:accept
            text.accept("a"); // P:accept
          }
        }
        interface Own<T> { void take(T t); } // D:own
        class Taker implements Own<String> {
          public void take(String s) {} // D:take
          void use(Own raw, Object any) {
            raw.take(any); // R:own P:take
          }
        }
    """,
}
CASES["lombok builder"] = {
    "User.java": """
        import lombok.Builder;
        @Builder(toBuilder = true)
        class User {
          String name; // D:name
          int age; // D:age
          void greet() {} // D:greet
        }
    """,
    "Order.java": """
        import lombok.Builder;
        class Order {
          @Builder
          Order(int size) {} // D:order
          void greet() {} // D:other
        }
    """,
    "App.java": """
        class App {
          void run(User user) {
            User.builder()
              .name("a") // R:name
              .age(1) // R:age
              .build()
              .greet(); // R:greet
            user.toBuilder().build().greet(); // R:greet
            User.UserBuilder builder = User.builder();
            builder.name("b").build().greet(); // R:name R:greet
            Order.builder().size(1)
              .build() // R:order
              .greet(); // R:other
          }
        }
    """,
}
CASES["kotlin's numbers"] = {
    "util/Util.kt": """
        package util
        infix fun Byte.and(other: Int): Int = 0 // D:and
        fun minOf(a: Long, b: Int): Long = a // D:min
    """,
    "App.kt": """
        package app
        import util.and
        import util.minOf
        fun run(data: ByteArray, size: Int, total: Long) {
          data[0] and 1 // R:and
          data[0].toInt() and 1
          minOf(0, size) // R:min
          val offset = 0
          minOf(offset, size)
          minOf(total, total)
          val declared: Long = 0
          minOf(declared, size) // R:min
        }
    """,
}
CASES["a statement that starts with a bracket"] = {
    "App.kt": """
        open class Toy
        class Ball : Toy() { fun kick() {} } // D:ball
        class Pump : Toy() { fun kick() {} } // D:pump
        fun make(size: Int = 0): Pump = Pump()
        fun run(toy: Toy) {
          val pump = make()
          (toy as Ball).kick() // R:ball
          pump.kick() // R:pump
          println(make
            (1).kick()) // R:pump
        }
    """,
}
CASES["platforms that differ from the common declaration"] = {
    "commonMain/Io.kt": """
        package io
        expect interface Closeable
        fun Closeable.finish() {} // D:finish
        expect class Sink {
          fun close() // D:close
          fun send(text: String, twice: Boolean = false) // D:send
        }
        class Log {
          fun Sink.send() {} // D:plain
          fun run(sink: Sink) {
            sink.close() // R:close P:inherited
            sink.send("a") // R:send
            sink.send() // R:plain
          }
        }
    """,
    "jvmMain/Io.kt": """
        package io
        import java.util.zip.ZipFile
        actual typealias Closeable = java.io.Closeable
        open class Base { fun close() {} } // D:inherited
        class Other { fun close() {} } // D:other
        actual class Sink : Base() {
          actual fun send(text: String, twice: Boolean) {}
        }
        fun unpack() = ZipFile("a").finish() // R:finish
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_callers(repo, case):
    check(repo, CASES[case])
