// Package js runs Kettle's JavaScript: Rhino's dialect, Kettle's functions, and the Java classes of package jdk.
package js

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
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
	tree, err := parseRhino(name, source)
	if err != nil {
		return nil, err
	}
	s := &Script{name: name, source: source, tree: tree, names: map[string]bool{}}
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
