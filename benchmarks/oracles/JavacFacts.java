// Facts from javac, which goes on after errors. Started by run.py, with a class path.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.*;

public class JavacFacts {
  private final JavacTask task;
  private final Trees trees;
  private final Map<ExecutableElement, String> places = new LinkedHashMap<>();
  private final List<Call> calls = new ArrayList<>();

  /** The name is null if the source does not write it, and the target if javac found none. */
  private record Call(String place, String name, Element target) {}

  JavacFacts(JavacTask task) {
    this.task = task;
    this.trees = Trees.instance(task);
  }

  public static void main(String[] arguments) throws IOException {
    var paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines().filter(path -> !path.endsWith("module-info.java")).toList();
    var compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var options = List.of("-classpath", arguments[0], "-proc:none", "--should-stop=ifError=FLOW");
    var task = (JavacTask) compiler.getTask(
        null, files, ignored -> {}, options, null, files.getJavaFileObjectsFromStrings(paths));
    new JavacFacts(task).report(new PrintStream(System.out, true, StandardCharsets.UTF_8));
  }

  void report(PrintStream out) throws IOException {
    var units = task.parse();
    task.analyze();
    out.println("oracle\tjavac " + Runtime.version().feature());
    for (var unit : units) {
      out.println("read\t" + unit.getSourceFile().getName());
      new Reader(unit).scan(unit, null);
    }
    places.forEach((method, place) -> {
      var fact = new StringJoiner("\t").add("function").add(place).add(nameOf(method));
      for (var other : overridden(method, method.getEnclosingElement().asType()))
        fact.add(target(other));
      out.println(fact);
    });
    for (var call : calls) {
      String target = call.target instanceof ExecutableElement known ? "\t" + target(known) : "";
      if (call.name == null) out.println("hidden\t" + call.place + target);
      else out.println("call\t" + call.place + "\t" + call.name + target);
    }
  }

  private String target(ExecutableElement method) {
    return places.getOrDefault(method, method.getEnclosingElement() + "." + method);
  }

  private static String nameOf(ExecutableElement method) {
    boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
    return (isConstructor ? method.getEnclosingElement() : method).getSimpleName().toString();
  }

  private Set<ExecutableElement> overridden(ExecutableElement method, TypeMirror type) {
    var found = new LinkedHashSet<ExecutableElement>();
    var owner = (TypeElement) method.getEnclosingElement();
    for (var parent : task.getTypes().directSupertypes(type)) {
      if (!(task.getTypes().asElement(parent) instanceof TypeElement declared)) continue;
      ElementFilter.methodsIn(declared.getEnclosedElements()).stream()
          .filter(other -> task.getElements().overrides(method, other, owner))
          .forEach(found::add);
      found.addAll(overridden(method, parent));
    }
    return found;
  }

  /** Collects one file's methods and calls. What javac adds to a tree has no end position. */
  private class Reader extends TreePathScanner<Void, Void> {
    private final CompilationUnitTree unit;
    private final String source;

    Reader(CompilationUnitTree unit) throws IOException {
      this.unit = unit;
      this.source = unit.getSourceFile().getCharContent(true).toString();
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      if (endOf(tree) >= 0 && meaning(tree) instanceof ExecutableElement method) {
        Tree before = tree.getReturnType() == null ? tree.getModifiers() : tree.getReturnType();
        int from = Math.max(startOf(tree), endOf(before));
        places.put(method, place(source.indexOf(nameOf(method), from)));
      }
      return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
      add(tree.getMethodSelect(), meaning(tree.getMethodSelect()));
      return super.visitMethodInvocation(tree, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
      add(tree, meaning(tree));
      return super.visitMemberReference(tree, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
      Element target = meaning(tree);
      if (tree.getClassBody() != null) target = superConstructor(tree.getClassBody());
      Tree type = tree.getIdentifier();
      if (type instanceof ParameterizedTypeTree generic) type = generic.getType();
      if (endOf(type) >= 0) add(type, target);
      else calls.add(new Call(place(Math.max(0, startOf(tree))), null, target)); // enum constant
      return super.visitNewClass(tree, unused);
    }

    /** javac gives an anonymous class a constructor, whose one statement calls the real one. */
    private Element superConstructor(ClassTree body) {
      for (Tree member : body.getMembers()) {
        if (!(member instanceof MethodTree made) || made.getReturnType() != null) continue;
        for (var statement : made.getBody().getStatements())
          if (statement instanceof ExpressionStatementTree only
              && only.getExpression() instanceof MethodInvocationTree call)
            return meaning(call.getMethodSelect());
      }
      return null;
    }

    /** The called name is the last word of the tree. */
    private void add(Tree callee, Element target) {
      int end = endOf(callee), start = end;
      if (end < 0) return;
      while (Character.isJavaIdentifierPart(source.charAt(start - 1))) start--;
      calls.add(new Call(place(start), source.substring(start, end), target));
    }

    private Element meaning(Tree tree) {
      return trees.getElement(new TreePath(getCurrentPath(), tree));
    }

    private int startOf(Tree tree) {
      return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int endOf(Tree tree) {
      return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private String place(int offset) {
      return unit.getSourceFile().getName() + ":" + unit.getLineMap().getLineNumber(offset);
    }
  }
}
