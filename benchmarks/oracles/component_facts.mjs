// The calls that Vue and Svelte components make: by a bare name, through `import * as`, or as a tag.
//
// The frameworks' own compilers read the components, and unimport, which Nuxt uses, says what is
// imported automatically. Arguments: a node_modules folder, then `ALIAS=FOLDER` for each alias and
// a plain folder or file for each source of automatic imports. For Nuxt's components, add the
// components.d.ts that `nuxt prepare` writes. There is no type checker here, so calls of methods
// are not judged, nor a name that a file declares below its top level, unless as its one function.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [modules, ...uses] = process.argv.slice(2);
const require = createRequire(path.join(modules, "_"));
const vue = require("@vue/compiler-sfc");
const svelte = require("svelte/compiler");
const unimport = await import(pathToFileURL(require.resolve("unimport")));

const fact = (...fields) => console.log(fields.join("\t"));
const aliases = uses.filter((each) => each.includes("=")).map((each) => each.split("="));
const generated = uses.filter((each) => each.endsWith("components.d.ts"));
const scanned = uses.filter((each) => !each.includes("=") && !generated.includes(each));
const declaration = /^export const (\w+): .*?import\("\.\.\/(.*?)"\)/gm;
const tags = new Map(
  generated
    .flatMap((file) => [...fs.readFileSync(file, "utf8").matchAll(declaration)])
    .map(([, name, file]) => [name, file]),
);
const automatic = new Map(
  (await unimport.scanDirExports(scanned)).map((each) => [each.as ?? each.name, each]),
);
const paths = fs.readFileSync(0, "utf8").split("\n").filter(Boolean);
const isComponent = (file) => /\.(vue|svelte)$/.test(file);
const pascal = (name) => name.replace(/(?:^|[\W_]+)(\w?)/g, (_, first) => first.toUpperCase());

function* nodes(node) {
  if (!node || typeof node !== "object") return;
  if (node.type) yield node;
  for (const [key, child] of Object.entries(node)) {
    if (!/^(loc|metadata|parent|extra)$|Comments$/.test(key)) yield* nodes(child);
  }
}

const babel = (text, lang) =>
  vue.babelParse(text, {
    sourceType: "module",
    errorRecovery: true,
    plugins: { ts: ["typescript"], tsx: ["typescript", "jsx"] }[lang] ?? ["jsx"],
  }).program;

const tag = (name, start) => ({ root: { type: "Identifier", name, start }, offset: 0, role: "tag" });

// A tree is a syntax tree, with the offset in the file from which its positions count.
function readVue(text) {
  const { script, scriptSetup, template } = vue.parse(text).descriptor;
  const scripts = [script, scriptSetup]
    .filter(Boolean)
    .map((each) => ({ root: babel(each.content, each.lang), offset: each.loc.start.offset }));
  const markup = [];
  const add = (expression, role) => {
    if (!expression || expression.isStatic || expression.ast === false) return;
    // The compiler keeps no tree for a lone name, and wraps anything else in one character.
    const root = expression.ast ?? { type: "Identifier", name: expression.content, start: 1 };
    markup.push({ root, offset: expression.loc.start.offset - 1, role });
  };
  const visit = (node) => {
    if (node.type === 5) add(node.content);
    if (node.tagType === 1) markup.push(tag(pascal(node.tag), node.loc.start.offset));
    for (const { name, exp, arg, forParseResult: loop } of node.props ?? []) {
      add(arg);
      if (loop) [loop.value, loop.key, loop.index].forEach((each) => add(each, "pattern"));
      add(loop ? loop.source : exp, { on: "handler", slot: "pattern" }[name]);
    }
    node.children?.forEach(visit);
  };
  if (template?.ast) visit(template.ast);
  return { scripts, markup };
}

function readSvelte(text) {
  const { module, instance, fragment } = svelte.parse(text, { modern: true });
  const scripts = [module, instance].filter(Boolean).map((e) => ({ root: e.content, offset: 0 }));
  const markup = [{ root: fragment, offset: 0 }];
  for (const node of nodes(fragment)) {
    const add = (root, role) => root && markup.push({ root, offset: 0, role });
    if (node.type === "Component") markup.push(tag(node.name, node.start));
    if (node.type === "OnDirective") add(node.expression, "handler");
    if (node.type === "Attribute" && /^on/.test(node.name)) add(node.value.expression, "handler");
    if (/^(Use|Transition|Animate)Directive$/.test(node.type)) {
      add({ type: "Identifier", name: node.name, start: node.start }, "handler");
    }
    if (node.type === "EachBlock") add(node.context, "pattern");
    if (node.type === "AwaitBlock") [node.value, node.error].forEach((e) => add(e, "pattern"));
    if (node.type === "SnippetBlock") node.parameters.forEach((e) => add(e, "pattern"));
  }
  return { scripts, markup };
}

const files = new Map();
function read(file) {
  if (files.has(file)) return files.get(file);
  const text = fs.readFileSync(file, "utf8");
  const extension = path.extname(file).slice(1);
  const plain = () => ({ scripts: [{ root: babel(text, extension), offset: 0 }], markup: [] });
  const found = ({ vue: readVue, svelte: readSvelte }[extension] ?? plain)(text);
  const lineAt = (offset) => text.slice(0, offset).split("\n").length;
  Object.assign(found, { lineAt, own: new Map(), imports: new Map(), exports: new Map() });
  Object.assign(found, { passedOn: [], topLevel: new Set(), lines: lineAt(text.length) });
  for (const { root, offset } of found.scripts) {
    for (const statement of root.body) readStatement(file, found, statement, offset);
  }
  if (isComponent(file)) {
    const stem = path.basename(file).split(".")[0];
    found.own.set("default", `${file}:${lineAt(text.search(/\S/))}`);
    const name = pascal(stem === "index" ? path.basename(path.dirname(file)) : stem);
    fact("function", found.own.get("default"), name);
  }
  files.set(file, found);
  return found;
}

function readStatement(file, found, statement, offset) {
  const from = statement.source?.value;
  if (statement.type === "ExportAllDeclaration") found.passedOn.push(from);
  for (const { type, local, imported, exported } of statement.specifiers ?? []) {
    const whole = type === "ImportNamespaceSpecifier" ? "*" : "default";
    if (exported) found.exports.set(exported.name, { from, name: local?.name });
    else found.imports.set(local.name, { from, name: imported?.name ?? whole });
  }
  const declared = statement.declaration ?? statement;
  for (const each of declared.declarations ?? [declared]) {
    if (!each.id) continue;
    const isFunction = /Function/.test((each.init ?? each).type) && each.id.type === "Identifier";
    for (const name of vue.extractIdentifiers(each.id)) {
      const place = `${file}:${found.lineAt(offset + name.start)}`;
      found.topLevel.add(name);
      if (isFunction) fact("function", place, name.name);
      // Overloads have several places. A variable that holds no plain function has none.
      found.own.set(name.name, found.own.get(name.name) ?? (isFunction ? place : null));
      if (statement.type === "ExportDefaultDeclaration") found.exports.set("default", name);
    }
  }
}

function moduleAt(specifier, origin) {
  const [alias, folder] = aliases.find(([key]) => `${specifier}/`.startsWith(`${key}/`)) ?? [];
  if (!alias && !/^[./]/.test(specifier)) return undefined;
  const whole = alias
    ? path.join(folder, specifier.slice(alias.length))
    : path.resolve(path.dirname(origin), specifier);
  const stem = path.relative(".", whole);
  const endings = ["", ".ts", ".js", "/index.ts", "/index.js"];
  return endings.map((each) => stem + each).find((each) => paths.includes(each));
}

// A function's place, "external", or nothing if it is not known.
function imported({ from, name }, origin) {
  const file = moduleAt(from, origin);
  if (!file) return /^[.#~$]/.test(from) ? undefined : "external";
  const { exports, passedOn, own } = read(file);
  const renamed = exports.get(name);
  if (renamed) return renamed.from ? imported(renamed, file) : meaning(renamed.name, file);
  const others = passedOn.map((each) => imported({ from: each, name }, file));
  return own.has(name) ? own.get(name) : others.find(Boolean);
}

function meaning(name, file) {
  const { own, imports } = read(file);
  if (own.has(name)) return own.get(name);
  if (imports.has(name)) return imported(imports.get(name), file);
  if (paths.includes(tags.get(name))) return read(tags.get(name)).own.get("default");
  return automatic.has(name) ? imported(automatic.get(name), file) : "external";
}

// Each name that is declared below the top level, with a place if it can only mean one function.
function innerNames(file, { scripts, markup, topLevel, own, lineAt }) {
  const names = new Map();
  for (const { root, offset, role } of [...scripts, ...markup]) {
    for (const node of nodes(root)) {
      if (role === "pattern" && node.type === "Identifier") names.set(node.name, null);
      for (const pattern of [node.id, node.param, ...(node.params ?? [])].filter(Boolean)) {
        for (const each of vue.extractIdentifiers(pattern)) {
          if (topLevel.has(each)) continue;
          const isFunction = node.type === "FunctionDeclaration" && each === node.id;
          const isAlone = !names.has(each.name) && !own.has(each.name);
          const place = `${file}:${lineAt(offset + each.start)}`;
          if (isFunction) fact("function", place, each.name);
          names.set(each.name, isFunction && isAlone ? place : null);
        }
      }
    }
  }
  return names;
}

function printCalls(file) {
  const found = read(file);
  const inner = innerNames(file, found);
  for (const { root, offset, role } of [...found.scripts, ...found.markup]) {
    const calls = [...nodes(root)].filter((each) => /CallExpression$/.test(each.type));
    const isCalled = role === "handler" || role === "tag";
    for (const callee of [...calls.map((each) => each.callee), isCalled && root]) {
      const name = callee.property ?? callee;
      if (name.type !== "Identifier") continue;
      const holder = found.imports.get(callee.object?.name);
      let target;
      if (holder?.name === "*") target = imported({ ...holder, name: name.name }, file);
      else if (name === callee && inner.has(name.name)) target = inner.get(name.name);
      else if (name === callee) target = meaning(name.name, file);
      const place = `${file}:${found.lineAt(offset + name.start)}`;
      fact("call", place, name.name, ...(target ? [target] : []));
    }
  }
}

fact("oracle", `Vue ${vue.version} and Svelte ${svelte.VERSION}`);
paths.filter(isComponent).forEach(printCalls);
for (const [file, { lines }] of files) {
  fact("read", file);
  if (!isComponent(file)) fact("skipped", file, 1, lines);
}
