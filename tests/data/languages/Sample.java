package com.shop;

import java.util.List;
import static java.util.Objects.hash;

/**
 * Holds {@link Item} values.
 *
 * @param <T> the item
 */
@Entity
public class Cart<T> extends Base implements Iterable<T> {
    public static final int MAX_ITEMS = 10;
    @Id
    private long id;

    public Cart() {}

    /** Adds one. */
    @Override
    public <R> void add(@NonNull T item) throws IOException {
        Runnable task = new Runnable() {
            public void run() {}
        };
    }

    public void add(T first, T second) {}

    static class Builder {
        Cart<?> build() { return null; }
    }
}

interface Store {
    int LIMIT = 3;
    Item get(String id);
}

enum Size {
    SMALL(1) {
        int weight() { return 1; }
    },
    LARGE(2);

    int weight() { return 2; }
}

record Point(int x, int y) {
    Point {}
}

@interface Marker {
    String value() default "";
}
