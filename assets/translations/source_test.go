package translations

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Every string in the source that reads as English is taken to reach the window, unless one of these rules it out.
var (
	neverShown = regexp.MustCompile(`test/|^engine/(benchmarks|reference|tablecopy/documents)|^graph/scene/svg|` +
		`^engine/carte/server/(metrics|status)|^engine/(cluster/temporal/worker|logtable/facts|email/settings|spec/(schema|registry))\.go|^ui/(languages|theme/fonts)\.go|` +
		`^engine/(steps/generate/systeminfo_|script/js/(variables|parallel))`)
	// These take code, keys, or data that goes into files and rows.
	takesData = strings.Fields(`MustCompile Fields Contains HasPrefix HasSuffix TrimPrefix TrimSuffix CutPrefix Cut NewReplacer Replace ReplaceAll ToLower
		Shared Section AddResultFile RunScript Parse Format AppendFormat Appendf Fprintf Exec exec QueryRow Prepare NewMeta ToValue
		among declare isHTML len panic format entries withTexts appendEntry note`)
	isCode = regexp.MustCompile(`^\W*(SELECT|INSERT|UPDATE|DELETE|CREATE|WITH|SAVE|ROLLBACK|RELEASE|ALTER|REPLACE|PRAGMA)|MMM|yyyy-mm|xmlns|xml:|xsi:|^public |-src |^(\w*[A-Z]\w* ){5}`)
	// These read as English, but are names, keys or units.
	codes = strings.Split(`%.2g ms|%d ms|arg %04d|Basic %s|Basic realm="Kettle", charset="UTF-8"|database %s|dial timeout|app name|packet size|workstation id|`+
		`Encrypted |Pentaho local|%s (started %s)|L Nl M Nd Pc|L Nl Nd|L Nl Other_Alphabetic|Mighty Aphrodite|From |found|enough|Punch through|`+
		`command line argument |th percentile|Script 1|American Express|En Route|Mac OS X|~ new sheet ~`, "|")
	prose = regexp.MustCompile(`(^|[ (])[A-Za-z][a-z]+[:,]? |[ (][a-z]{2,}($|[ ,.:)])`)
	// Whatever these are given is a message, be it one word.
	takesMessage = strings.Fields(`Errorf Minimalf Basicf Detailedf Rowlevelf Logf errorf fail failed refuse invalid faultAt errorAt`)
	// These translate their labels, and the window translates these fields and the constants of these types.
	takesLabel = strings.Fields(`L Edit edit forEach shortcutItem Label Status Relation Reason`)
	oneWord    = regexp.MustCompile(`(^|[ (])[A-Za-z][a-z]{2,}`)
)

// areas name the files of messages by the folders that they serve. The first that fits counts.
var areas = [][2]string{
	{"engine/steps/xml", "xml"}, {"engine/steps/database", "database"}, {"engine/steps", "steps"}, {"engine/entr", "jobs"}, {"engine/job", "jobs"},
	{"engine/database", "database"}, {"engine/script", "scripts"}, {"engine/javaregex", "scripts"}, {"engine/value", "values"}, {"engine/calculator", "values"},
	{"engine/analysis", "checks"}, {"engine/spec", "checks"}, {"engine/carte", "servers"}, {"engine/cluster", "servers"}, {"delegates", "servers"},
	{"engine/vfs", "files"}, {"engine/file", "files"}, {"engine/workbook", "files"}, {"engine/charset", "files"}, {"engine", "engine"}, {"", "documents"},
}

func (x *texts) addSource(t *testing.T, folder string) {
	err := filepath.WalkDir(filepath.Join("..", "..", folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.PreorderStack(file, nil, sourceFile{x, strings.TrimPrefix(filepath.ToSlash(path), "../../")}.visit)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

type sourceFile struct {
	*texts
	name string
}

func (f sourceFile) visit(node ast.Node, stack []ast.Node) bool {
	switch node := node.(type) {
	case *ast.ImportSpec:
		return false
	case *ast.Field:
		f.addTag(reflect.StructTag(literal(node.Tag)).Get)
		return false
	case *ast.BasicLit:
		f.literals[literal(node)] = true
		if parent, ok := stack[len(stack)-1].(*ast.BinaryExpr); !ok || parent.Op != token.ADD {
			f.addString(node, stack)
		}
	case *ast.BinaryExpr:
		if parent, ok := stack[len(stack)-1].(*ast.BinaryExpr); node.Op == token.ADD && (!ok || parent.Op != token.ADD) {
			f.addString(node, stack)
		}
	}
	return true
}

func (x *texts) addTag(tag func(string) string) {
	x.add("hints", tag("unsupported"), tag("inert"))
	if x.add("settings", tag("tab"), tag("group"), tag("label"), tag("item"), tag("button")); tag("label") == "" {
		return
	}
	x.add("hints", tag("help"))
	for choice := range strings.SplitSeq(tag("choices"), "|") {
		if label := choice[strings.Index(choice, "=")+1:]; strings.Contains(tag("is"), "open") {
			x.literals[label] = true
		} else {
			x.add("choices", label)
		}
	}
}

// addString takes a literal or a concatenation, by where it stands.
func (f sourceFile) addString(e ast.Expr, stack []ast.Node) {
	text, values := formatOf(e)
	called := ""
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		called = types.ExprString(parent.Fun)
		if at := slices.Index(parent.Args, e); strings.Contains(text, "%") && values == nil {
			for _, value := range parent.Args[at+1:] {
				values = append(values, types.ExprString(value))
			}
		}
	case *ast.ValueSpec:
		if parent.Type != nil {
			called = types.ExprString(parent.Type)
		}
	case *ast.KeyValueExpr:
		if called = types.ExprString(parent.Key); parent.Key == e || called == "Help" {
			return
		}
	case *ast.CaseClause, *ast.BinaryExpr:
		return
	}
	text = strings.ReplaceAll(text, "%s%s", "%s") // they read as one value
	f.literals[text] = true
	method := called[strings.LastIndex(called, ".")+1:]
	certain := called == "errors.New" || slices.Contains(takesMessage, method)
	switch words := strings.Join(Parse(text).Pieces, "_"); {
	case neverShown.MatchString(f.name):
	case slices.Contains(takesLabel, method):
		f.add("window", literal(e))
	case strings.HasPrefix(text, "internal error"), slices.Contains(codes, text):
	case certain && oneWord.MatchString(words):
		f.addMessage(text, values, true)
	case prose.MatchString(words) && !isCode.MatchString(text) && !slices.Contains(takesData, method) && !f.declares(text):
		f.addMessage(text, values, false)
	}
}

func (f sourceFile) addMessage(text string, values []string, certain bool) {
	area := areas[slices.IndexFunc(areas, func(area [2]string) bool { return strings.HasPrefix(f.name, area[0]) })][1]
	if f.found[text] == nil {
		f.found[text], f.order = &origin{file: "messages/" + area, note: f.name + " " + strings.Join(values, ", ")}, append(f.order, text)
	}
	f.found[text].message = f.found[text].message || certain
}

// formatOf writes a concatenation as a format, with %s for each of the values.
func formatOf(e ast.Expr) (format string, values []string) {
	switch e := e.(type) {
	case *ast.BasicLit:
		return literal(e), nil
	case *ast.BinaryExpr:
		left, first := formatOf(e.X)
		right, second := formatOf(e.Y)
		return left + right, append(first, second...)
	}
	return "%s", []string{types.ExprString(e)}
}

func literal(e ast.Expr) string {
	if lit, ok := e.(*ast.BasicLit); ok && lit != nil && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value)
		return text
	}
	return ""
}
