package demofile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// A template may use these filters and methods. None changes its input, and none takes a width or a count,
// so [meter.spendOnCall] bounds what each can do.
var (
	allowedFilters = []string{
		"abs", "capitalize", "count", "d", "default", "dictsort", "e", "escape", "first", "float", "int", "items",
		"join", "last", "length", "list", "lower", "map", "max", "min", "reject", "rejectattr", "replace", "reverse",
		"round", "safe", "select", "selectattr", "sort", "string", "sum", "title", "trim", "truncate", "upper",
		"wordcount",
	}
	allowedMethods = []string{
		"capitalize", "casefold", "count", "endswith", "find", "get", "isalnum", "isalpha", "isdigit", "islower",
		"isnumeric", "isspace", "isupper", "items", "join", "keys", "lower", "lstrip", "partition", "removeprefix",
		"removesuffix", "replace", "rfind", "rpartition", "rsplit", "rstrip", "split", "splitlines", "startswith",
		"strip", "swapcase", "title", "upper", "values",
	}
)

// filters returns the allowed ones, metered. That holds too where map calls one by its name.
func (m *meter) filters() *exec.FilterSet {
	all := map[string]exec.FilterFunction{}
	for _, name := range allowedFilters {
		filter, _ := builtins.Filters.Get(name)
		all[name] = func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			if name == "map" && len(args.Args) > 0 {
				checkFilter(args.Args[0].String())
			}
			m.spendOnCall(in, args)
			return m.admit(filter(e, in, args))
		}
	}
	return exec.NewFilterSet(all)
}

func checkFilter(name string) {
	if !slices.Contains(allowedFilters, name) {
		abort(notAllowed("filter", name))
	}
}

// eval evaluates an expression. gonja has no limits, so it is given one operation at a time, on known values.
func (m *meter) eval(e *exec.Evaluator, node nodes.Node) *exec.Value {
	return m.admit(m.operate(&operation{meter: m, scope: e}, node))
}

func (m *meter) operate(o *operation, node nodes.Node) *exec.Value {
	switch n := node.(type) {
	case *nodes.None, *nodes.String, *nodes.Integer, *nodes.Float, *nodes.Bool, *nodes.Name:
		return o.scope.Eval(n)
	case *nodes.List:
		return o.do(&nodes.List{Location: n.Location, Val: o.operands(n.Val)})
	case *nodes.Tuple:
		return o.do(&nodes.Tuple{Location: n.Location, Val: o.operands(n.Val)})
	case *nodes.Dict:
		dict := &nodes.Dict{Token: n.Token}
		for _, pair := range n.Pairs {
			dict.Pairs = append(dict.Pairs, &nodes.Pair{Key: o.operand(pair.Key), Value: o.operand(pair.Value)})
		}
		return o.do(dict)
	case *nodes.GetItem:
		return o.item(n)
	case *nodes.GetAttribute:
		get := *n
		get.Node = o.operand(n.Node)
		return o.do(&get)
	case *nodes.GetSlice:
		get := *n
		get.Node, get.Start, get.End, get.Step = o.operand(n.Node), o.operand(n.Start), o.operand(n.End), o.operand(n.Step)
		return o.do(&get)
	case *nodes.Negation:
		return o.do(&nodes.Negation{Operator: n.Operator, Term: o.operand(n.Term)})
	case *nodes.UnaryExpression:
		return o.do(&nodes.UnaryExpression{Operator: n.Operator, Negative: n.Negative, Term: o.operand(n.Term)})
	case *nodes.BinaryExpression:
		return o.binary(n)
	case *nodes.Call:
		return o.call(n)
	case *nodes.TestExpression: // a test or a filter may be given what is undefined
		in := m.eval(o.scope, n.Expression)
		args := o.arguments(n.Test.Args, n.Test.Kwargs)
		return o.unlessFailed(func() *exec.Value { return o.scope.ExecuteTestByName(n.Test.Name, in, args) })
	case *nodes.FilteredExpression:
		return o.filtered(n)
	}
	return exec.AsValue(fmt.Errorf("an expression of the kind %T is not known", node))
}

// An operation holds the operands of one node, each under a name that no template can spell.
type operation struct {
	meter  *meter
	scope  *exec.Evaluator
	values []*exec.Value
	failed *exec.Value // the first operand that is an error
}

func (o *operation) value(node nodes.Node) *exec.Value {
	v := o.meter.eval(o.scope, node)
	if v.IsError() && o.failed == nil {
		o.failed = v
	}
	return v
}

func operandName(i int) string { return "#" + strconv.Itoa(i+1) }

// name returns a node that stands for a value.
func (o *operation) name(v *exec.Value) nodes.Expression {
	o.values = append(o.values, v)
	return &nodes.Name{Name: &tokens.Token{Type: tokens.Name, Val: operandName(len(o.values) - 1)}}
}

// operand evaluates a node, which may be nil, and returns one that stands for its value.
func (o *operation) operand(node nodes.Node) nodes.Expression {
	if node == nil {
		return nil
	}
	return o.name(o.value(node))
}

func (o *operation) operands(list []nodes.Expression) (names []nodes.Expression) {
	for _, node := range list {
		names = append(names, o.operand(node))
	}
	return names
}

func (o *operation) arguments(list []nodes.Expression, named map[string]nodes.Expression) *exec.VarArgs {
	args := exec.NewVarArgs()
	for _, node := range list {
		args.Args = append(args.Args, o.value(node))
	}
	for name, node := range named {
		args.KwArgs[name] = o.value(node)
	}
	return args
}

func (o *operation) unlessFailed(do func() *exec.Value) *exec.Value {
	if o.failed != nil {
		return o.failed
	}
	return do()
}

// do has gonja evaluate a node that is made of the operation's operands.
func (o *operation) do(node nodes.Expression) *exec.Value {
	named := object{}
	for i, v := range o.values {
		named[operandName(i)] = v
	}
	environment := *o.scope.Environment
	environment.Context = exec.NewContext(named)
	e := exec.Evaluator{Config: o.scope.Config, Environment: &environment}
	return o.unlessFailed(func() *exec.Value { return e.Eval(node) })
}

func (o *operation) item(n *nodes.GetItem) *exec.Value {
	whole, key := o.value(n.Node), o.value(n.Arg)
	if whole.IsList() && key.IsInteger() && key.Integer() == -whole.Len() { // gonja stops one short of it
		key = exec.AsValue(0)
	}
	return o.do(&nodes.GetItem{Location: n.Location, Node: o.name(whole), Arg: o.name(key)})
}

func (o *operation) binary(n *nodes.BinaryExpression) *exec.Value {
	left := o.value(n.Left)
	operator := n.Operator.Token.Type
	if left.IsError() || operator == tokens.And && !left.IsTrue() || operator == tokens.Or && left.IsTrue() {
		return left
	}
	right := o.value(n.Right)
	// gonja gives 0 where Python formats a text or repeats a list.
	repeats := operator == tokens.Multiply && (left.IsList() || right.IsList() || right.IsString())
	if repeats || operator == tokens.Modulo && left.IsString() {
		abort(notAllowed("use of the operator", n.Operator.Token.Val))
	}
	if operator == tokens.Multiply && left.IsString() {
		o.meter.spend(sizeOf(left, 0) * float64(right.Integer()))
	}
	return o.do(&nodes.BinaryExpression{Operator: n.Operator, Left: o.name(left), Right: o.name(right)})
}

func (o *operation) filtered(n *nodes.FilteredExpression) *exec.Value {
	v := o.meter.eval(o.scope, n.Expression)
	for _, filter := range n.Filters {
		checkFilter(filter.Name)
		args := o.arguments(filter.Args, filter.Kwargs)
		if v.IsError() && filter.Name != "default" && filter.Name != "d" {
			return v
		}
		v = o.unlessFailed(func() *exec.Value { return o.scope.ExecuteFilterByName(filter.Name, v, args) })
	}
	return v
}

const whiteSpace = " \t\n\v\f\r\u0085\u00a0\u3000"

func (o *operation) call(n *nodes.Call) *exec.Value {
	method, isMethod := n.Func.(*nodes.GetAttribute)
	if !isMethod {
		if name := n.Func.Position().Val; name != "range" {
			abort(notAllowed("function", name))
		}
		args := o.arguments(n.Args, nil)
		return o.unlessFailed(func() *exec.Value { return o.meter.count(args.Args) })
	}
	if !slices.Contains(allowedMethods, method.Attribute) {
		abort(notAllowed("method", method.Attribute))
	}
	self := o.value(method.Node)
	args := o.arguments(n.Args, n.Kwargs)
	o.meter.spendOnCall(self, args)
	if strings.HasSuffix(method.Attribute, "strip") && len(args.Args) == 0 { // gonja's own default is wrong
		args.Args = append(args.Args, exec.AsValue(whiteSpace))
	}

	call := &nodes.Call{Location: n.Location, Parent: o.name(self), Kwargs: map[string]nodes.Expression{}}
	call.Func = &nodes.GetAttribute{Location: method.Location, Node: call.Parent, Attribute: method.Attribute}
	for _, v := range args.Args {
		call.Args = append(call.Args, o.name(v))
	}
	for name, v := range args.KwArgs {
		call.Kwargs[name] = o.name(v)
	}
	return o.do(call)
}

// count is Jinja's range. gonja's own starts a goroutine, which stays unless all its numbers are used.
func (m *meter) count(args []*exec.Value) *exec.Value {
	bounds := []int{0, 0, 1}
	isWhole := !slices.ContainsFunc(args, func(v *exec.Value) bool { return !v.IsInteger() })
	if !isWhole || len(args) == 0 || len(args) > len(bounds) || len(args) == 3 && args[2].Integer() == 0 {
		return exec.AsValue(errors.New("range takes one to three integers, and no step of 0"))
	}
	for i, v := range args {
		bounds[i] = v.Integer()
	}
	start, end, step := bounds[0], bounds[1], bounds[2]
	if len(args) == 1 {
		start, end = 0, start
	}
	n := max(0, math.Ceil((float64(end)-float64(start))/float64(step)))
	m.spend(n * itemSize)
	numbers := make([]int, int(n))
	for i := range numbers {
		numbers[i] = start + i*step
	}
	return exec.AsValue(numbers)
}
