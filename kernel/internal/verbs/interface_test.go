package verbs

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/tools/go/packages"

	source "github.com/salamander-cot/gonb-salamander"
	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An inventory has a line for each thing that a program may rely on.
type inventory []string

func (list *inventory) add(format string, args ...any) {
	*list = append(*list, fmt.Sprintf(format, args...))
}

func (list *inventory) addPackage(p *types.Package) {
	text := func(t types.Type) string {
		if s, ok := t.(*types.Signature); ok { // the names of parameters are free to change
			unnamed := func(tuple *types.Tuple) *types.Tuple {
				var vars []*types.Var
				for v := range tuple.Variables() {
					vars = append(vars, types.NewParam(0, nil, "", v.Type()))
				}
				return types.NewTuple(vars...)
			}
			t = types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
		}
		return types.TypeString(t, (*types.Package).Name)
	}
	list.add("go %s", strings.TrimPrefix(p.Path(), source.Module+"/"))
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if name = "go " + p.Name() + "." + name; !object.Exported() {
			continue
		}
		if c, ok := object.(*types.Const); ok && c.Name() != "Version" && c.Name() != "Format" {
			list.add("%s = %s", name, c.Val())
		}
		named, _ := types.Unalias(object.Type()).(*types.Named)
		if _, isType := object.(*types.TypeName); !isType {
			list.add("%s %s", name, text(object.Type()))
			continue
		}
		if home := named.Obj().Pkg(); home != p && !strings.Contains(home.Path(), "/internal/") {
			list.add("%s = %s", name, text(named))
			continue
		}
		if fields, ok := named.Underlying().(*types.Struct); !ok {
			list.add("%s type %s", name, text(named.Underlying()))
		} else {
			list.add("%s type struct", name)
			for f := range fields.Fields() {
				if f.Exported() {
					list.add("%s.%s %s%s", name, f.Name(), map[bool]string{true: "embedded "}[f.Embedded()], text(f.Type()))
				}
			}
		}
		for m := range named.Methods() {
			if m.Exported() {
				list.add("go (%s).%s %s", text(m.Signature().Recv().Type()), m.Name(), text(m.Type()))
			}
		}
	}
}

// addVerb lists flags under their verb, since each verb has its own.
func (list *inventory) addVerb(n *kong.Node) {
	verb := "verb " + n.FullPath()
	list.add("%s", verb)
	for i, arg := range n.Positional {
		list.add("%s argument %d %s%s", verb, i+1, arg.Target.Type(), map[bool]string{false: " optional"}[arg.Required])
	}
	for _, f := range n.Flags {
		list.add("%s --%s %s%s", verb, f.Name, strings.TrimPrefix(f.Target.Type().String(), "*"), map[bool]string{true: " required"}[f.Required])
		for _, choice := range choicesOf(f.Value) {
			list.add("choice --%s %s", f.Name, choice)
		}
	}
	for _, child := range n.Children {
		list.addVerb(child)
	}
}

func (list *inventory) addJSON(path string, t reflect.Type) {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time](), kind == reflect.String:
		list.add("%s string", path)
	case t == reflect.TypeFor[json.RawMessage](), kind == reflect.Interface:
		list.add("%s any", path)
	case kind == reflect.Pointer:
		list.addJSON(path, t.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		list.addJSON(path+"[]", t.Elem())
	case kind == reflect.Map:
		list.addJSON(path+".*", t.Elem())
	case kind == reflect.Bool:
		list.add("%s boolean", path)
	case kind != reflect.Struct:
		list.add("%s number%s", path, map[bool]string{true: " or null"}[t == reflect.TypeFor[result.Float]()])
	default:
		for f := range t.Fields() {
			name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
			if f.Anonymous && name == "" {
				list.addJSON(path, f.Type)
			} else if f.IsExported() {
				list.addField(path+"."+name+map[bool]string{true: "?"}[options != ""], f.Type)
			}
		}
	}
}

// addField names a result that stands within another, whose fields are listed once.
func (list *inventory) addField(path string, t reflect.Type) {
	if t.Kind() == reflect.Slice && t.Elem().Implements(reflect.TypeFor[salamander.Result]()) {
		path, t = path+"[]", t.Elem()
	}
	if t.Implements(reflect.TypeFor[salamander.Result]()) {
		list.add("%s %s", path, t.Elem().Name())
	} else {
		list.addJSON(path, t)
	}
}

// addResults takes its kinds from the stored homes, and returns their types' names.
func (list *inventory) addResults() (names []string) {
	for kind, r := range map[string]salamander.Result{"demo": new(demoRequest), "fetch": new(fetched), "report": new(reported), "show": new(plots.Cell)} {
		list.addJSON("json "+kind+" ", reflect.TypeOf(r))
	}
	for _, path := range must(filepath.Glob("testdata/format*/*/*.json")) {
		r := must(salamander.ReadResult(path))
		kind := r.Head().Kind
		list.addJSON("json "+kind+" ", reflect.TypeOf(r))
		names = append(names, reflect.TypeOf(r).Elem().Name())
		for _, chart := range must(plots.Charts(r)) {
			list.add("chart %s %s", kind, chart.Name)
		}
		for _, table := range must(plots.Tables(r)) {
			list.add("table %s %s", kind, table.Name)
		}
	}
	return names
}

var variableName = regexp.MustCompile(`Getenv\("((?:SALAMANDER|OPENAI|HF)_[A-Z_]+)"`)

func (list *inventory) addVariables() {
	fs.WalkDir(os.DirFS("../../.."), ".", func(path string, _ fs.DirEntry, _ error) error {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		text := string(must(os.ReadFile("../../../" + path)))
		for _, m := range variableName.FindAllStringSubmatch(text, -1) {
			if m[1] != "SALAMANDER_SESSION" { // the kernel's own
				list.add("variable %s", m[1])
			}
		}
		return nil
	})
}

// addWarnings lists the code of every warning that a type-checked file can give.
// It returns the expressions that hide their code: those neither constant nor plainly passed on.
func (list *inventory) addWarnings(file *ast.File, info *types.Info) (hidden []ast.Expr) {
	for node := range ast.Preorder(file) {
		var code ast.Expr
		switch node := node.(type) {
		case *ast.CallExpr:
			code = codeOfCall(node, info)
		case *ast.CompositeLit:
			code = codeOfLiteral(node, info)
		}
		if code == nil {
			continue
		}
		if value := info.Types[code].Value; value != nil {
			list.add("warning %s", constant.StringVal(value))
		} else if !isPassedOn(code, info) {
			hidden = append(hidden, code)
		}
	}
	return hidden
}

// codeOfCall returns the first argument of a call to anything named warn or Warn that takes a string first, or nil.
func codeOfCall(call *ast.CallExpr, info *types.Info) ast.Expr {
	callee := ast.Unparen(call.Fun)
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		callee = selector.Sel
	}
	name, ok := callee.(*ast.Ident)
	if !ok || name.Name != "warn" && name.Name != "Warn" {
		return nil
	}
	signature, ok := info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || signature.Params().Len() == 0 {
		return nil
	}
	if !types.Identical(signature.Params().At(0).Type().Underlying(), types.Typ[types.String]) {
		return nil
	}
	return call.Args[0]
}

// codeOfLiteral returns what a literal of a struct named Warning gives as its Code, or nil.
func codeOfLiteral(literal *ast.CompositeLit, info *types.Info) ast.Expr {
	t := types.Unalias(info.TypeOf(literal))
	if pointer, ok := t.(*types.Pointer); ok { // as in []*Warning{{…}}
		t = types.Unalias(pointer.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok || named.Obj().Name() != "Warning" {
		return nil
	}
	fields, ok := named.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for i, value := range literal.Elts {
		field := fields.Field(i).Name()
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			field = pair.Key.(*ast.Ident).Name
			value = pair.Value
		}
		if field == "Code" {
			return value
		}
	}
	return nil
}

// isPassedOn reports whether an expression is a parameter named code, or a field named Code.
func isPassedOn(code ast.Expr, info *types.Info) bool {
	switch code := ast.Unparen(code).(type) {
	case *ast.Ident:
		v, ok := info.Uses[code].(*types.Var)
		return ok && v.Name() == "code" && v.Kind() == types.ParamVar
	case *ast.SelectorExpr:
		v, ok := info.Uses[code.Sel].(*types.Var)
		return ok && v.Name() == "Code" && v.IsField()
	}
	return false
}

func TestWarningCodesAreFoundHoweverTheyAreGiven(t *testing.T) {
	const text = `package p

type Warning struct{ Code, Message string }
type Func func(code, format string, args ...any)
type study struct{ Warn Func }
type file struct{}

func (file) Warn(Func) {}
func (study) warn(code, format string) { _ = Warning{code, format} }

const named = "constant"

func run(s study, warn Func, w Warning, other string) {
	s.warn("method", "")
	s.Warn("field", "")
	warn("variable", "")
	warn(named, "")
	warn(named+"-joined", "")
	_ = Warning{Message: "", Code: "keyed"}
	_ = []Warning{{"first", ""}, {"second", ""}}
	_ = []*Warning{{Code: "pointer"}}
	file{}.Warn(warn)
	warn(w.Code, "")

	code := "local"
	warn(code, "")
	warn(other, "")
	_ = Warning{Code: w.Message}
}`
	positions := token.NewFileSet()
	file := must(parser.ParseFile(positions, "p.go", text, 0))
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{}}
	must(new(types.Config).Check("p", positions, []*ast.File{file}, info))

	var found inventory
	var hidden []string
	for _, code := range found.addWarnings(file, info) {
		hidden = append(hidden, types.ExprString(code))
	}
	got := strings.ReplaceAll(strings.Join(found, " "), "warning ", "")
	if want := "method field variable constant constant-joined keyed first second pointer"; got != want {
		t.Errorf("found %q, want %q", got, want)
	}
	if want := []string{"code", "other", "w.Message"}; !slices.Equal(hidden, want) {
		t.Errorf("%q hide their codes, want %q", hidden, want)
	}
}

// addSource lists the public packages' API and every package's warnings. Tests are not loaded.
func (list *inventory) addSource(t *testing.T) {
	const mode = packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	for _, p := range must(packages.Load(&packages.Config{Mode: mode}, source.Module+"/...")) {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		folders := strings.Split(strings.TrimPrefix(p.PkgPath, source.Module+"/"), "/")
		if (folders[0] == "salamander" || folders[0] == "plots") && !slices.Contains(folders, "internal") {
			list.addPackage(p.Types)
		}
		for _, file := range p.Syntax {
			for _, code := range list.addWarnings(file, p.TypesInfo) {
				t.Errorf("%s: the warning code %s must be a constant, a parameter named code, or a Code field",
					p.Fset.Position(code.Pos()), types.ExprString(code))
			}
		}
	}
}

func TestTheInterfaceIsOnRecord(t *testing.T) {
	var now inventory
	now.addVerb(must(newParser(io.Discard, func(int) {}, nil)).Model.Node)
	now.addVariables()
	now.add("exit codes %d %d %d %d", exitFailed, exitUsage, exitStopped, exitInterrupted)
	for _, name := range salamander.DataNames() {
		now.add("data %s", name)
	}
	stored := now.addResults()
	now.addSource(t)
	now = slices.Compact(slices.Sorted(slices.Values(now)))

	const path = "testdata/interface.txt"
	if *update {
		os.WriteFile(path, []byte(strings.Join(now, "\n")+"\n"), 0o644)
	}
	promised := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
	for _, line := range promised {
		if _, found := slices.BinarySearch(now, line); !found {
			t.Errorf("this is gone or changed; give an upgrade step in CHANGELOG.md, and run with -update: %s", line)
		}
	}
	manual := string(must(os.ReadFile("../../../docs/reference.md")))
	for _, line := range now {
		what, name, _ := strings.Cut(line, " ")
		if (what == "warning" || what == "variable") && !strings.Contains(manual, "`"+name+"`") {
			t.Errorf("docs/reference.md lacks the %s", line)
		}
		if kind, ok := strings.CutSuffix(name, ".Header embedded result.Header"); ok && kind != "plots.Cell" && !slices.Contains(stored, strings.TrimPrefix(kind, "result.")) {
			t.Errorf("the stored home has no %s", kind)
		}
		if !slices.Contains(promised, line) {
			t.Errorf("this is new; run with -update: %s", line)
		}
	}
}
