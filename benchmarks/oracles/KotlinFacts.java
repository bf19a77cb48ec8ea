// Facts from Kotlin's K1 front end, which goes on after errors. Started by run.py, with jars.
// All files make one JVM module. Those in a source set named common* may hold `expect`.
import com.intellij.openapi.util.Disposer;
import com.intellij.psi.PsiElement;
import com.intellij.psi.SyntaxTraverser;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.VariableAsFunctionResolvedCall;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;

public class KotlinFacts {
  private static final Path ROOT = Path.of("").toAbsolutePath();
  private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  public static void main(String[] jars) {
    var environment = KotlinCoreEnvironment.createForProduction(
        Disposer.newDisposable(), configure(jars), EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var project = environment.getProject();
    var bindings = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
        project, environment.getSourceFiles(), new NoScopeRecordCliBindingTrace(project),
        environment.getConfiguration(), environment::createPackagePartProvider).getBindingContext();
    emit("oracle", "Kotlin " + KotlinCompilerVersion.VERSION);
    for (KtFile file : environment.getSourceFiles()) {
      emit("read", pathOf(file));
      for (PsiElement element : SyntaxTraverser.psiTraverser(file)) {
        if (element instanceof KtNamedFunction function) reportFunction(function, bindings);
        if (element instanceof KtSimpleNameExpression name && isCalled(name))
          reportCall(name, bindings);
      }
    }
    System.exit(0); // the compiler leaves threads behind
  }

  private static CompilerConfiguration configure(String[] jars) {
    var settings = new CompilerConfiguration();
    settings.put(CommonConfigurationKeys.MODULE_NAME, "oracle");
    settings.put(
        CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    settings.put(CommonConfigurationKeys.LANGUAGE_VERSION_SETTINGS, new LanguageVersionSettingsImpl(
        LanguageVersion.LATEST_STABLE, ApiVersion.LATEST_STABLE, Map.of(),
        Map.of(LanguageFeature.MultiPlatformProjects, LanguageFeature.State.ENABLED)));
    settings.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    JvmContentRootsKt.addJvmClasspathRoots(settings, Arrays.stream(jars).map(File::new).toList());
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(
        path -> ContentRootsKt.addKotlinSourceRoot(
            settings, ROOT.resolve(path).toString(), path.contains("src/common"), null));
    return settings;
  }

  private static void reportFunction(KtNamedFunction function, BindingContext bindings) {
    var declared = bindings.get(BindingContext.FUNCTION, function);
    if (declared == null || function.getName() == null) return;
    var fact = new ArrayList<>(List.of("function", place(function), function.getName()));
    DescriptorUtils.getAllOverriddenDescriptors(declared).forEach(each -> fact.add(target(each)));
    emit(fact.toArray(String[]::new));
  }

  private static boolean isCalled(KtSimpleNameExpression name) {
    if (name.getParent() instanceof KtCallableReferenceExpression reference)
      return name == reference.getCallableReference();
    return name.getParent() instanceof KtCallExpression
        || name instanceof KtOperationReferenceExpression;
  }

  private static void reportCall(KtSimpleNameExpression name, BindingContext bindings) {
    var call = CallUtilKt.getResolvedCall(name, bindings);
    String written = name.getReferencedName();
    if (call == null || !call.getStatus().isSuccess()) {
      emit("call", place(name), written);
      if (call != null) emit("hidden", place(name), target(call.getResultingDescriptor()));
      return;
    }
    var callee = call.getResultingDescriptor();
    boolean isOperator = name instanceof KtOperationReferenceExpression
        && !callee.getName().asString().equals(written); // an infix call does write the name
    if (isOperator || call instanceof VariableAsFunctionResolvedCall) {
      emit("hidden", place(name), target(callee));
    } else if (callee instanceof MemberDescriptor it && (it.isExpect() || it.isActual())) {
      emit("call", place(name), written); // either declaration may be called its target
    } else {
      emit("call", place(name), written, target(callee));
    }
  }

  private static String target(CallableDescriptor callee) {
    var original = callee.getOriginal();
    if (original instanceof ImportedFromObjectCallableDescriptor<?> imported)
      return target(imported.getCallableFromObject());
    if (original instanceof CallableMemberDescriptor inherited && !inherited.getKind().isReal())
      return target(inherited.getOverriddenDescriptors().iterator().next());
    if (DescriptorToSourceUtils.getSourceFromDescriptor(original) instanceof KtNamedFunction source)
      return place(source);
    return DescriptorUtils.getFqName(original).asString();
  }

  private static String pathOf(PsiElement element) {
    var file = Path.of(element.getContainingFile().getVirtualFile().getPath());
    return ROOT.relativize(file).toString();
  }

  /** A function's text offset is that of its name. */
  private static String place(PsiElement element) {
    var document = element.getContainingFile().getViewProvider().getDocument();
    return pathOf(element) + ":" + (document.getLineNumber(element.getTextOffset()) + 1);
  }

  private static void emit(String... fields) {
    OUT.println(String.join("\t", fields));
  }
}
