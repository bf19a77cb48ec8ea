// Writes the description of the JDK that the resolver reads, from the JDK that runs it:
//     java scripts/DescribeJdk.java > indexer/languages/java/library.txt
// docs/internals/resolver.md explains the format.
import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

public class DescribeJdk {
  // Their public supertypes are described too. Of two with one simple name, the first is kept.
  static final String WANTED = """
      java.lang: Object String StringBuilder StringBuffer Boolean Byte Character Double Float Integer
        Long Short Void Math System Thread ThreadLocal Runtime Class ClassLoader Package Enum Record
        Runnable Thread$State StackTraceElement Error AssertionError ArithmeticException ClassCastException
        IllegalArgumentException IllegalStateException IndexOutOfBoundsException InterruptedException
        NullPointerException NumberFormatException UnsupportedOperationException SecurityException
        ClassNotFoundException NoSuchMethodException CloneNotSupportedException
      java.lang.ref: WeakReference SoftReference
      java.lang.reflect: Method Field Constructor ParameterizedType WildcardType TypeVariable
        GenericArrayType InvocationHandler InvocationTargetException
      java.lang.annotation: Annotation
      java.util: ArrayList LinkedList ArrayDeque PriorityQueue Stack HashSet LinkedHashSet TreeSet
        EnumSet HashMap LinkedHashMap TreeMap EnumMap IdentityHashMap WeakHashMap Properties Map$Entry
        AbstractMap$SimpleEntry AbstractMap$SimpleImmutableEntry ListIterator Enumeration Spliterator
        Spliterators Comparator Optional OptionalInt OptionalLong OptionalDouble Arrays Collections
        Objects BitSet Locale Date GregorianCalendar TimeZone UUID Random Scanner StringJoiner
        NoSuchElementException
      java.util.function: Function BiFunction UnaryOperator BinaryOperator Consumer BiConsumer Supplier
        Predicate BiPredicate BooleanSupplier IntFunction IntConsumer IntPredicate IntSupplier
        IntUnaryOperator IntBinaryOperator LongFunction LongConsumer LongPredicate LongSupplier
        DoubleFunction DoubleConsumer DoublePredicate DoubleSupplier ToIntFunction ToLongFunction
        ToDoubleFunction ObjIntConsumer
      java.util.stream: Stream IntStream LongStream DoubleStream Collector Collectors StreamSupport
      java.util.concurrent: Callable CompletableFuture FutureTask ScheduledExecutorService Executors
        ThreadFactory ConcurrentHashMap CopyOnWriteArrayList CopyOnWriteArraySet ConcurrentLinkedQueue
        LinkedBlockingQueue CountDownLatch Semaphore TimeUnit ExecutionException TimeoutException
      java.util.concurrent.atomic: AtomicBoolean AtomicInteger AtomicLong AtomicReference
      java.util.concurrent.locks: ReentrantLock ReadWriteLock Condition
      java.util.regex: Pattern Matcher
      java.io: File IOException UncheckedIOException FileNotFoundException EOFException
        FileInputStream FileOutputStream BufferedInputStream BufferedOutputStream ByteArrayInputStream
        ByteArrayOutputStream BufferedReader BufferedWriter InputStreamReader OutputStreamWriter
        StringReader StringWriter PrintStream PrintWriter ObjectInputStream ObjectOutputStream
      java.nio: ByteBuffer CharBuffer
      java.nio.charset: Charset StandardCharsets CharsetEncoder CharsetDecoder
      java.nio.file: Path Paths Files
      java.net: URI URL HttpURLConnection Socket
      java.math: BigInteger BigDecimal RoundingMode
      java.text: SimpleDateFormat DecimalFormat MessageFormat ParsePosition FieldPosition
      java.time: Duration Instant LocalDate LocalDateTime ZonedDateTime ZoneId
      javax.lang.model.element: TypeElement ExecutableElement VariableElement TypeParameterElement
        PackageElement AnnotationMirror AnnotationValue Name
      javax.lang.model.type: DeclaredType ArrayType PrimitiveType NullType NoType TypeKind
      javax.lang.model.util: Types Elements
      javax.annotation.processing: Filer Messager ProcessingEnvironment RoundEnvironment
      javax.tools: JavaFileObject
      """;

  static final String BUILT_IN = """
      # Written by scripts/DescribeJdk.java.
      primitive boolean ~ Boolean
      primitive byte: short ~ Byte
      primitive short: int ~ Short
      primitive char: int ~ Character
      primitive int: long ~ Integer
      primitive long: float ~ Long
      primitive float: double ~ Float
      primitive double ~ Double
      final Array<T>: Cloneable, Serializable
        length: int
        clone(): T[]
      """;

  static final Map<String, Class<?>> described = new LinkedHashMap<>();

  public static void main(String[] arguments) throws Exception {
    String home = "";
    for (String word : WANTED.trim().split("\\s+")) {
      if (word.endsWith(":")) home = word.replace(':', '.');
      else add(Class.forName(home + word));
    }
    System.out.print(BUILT_IN);
    var byHome = described.values().stream()
        .collect(Collectors.groupingBy(DescribeJdk::home, TreeMap::new, Collectors.toList()));
    byHome.forEach((name, types) -> {
      System.out.println("package " + name);
      types.forEach(DescribeJdk::describe);
    });
  }

  static boolean isPublic(Class<?> type) {
    return Modifier.isPublic(type.getModifiers());
  }

  static String home(Class<?> type) {
    return type.getCanonicalName().replaceAll("\\.\\w+$", "");
  }

  static Class<?> erased(Type type) {
    return (Class<?>) (type instanceof ParameterizedType it ? it.getRawType() : type);
  }

  static void add(Class<?> type) {
    described.putIfAbsent(type.getSimpleName(), type);
    parents(type).forEach(each -> add(erased(each)));
  }

  /** A parent that is not public gives way to its own. */
  static List<Type> parents(Class<?> type) {
    return Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .flatMap(each -> isPublic(erased(each)) ? Stream.of(each) : parents(erased(each)).stream())
        .filter(each -> each != Object.class).distinct().toList();
  }

  static void describe(Class<?> type) {
    String head = (Modifier.isFinal(type.getModifiers()) ? "final " : "") + type.getSimpleName();
    if (type == Object.class) head = "top " + head;
    String parents = names(parents(type).toArray(Type[]::new));
    Class<?> unboxed = java.lang.invoke.MethodType.methodType(type).unwrap().returnType();
    System.out.println(head + generics(type) + (parents.isEmpty() ? "" : ": " + parents)
        + (unboxed != type && unboxed != void.class ? " ~ " + unboxed : ""));

    Map<String, Set<String>> byShape = new TreeMap<>(); // members that differ only in their names
    java.util.function.BiConsumer<String, String> put =
        (shape, name) -> byShape.computeIfAbsent(shape, key -> new TreeSet<>()).add(name);
    for (Field field : type.getDeclaredFields())
      if (isVisible(field)) put.accept(flag(field) + "%s: " + name(field.getGenericType()), field.getName());
    if (type.getTypeParameters().length > 0)
      for (Constructor<?> each : type.getConstructors()) put.accept("%s" + parameters(each), "new");
    var abstracts = Stream.of(type.getMethods())
        .filter(each -> Modifier.isAbstract(each.getModifiers()) && !repeats(each, Object.class)).toList();
    for (Method method : type.getDeclaredMethods()) {
      boolean isFunction = type.isInterface() && abstracts.equals(List.of(method));
      boolean isInherited = parents(type).stream().anyMatch(each -> repeats(method, erased(each)));
      if (!isVisible(method) || (isInherited && !isFunction) || isBridge(method)) continue;
      Type result = method.getGenericReturnType();
      put.accept((isFunction ? "function " : flag(method)) + "%s" + generics(method) + parameters(method)
          + (result == void.class ? "" : ": " + name(result)), method.getName());
    }
    byShape.forEach((shape, names) -> System.out.println("  " + shape.formatted(String.join(" ", names))));
  }

  /** Not one that only makes a method of a hidden parent public. */
  static boolean isBridge(Method method) {
    return method.isBridge() && Stream.of(method.getDeclaringClass().getDeclaredMethods()).anyMatch(
        each -> !each.isBridge() && each.getName().equals(method.getName())
            && each.getParameterCount() == method.getParameterCount());
  }

  static boolean repeats(Method method, Class<?> parent) {
    try {
      Method above = parent.getMethod(method.getName(), method.getParameterTypes());
      return above.getReturnType() == method.getReturnType() && !Modifier.isStatic(above.getModifiers());
    } catch (NoSuchMethodException absent) {
      return false;
    }
  }

  static boolean isVisible(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  static String flag(Member member) {
    return Modifier.isStatic(member.getModifiers()) ? "static " : "";
  }

  static String generics(GenericDeclaration declaration) {
    return declaration.getTypeParameters().length == 0 ? "" : "<" + names(declaration.getTypeParameters()) + ">";
  }

  static String parameters(Executable executable) {
    String listed = names(executable.getGenericParameterTypes());
    return "(" + (executable.isVarArgs() ? listed.replaceAll("\\[]$", "...") : listed) + ")";
  }

  static String names(Type[] types) {
    return Stream.of(types).map(DescribeJdk::name).collect(Collectors.joining(", "));
  }

  static String name(Type type) {
    if (type instanceof GenericArrayType it) return name(it.getGenericComponentType()) + "[]";
    if (type instanceof WildcardType it) {
      Type bound = it.getLowerBounds().length > 0 ? it.getLowerBounds()[0] : it.getUpperBounds()[0];
      return bound == Object.class ? "?" : name(bound);
    }
    if (type instanceof ParameterizedType it) {
      String raw = name(it.getRawType());
      return raw.equals("?") ? raw : raw + "<" + names(it.getActualTypeArguments()) + ">";
    }
    if (!(type instanceof Class<?> it)) return type.getTypeName();
    if (it.isArray()) return name(it.getComponentType()) + "[]";
    return described.getOrDefault(it.getSimpleName(), it) == it ? it.getSimpleName() : "?";
  }
}
