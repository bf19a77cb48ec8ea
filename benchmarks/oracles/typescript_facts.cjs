// Facts from the TypeScript compiler. Started by run.py, with a node_modules and maybe a tsconfig.
const fs = require("node:fs");
const path = require("node:path");

const [modules, tsconfig] = process.argv.slice(2);
const ts = require(path.join(modules, "typescript"));
const paths = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
const program = ts.createProgram(paths, {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  ...(tsconfig && ts.getParsedCommandLineOfConfigFile(tsconfig, {}, ts.sys).options),
  typeRoots: [path.join(modules, "@types")],
  types: ["node"],
});
const checker = program.getTypeChecker();
const facts = [["oracle", `TypeScript ${ts.version}`]];

function place(node) {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  return `${path.relative(".", file.fileName)}:${line + 1}`;
}

/** Whether a node declares a function by name, as `const f = () => {}` does too. */
function declaresFunction(node) {
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node)) {
    return Boolean(node.initializer) && ts.isFunctionLike(node.initializer);
  }
  const { FunctionDeclaration, MethodDeclaration, MethodSignature, Constructor } = ts.SyntaxKind;
  return [FunctionDeclaration, MethodDeclaration, MethodSignature, Constructor].includes(node.kind);
}

/** Overloads all stand for their implementation, which comes last. */
function lastOverload(node) {
  const isSibling = (other) => other.parent === node.parent && other.kind === node.kind;
  return node.symbol?.declarations?.findLast(isSibling) ?? node;
}

function target(declaration) {
  const node = declaration.parent?.initializer === declaration ? declaration.parent : declaration;
  if (!declaresFunction(node)) return `${place(node)}:${node.pos}`;
  const last = lastOverload(node);
  return place(last.name ?? last);
}

/** The types whose members those of a class, an interface or an object literal implement. */
function supertypes(owner) {
  if (ts.isObjectLiteralExpression(owner)) {
    const expected = checker.getContextualType(owner);
    return expected?.isUnion() ? expected.types : [expected].filter(Boolean);
  }
  const found = [];
  for (const clause of owner.heritageClauses ?? []) {
    for (const type of clause.types.map((written) => checker.getTypeAtLocation(written))) {
      found.push(type, ...(type.symbol?.declarations ?? []).flatMap(supertypes));
    }
  }
  return found;
}

function reportFunction(node) {
  const name = (ts.isConstructorDeclaration(node) ? node.parent : node).name?.text;
  if (!name || lastOverload(node) !== node) return;
  const members = supertypes(node.parent).map((type) => type.getProperty(name));
  const overridden = members.flatMap((member) => member?.declarations ?? []).map(target);
  facts.push(["function", target(node), name, ...overridden]);
}

function reportCall(call) {
  let callee = ts.skipOuterExpressions(call.tag ?? call.tagName ?? call.expression);
  if (ts.isPropertyAccessExpression(callee)) callee = callee.name;
  if (!ts.isMemberName(callee) && callee.kind !== ts.SyntaxKind.SuperKeyword) return;
  const fact = ["call", place(callee), callee.getText()];
  const symbol = checker.getSymbolAtLocation(callee);
  const isImported = symbol && symbol.flags & ts.SymbolFlags.Alias;
  const declarations = (isImported ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  if (declarations.length) facts.push([...fact, ...declarations.map(target)]);
  if (declarations.some(declaresFunction)) return;
  // A class, or a variable. Its type may still tell which function runs.
  const runs = checker.getResolvedSignature(call)?.declaration;
  if (!runs) return facts.push(fact);
  if (ts.isConstructorDeclaration(runs) || ts.getNameOfDeclaration(runs)?.text === callee.text) {
    facts.push([...fact, target(runs)]);
  } else {
    facts.push(["hidden", place(callee), target(runs)]);
  }
}

function walk(node) {
  if (declaresFunction(node)) reportFunction(node);
  const isCall = ts.isCallOrNewExpression(node) || ts.isTaggedTemplateExpression(node);
  if (isCall || ts.isJsxOpeningLikeElement(node)) reportCall(node);
  node.forEachChild(walk);
}

for (const each of paths) {
  facts.push(["read", each]);
  walk(program.getSourceFile(each));
}
console.log(facts.map((fields) => fields.join("\t")).join("\n"));
