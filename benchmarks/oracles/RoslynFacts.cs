// Facts from Roslyn. Started by run.py, with the folder of the framework and preprocessor symbols.
// Each .csproj is compiled on its own, as its global usings hold for it alone.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Xml.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

string[] implicitUsings = {
    "System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading",
    "System.Threading.Tasks",
};
var parsing = new CSharpParseOptions(LanguageVersion.Preview).WithPreprocessorSymbols(args[1..]);
var framework = Directory.GetFiles(args[0], "*.dll")
    .Select(path => (MetadataReference)MetadataReference.CreateFromFile(path)).ToList();
var sources = Console.In.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries)
    .ToLookup(path => ProjectIn(Directory.GetParent(path)));
var compiled = new Dictionary<string, Compilation>();

Emit("oracle", $"Roslyn {typeof(Compilation).Assembly.GetName().Version.ToString(2)}");
foreach (var project in sources)
{
    var compilation = Compile(project.Key);
    foreach (var tree in compilation.SyntaxTrees.Where(tree => tree.FilePath != ""))
        Report(compilation.GetSemanticModel(tree));
}

string ProjectIn(DirectoryInfo folder) => folder == null ? ""
    : folder.GetFiles("*.csproj").FirstOrDefault()?.FullName ?? ProjectIn(folder.Parent);

IEnumerable<string> Needs(string project) => !File.Exists(project) ? Array.Empty<string>()
    : XDocument.Load(project).Descendants().Where(item => item.Name.LocalName == "ProjectReference")
        .Select(item => ((string)item.Attribute("Include") ?? "").Replace('\\', '/'))
        .Select(path => Path.GetFullPath(path, Path.GetDirectoryName(project)))
        .SelectMany(other => Needs(other).Append(other)).Distinct();

Compilation Compile(string project)
{
    if (compiled.TryGetValue(project, out var known)) return known;
    // A real InternalsVisibleTo may need a signing key, so each project lets all others in.
    var preamble = string.Concat(implicitUsings.Select(name => $"global using {name};"))
        + string.Concat(sources.Select(other => "[assembly: System.Runtime.CompilerServices"
            + $".InternalsVisibleTo(\"{AssemblyName(other.Key)}\")]"));
    var trees = sources[project]
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), parsing, path))
        .Append(CSharpSyntaxTree.ParseText(preamble, parsing));
    var others = Needs(project).Select(other => Compile(other).ToMetadataReference());
    return compiled[project] = CSharpCompilation.Create(
        AssemblyName(project), trees, framework.Concat(others),
        new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
}

string AssemblyName(string project) => "Oracle" + Path.GetFileNameWithoutExtension(project);

void Report(SemanticModel model)
{
    var tree = model.SyntaxTree;
    Emit("read", tree.FilePath);
    foreach (var trivia in tree.GetRoot().DescendantTrivia())
    {
        if (!trivia.IsKind(SyntaxKind.DisabledTextTrivia)) continue;
        var lines = trivia.GetLocation().GetLineSpan();
        Emit("skipped", tree.FilePath, lines.Span.Start.Line + 1, lines.Span.End.Line);
    }
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is MethodDeclarationSyntax or ConstructorDeclarationSyntax)
        {
            var method = (IMethodSymbol)model.GetDeclaredSymbol(node);
            var name = node is MethodDeclarationSyntax plain
                ? plain.Identifier.Text : method.ContainingType.Name;
            var fact = new[] { "function", Target(method), name };
            Emit(fact.Concat(Overridden(method).Select(Target)).ToArray());
        }
        if (CalledName(node) is not SyntaxToken called) continue;
        var (place, symbol) = (Place(called.GetLocation()), model.GetSymbolInfo(node).Symbol);
        if (symbol is not IMethodSymbol target) Emit("call", place, called.Text);
        else if (node is AttributeSyntax) Emit("hidden", place, Target(target));
        else Emit("call", place, called.Text, Target(target));
    }
}

IEnumerable<IMethodSymbol> Overridden(IMethodSymbol method)
{
    for (var above = method.OverriddenMethod; above != null; above = above.OverriddenMethod)
        yield return above;
    var owner = method.ContainingType;
    foreach (var promised in owner.AllInterfaces.SelectMany(type => type.GetMembers()))
    {
        var actual = owner.FindImplementationForInterfaceMember(promised);
        if (SymbolEqualityComparer.Default.Equals(actual, method))
            yield return (IMethodSymbol)promised;
    }
}

SyntaxToken? CalledName(SyntaxNode node) => node switch
{
    InvocationExpressionSyntax call => LastName(call.Expression),
    ObjectCreationExpressionSyntax creation => LastName(creation.Type),
    ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
    ConstructorInitializerSyntax initializer => initializer.ThisOrBaseKeyword,
    AttributeSyntax attribute => LastName(attribute.Name),
    _ => null,
};

SyntaxToken? LastName(ExpressionSyntax expression) => expression switch
{
    SimpleNameSyntax name => name.Identifier,
    QualifiedNameSyntax qualified => qualified.Right.Identifier,
    MemberAccessExpressionSyntax member => member.Name.Identifier,
    MemberBindingExpressionSyntax member => member.Name.Identifier,
    _ => null,
};

string Target(IMethodSymbol method)
{
    var declared = (method.ReducedFrom ?? method).OriginalDefinition;
    var isWritten = !declared.IsImplicitlyDeclared && declared.Locations.Any(at => at.IsInSource);
    return isWritten ? Place(declared.Locations[0]) : declared.ToDisplayString();
}

string Place(Location at) => $"{at.SourceTree.FilePath}:{at.GetLineSpan().Span.Start.Line + 1}";

void Emit(params object[] fields) => Console.WriteLine(string.Join('\t', fields));
