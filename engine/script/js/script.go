// Package js runs Kettle's JavaScript: Rhino's dialect, Kettle's functions, and the Java classes of package jdk.
package js

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// Script is compiled JavaScript. Any number of runtimes may run it.
type Script struct {
	name, source string
	tree         *ast.Program
	program      *goja.Program
	names        map[string]bool // every identifier in it
}

// Compile reads a script, and refuses one that names Java which is not supported.
func Compile(name, source string) (*Script, error) {
	s := &Script{name: name, source: source, names: map[string]bool{}}
	if err := s.parse(); err != nil {
		return nil, err
	}
	walk(s.tree, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Identifier:
			s.names[node.Name.String()] = true
		case *ast.PropertyShort:
			s.names[node.Name.Name.String()] = true
		}
	})
	if err := s.check(); err != nil {
		return nil, err
	}
	var err error
	if s.program, err = goja.CompileAST(s.tree, false); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

// reachesByText reports whether the script can use variables that no identifier in it names.
func (s *Script) reachesByText() bool {
	return s.names["eval"] || s.names["Function"] || s.names["LoadScriptFile"] || s.names["LoadScriptFromTab"] || strings.Contains(s.source, "this")
}

// Mentions reports whether the script may use the variable.
func (s *Script) Mentions(name string) bool {
	return s.names[name] || s.reachesByText() && strings.Contains(s.source, name)
}

func (s *Script) faultAt(node ast.Node, format string, args ...any) error {
	line := s.tree.File.Position(int(node.Idx0()) - s.tree.File.Base()).Line
	return fmt.Errorf("%s, line %d: %s", s.name, line, fmt.Sprintf(format, args...))
}

func parse(name, source string) (*ast.Program, error) {
	tree, err := parser.ParseFile(nil, name, source, 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok && len(list) > 0 {
		hint := ""
		if strings.HasSuffix(list[0].Message, "<") || strings.Contains(source, ".@") {
			hint = " (E4X, the XML syntax of Rhino, is not supported)"
		}
		return nil, fmt.Errorf("%s, line %d: %s%s", name, list[0].File.Position(list[0].Offset).Line, list[0].Message, hint)
	}
	return tree, err
}

// valuesFunction gives what Rhino's "for each" walks.
const valuesFunction = "__values"

// parse turns Rhino's dialect into goja's.
func (s *Script) parse() (err error) {
	var loops [][]int
	if strings.Contains(s.source, "each") {
		loops = regexp.MustCompile(`\bfor\s+(each)\s*\(`).FindAllStringSubmatchIndex(s.source, -1)
	}
	if s.tree, err = parse(s.name, withoutEach(s.source, loops)); err != nil {
		return err
	}
	// Only the parser can tell a loop from the same words in a string, which must stay as they were.
	starts := map[file.Idx]bool{}
	walk(s.tree, func(node ast.Node) {
		if loop, ok := node.(*ast.ForInStatement); ok {
			starts[loop.For] = true
		}
	})
	start := func(at []int) file.Idx { return file.Idx(at[0] + s.tree.File.Base()) }
	if n := len(loops); n > 0 {
		loops = slices.DeleteFunc(loops, func(at []int) bool { return !starts[start(at)] })
		if len(loops) < n {
			if s.tree, err = parse(s.name, withoutEach(s.source, loops)); err != nil {
				return err
			}
		}
	}
	rewrite(s.tree, func(node ast.Node) ast.Node {
		switch node := node.(type) {
		case *ast.ForInStatement:
			if slices.ContainsFunc(loops, func(at []int) bool { return start(at) == node.For }) {
				values := &ast.CallExpression{Callee: &ast.Identifier{Name: valuesFunction, Idx: node.For}, ArgumentList: []ast.Expression{node.Source}}
				return &ast.ForOfStatement{For: node.For, Into: node.Into, Source: values, Body: node.Body}
			}
		case *ast.IfStatement:
			hoistFunctions(node.Consequent)
			hoistFunctions(node.Alternate)
		case *ast.TryStatement:
			hoistFunctions(node.Body)
		}
		return node
	})
	s.loosenDeclarations()
	return nil
}

func withoutEach(source string, loops [][]int) string {
	text := []byte(source)
	for _, at := range loops {
		copy(text[at[2]:], "    ")
	}
	return string(text)
}

// hoistFunctions makes the functions that a block declares visible after it, as they are in Rhino.
func hoistFunctions(statement ast.Statement) {
	block, ok := statement.(*ast.BlockStatement)
	if !ok {
		return
	}
	var functions, others []ast.Statement
	for _, statement := range block.List {
		if declared, ok := statement.(*ast.FunctionDeclaration); ok {
			assign := &ast.AssignExpression{Operator: token.ASSIGN, Left: declared.Function.Name, Right: declared.Function}
			functions = append(functions, &ast.ExpressionStatement{Expression: assign})
		} else {
			others = append(others, statement)
		}
	}
	block.List = append(functions, others...)
}

// loosenDeclarations makes a var of each outermost let and const, because the script runs again for the next row.
func (s *Script) loosenDeclarations() {
	for i, statement := range s.tree.Body {
		if declared, ok := statement.(*ast.LexicalDeclaration); ok {
			for _, binding := range declared.List {
				if binding.Initializer == nil {
					binding.Initializer = &ast.Identifier{Name: "undefined", Idx: declared.Idx}
				}
			}
			s.tree.Body[i] = &ast.VariableStatement{Var: declared.Idx, List: declared.List}
			s.tree.DeclarationList = append(s.tree.DeclarationList, &ast.VariableDeclaration{Var: declared.Idx, List: declared.List})
		}
	}
}

func walk(root ast.Node, visit func(ast.Node)) {
	rewrite(root, func(node ast.Node) ast.Node { visit(node); return node })
}

// rewrite visits each node before those below it, and puts what change gives in its place.
func rewrite(root ast.Node, change func(ast.Node) ast.Node) {
	var descend func(v reflect.Value)
	descend = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Interface, reflect.Pointer:
			if v.IsNil() {
				return
			}
			if node, ok := v.Interface().(ast.Node); ok {
				if changed := change(node); changed != node {
					v.Set(reflect.ValueOf(changed))
				}
			}
			if v.Kind() == reflect.Interface {
				v = v.Elem()
			}
			descend(reflect.Indirect(v))
		case reflect.Slice:
			for i := range v.Len() {
				descend(v.Index(i))
			}
		case reflect.Struct:
			for field, inner := range v.Fields() {
				if field.IsExported() && field.Name != "DeclarationList" && field.Name != "File" {
					descend(inner)
				}
			}
		}
	}
	descend(reflect.ValueOf(root))
}
