// Prints, as JSON, every call in a folder with the definitions that the TypeScript compiler gives it.
// Usage: node callers_typescript.cjs TYPESCRIPT_FOLDER CORPUS
const path = require("node:path");

const [compiler, root] = process.argv.slice(2).map((argument) => path.resolve(argument));
const ts = require(compiler);

const names = ts.sys.readDirectory(root, [".ts", ".tsx"], ["node_modules"]);
const program = ts.createProgram(names, {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  types: [],
  // A package's inner folder may import itself by name.
  paths: { [`${path.basename(root)}/*`]: [path.join(root, "*")] },
});
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return [path.relative(root, file.fileName).split(path.sep).join("/"), line];
}

function declarations(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  // A parameter shares its line with its function, and must not be taken for it.
  return (symbol?.declarations ?? []).map((each) =>
    ts.isParameter(each) ? ["", 0] : place(ts.getNameOfDeclaration(each) ?? each),
  );
}

function isFunction(node) {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) {
    return true;
  }
  const value = (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) && node.initializer;
  return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value));
}

const calls = [];
const functions = [];

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node)) {
    let callee = node.expression ?? node.tag;
    while (ts.isNonNullExpression(callee) || ts.isParenthesizedExpression(callee)) {
      callee = callee.expression;
    }
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    if (ts.isMemberName(name)) calls.push([...place(name), name.text, declarations(name)]);
  }
  if (isFunction(node) && node.name && ts.isMemberName(node.name)) {
    functions.push([...place(node.name), node.name.text, declarations(node.name)]);
  }
  ts.forEachChild(node, visit);
}

for (const name of names) visit(program.getSourceFile(name));
process.stdout.write(JSON.stringify({ calls, functions }));
