package java

// node is an expression, a statement or a declaration.
type node interface{ pos() position }

type typeName struct {
	position
	name string
	dims int
}

// Expressions.
type (
	literal struct {
		position
		value any
	}
	name struct {
		position
		id string
	}
	selector struct {
		position
		x  node
		id string
	}
	call struct {
		position
		x    node // nil for a method of the class itself
		id   string
		args []node
	}
	index struct {
		position
		x, at node
	}
	unary struct {
		position
		op string
		x  node
	}
	binary struct {
		position
		op   string
		x, y node
	}
	// assignment is also ++ and --, as += 1 and -= 1.
	assignment struct {
		position
		op       string // without its =
		to, from node
		givesOld bool
	}
	conditional struct {
		position
		test, yes, no node
	}
	cast struct {
		position
		to typeName
		x  node
	}
	instanceOf struct {
		position
		x  node
		of typeName
	}
	newObject struct {
		position
		class typeName
		args  []node
		body  *classDecl // of an anonymous class
	}
	newArray struct {
		position
		class typeName
		sizes []node
		items *arrayItems
	}
	arrayItems struct {
		position
		items []node
	}
)

// Statements. An expression is one too.
type (
	block struct {
		position
		list []node
	}
	variable struct {
		position
		class         typeName
		id            string
		init          node
		static, final bool
	}
	variables struct {
		position
		list []*variable
	}
	ifStatement struct {
		position
		test, yes, no node
	}
	loop struct {
		position
		init, test, body node
		update           []node
		bodyFirst        bool
	}
	forEach struct {
		position
		item     *variable
		of, body node
	}
	switchStatement struct {
		position
		on    node
		cases []switchCase
		list  []node
	}
	switchCase struct {
		value node // nil for default
		at    int  // in the list
	}
	// jump is break, continue, return or throw.
	jump struct {
		position
		word, label string
		x           node
	}
	labeled struct {
		position
		label string
		body  node
	}
	try struct {
		position
		body    node
		catches []catch
		finally node
	}
	catch struct {
		classes []typeName
		id      string
		body    node
	}
)

// Declarations.
type (
	classDecl struct {
		position
		id      string
		supers  []typeName
		static  bool
		members []node // *variables, *methodDecl and *classDecl
	}
	// methodDecl is also a constructor, which has no result, and an initialiser, which has no name either.
	methodDecl struct {
		position
		result typeName
		id     string
		params []*variable
		body   *block
		static bool
		spread bool
	}
	importDecl struct {
		position
		path   string
		static bool
	}
)

// operands lists the expressions directly below one.
func operands(n node) []node {
	switch n := n.(type) {
	case *selector:
		return []node{n.x}
	case *call:
		if n.x == nil {
			return n.args
		}
		return append([]node{n.x}, n.args...)
	case *index:
		return []node{n.x, n.at}
	case *unary:
		return []node{n.x}
	case *binary:
		return []node{n.x, n.y}
	case *assignment:
		return []node{n.to, n.from}
	case *conditional:
		return []node{n.test, n.yes, n.no}
	case *cast:
		return []node{n.x}
	case *instanceOf:
		return []node{n.x}
	case *newObject:
		return n.args
	case *newArray:
		if n.items != nil {
			return operands(n.items)
		}
		return n.sizes
	case *arrayItems:
		return n.items
	}
	return nil
}

// dotted gives a.b.c as text, or "" for any other expression.
func dotted(n node) string {
	switch n := n.(type) {
	case *name:
		return n.id
	case *selector:
		if owner := dotted(n.x); owner != "" {
			return owner + "." + n.id
		}
	}
	return ""
}
