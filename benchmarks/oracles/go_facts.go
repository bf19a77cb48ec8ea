// Facts from go/types, for the module in the current folder and its tests. Started by run.py.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"runtime"
	"strings"
)

type module struct {
	name      string
	positions *token.FileSet
	standard  types.Importer
	byFolder  map[string]*types.Package
	syntax    []*ast.File
	meanings  types.Info
}

// Import checks the module's own packages from source. Other modules are left unknown.
func (m *module) Import(name string) (*types.Package, error) {
	if name == m.name || strings.HasPrefix(name, m.name+"/") {
		return m.load(path.Clean("./" + name[len(m.name):])), nil
	}
	if host, _, _ := strings.Cut(name, "/"); strings.Contains(host, ".") {
		return nil, errors.New("another module")
	}
	return m.standard.Import(name)
}

func (m *module) load(folder string) *types.Package {
	if known, ok := m.byFolder[folder]; ok {
		return known
	}
	m.byFolder[folder] = nil // a cycle through tests ends here
	listing, _ := build.ImportDir(folder, 0)
	m.byFolder[folder] = m.typeCheck(folder, append(listing.GoFiles, listing.TestGoFiles...))
	m.typeCheck(folder, listing.XTestGoFiles)
	return m.byFolder[folder]
}

func (m *module) typeCheck(folder string, names []string) *types.Package {
	first := len(m.syntax)
	for _, name := range names {
		if file, err := parser.ParseFile(m.positions, path.Join(folder, name), nil, 0); err == nil {
			m.syntax = append(m.syntax, file)
			emit("read", path.Join(folder, name))
		}
	}
	tolerant := types.Config{Importer: m, Error: func(error) {}}
	result, _ := tolerant.Check(path.Join(m.name, folder), m.positions, m.syntax[first:], &m.meanings)
	return result
}

func (m *module) place(at token.Pos) string {
	position := m.positions.Position(at)
	return fmt.Sprintf("%s:%d", position.Filename, position.Line)
}

// reportCalls returns the methods of interfaces that are called.
func (m *module) reportCalls() map[*types.Func]bool {
	abstract := map[*types.Func]bool{}
	for _, file := range m.syntax {
		for node := range ast.Preorder(file) {
			name := calledName(node)
			if name == nil {
				continue
			}
			fact := []string{"call", m.place(name.Pos()), name.Name}
			switch meaning := m.meanings.Uses[name].(type) {
			case nil:
			case *types.Func:
				fact = append(fact, m.place(meaning.Origin().Pos()))
				if owner := meaning.Signature().Recv(); owner != nil && types.IsInterface(owner.Type()) {
					abstract[meaning] = true
				}
			default:
				fact = append(fact, "a variable or a type")
			}
			emit(fact...)
		}
	}
	return abstract
}

func (m *module) reportFunctions(abstract map[*types.Func]bool) {
	for _, object := range m.meanings.Defs {
		function, ok := object.(*types.Func)
		if !ok {
			continue
		}
		fact := []string{"function", m.place(function.Pos()), function.Name()}
		for method := range abstract {
			if implements(function, method) {
				fact = append(fact, m.place(method.Pos()))
			}
		}
		emit(fact...)
	}
}

func implements(function, method *types.Func) bool {
	owner := function.Signature().Recv()
	if owner == nil || function == method || function.Name() != method.Name() {
		return false
	}
	wanted := method.Signature().Recv().Type().Underlying().(*types.Interface)
	return types.Implements(owner.Type(), wanted) ||
		types.Implements(types.NewPointer(owner.Type()), wanted)
}

// calledName is nil unless the node is a call of something with a name.
func calledName(node ast.Node) *ast.Ident {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	function := ast.Unparen(call.Fun)
	if generic, ok := function.(*ast.IndexExpr); ok {
		function = generic.X
	} else if generic, ok := function.(*ast.IndexListExpr); ok {
		function = generic.X
	}
	if selector, ok := function.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := function.(*ast.Ident)
	return name
}

func emit(fields ...string) { fmt.Println(strings.Join(fields, "\t")) }

func main() {
	manifest, _ := os.ReadFile("go.mod")
	name := regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)
	if name == nil {
		fmt.Fprintln(os.Stderr, "no go.mod names a module here")
		os.Exit(1)
	}
	m := module{name: string(name[1]), positions: token.NewFileSet()}
	m.standard = importer.ForCompiler(m.positions, "source", nil)
	m.byFolder = map[string]*types.Package{}
	m.meanings.Defs = map[*ast.Ident]types.Object{}
	m.meanings.Uses = map[*ast.Ident]types.Object{}
	emit("oracle", "go/types of "+runtime.Version())
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		m.load(path.Dir(paths.Text()))
	}
	m.reportFunctions(m.reportCalls())
}
