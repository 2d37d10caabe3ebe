package demofile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	controls "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// A renderer fills in the Jinja templates of one task, within the limits of its meter. They can read no file.
type renderer struct {
	meter
	parsed map[string]*exec.Template // by their source
}

func newRenderer() *renderer { return &renderer{parsed: map[string]*exec.Template{}} }

var hasTags = regexp.MustCompile(`\{[{%#]`)

// Jinja reads every kind of line end as \n.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (r *renderer) execute(source string, row object) (text string, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			err = cause.error
		default: // gonja panics on some bad templates
			err = fmt.Errorf("%v", cause)
		}
	}()
	r.spend(float64(stepWork + len(source)))
	if !hasTags.MatchString(source) {
		return lineEnds.Replace(source), nil
	}
	template := r.parsed[source]
	if template == nil {
		template = r.parse(source)
		r.parsed[source] = template
	}
	var out shortText
	err = template.Execute(&out, exec.NewContext(row))
	return out.text.String(), err
}

// shortText takes a template's text.
type shortText struct{ text strings.Builder }

func (s *shortText) Write(more []byte) (int, error) {
	if s.text.Len()+len(more) > mostValue {
		abort(errLongValue)
	}
	return s.text.Write(more)
}

// parse returns a template whose every expression and loop is metered.
func (r *renderer) parse(source string) *exec.Template {
	settings := config.New()
	settings.StrictUndefined = true
	settings.KeepTrailingNewline = true
	checkSource(source, settings)

	h := &hooks{meter: &r.meter, source: source, allowed: r.filters()}
	h.filters = exec.NewFilterSet(map[string]exec.FilterFunction{})
	tags := map[string]parser.ControlStructureParser{"set": parseSet}
	for _, name := range []string{"if", "for", "raw"} {
		tags[name], _ = builtins.ControlStructures.Get(name)
	}
	loader := loaders.MustNewMemoryLoader(map[string]string{"/task": source})
	template, err := exec.NewTemplate("/task", settings, loader, &exec.Environment{
		Context:           exec.EmptyContext(),
		Filters:           h.filters,
		Tests:             builtins.Tests,
		ControlStructures: exec.NewControlStructureSet(tags),
		Methods:           builtins.Methods,
	})
	if err != nil {
		abort(errors.Unwrap(err)) // the wrapper repeats the whole source
	}
	h.attach(template.Root().Nodes)
	return template
}

var allowedTags = []string{"if", "elif", "else", "endif", "for", "endfor", "set", "raw", "endraw"}

// checkSource refuses what the parser should not be given, since it recurses and reads included templates.
func checkSource(source string, settings *config.Config) {
	if len(source) > mostSource {
		abort(fmt.Errorf("%w to %d KB each", errLimit, mostSource>>10))
	}
	stream := tokens.LexAll(source, settings)
	for n := 0; !stream.End(); n++ {
		if n == mostTokens {
			abort(fmt.Errorf("%w to %d names, values and signs each", errLimit, mostTokens))
		}
		if stream.Next().Type == tokens.BlockBegin && !slices.Contains(allowedTags, stream.Current().Val) {
			abort(notAllowed("tag", stream.Current().Val))
		}
	}
}

// hooks put the meter in a parsed template. Each expression gives way to a filter of its own, which evaluates it.
type hooks struct {
	meter   *meter
	source  string
	filters *exec.FilterSet // one for each expression, which the expressions themselves cannot reach
	allowed *exec.FilterSet
	count   int
}

func (h *hooks) attach(list []nodes.Node) {
	for _, node := range list {
		switch n := node.(type) {
		case *nodes.Output:
			h.replace(nil, &n.Expression, &n.Condition, &n.Alternative)
		case *nodes.ControlStructureBlock:
			for _, body := range h.attachToTag(n.ControlStructure) {
				if body != nil {
					h.attach(body.Nodes)
				}
			}
		}
	}
}

// attachToTag returns the bodies that the tag holds.
func (h *hooks) attachToTag(tag nodes.ControlStructure) []*nodes.Wrapper {
	switch t := tag.(type) {
	case *setTag:
		h.replace(nil, &t.value, &t.condition, &t.alternative)
	case *controls.IfControlStructure:
		for i := range t.Conditions {
			h.replace(nil, &t.Conditions[i])
		}
		return t.Wrappers
	case *controls.ForControlStructure:
		if t.Recursive {
			abort(notAllowed("kind of loop", "recursive"))
		}
		// Apart from its expressions, one turn of a loop can do no more than go through the source.
		perTurn := float64(4*stepWork + len(h.source))
		h.replace(func(items *exec.Value) { h.meter.spend(float64(items.Len()) * perTurn) }, &t.ObjectEvaluator)
		h.replace(nil, &t.IfCondition)
		return []*nodes.Wrapper{t.BodyWrapper, t.EmptyWrapper}
	}
	return nil
}

// replace hooks the expressions that are not nil. see, unless it is nil, is shown each value before gonja is.
func (h *hooks) replace(see func(*exec.Value), places ...*nodes.Expression) {
	for _, place := range places {
		expression := *place
		if expression == nil {
			continue
		}
		name := operandName(h.count)
		h.count++
		_ = h.filters.Register(name, func(e *exec.Evaluator, _ *exec.Value, _ *exec.VarArgs) *exec.Value { // it is new
			environment := *e.Environment
			environment.Filters = h.allowed
			v := h.meter.eval(&exec.Evaluator{Config: e.Config, Environment: &environment}, expression)
			if v.IsError() {
				abort(errors.New(v.Error()))
			}
			if see != nil {
				see(v)
			}
			return v
		})
		nothing := &nodes.None{Location: expression.Position()}
		*place = &nodes.FilteredExpression{Expression: nothing, Filters: []*nodes.FilterCall{{Name: name}}}
	}
}

// A setTag gives a name a value. gonja's own hides its expressions, and can put a value inside itself.
type setTag struct {
	name                          *tokens.Token
	value, condition, alternative nodes.Expression
}

func parseSet(_, args *parser.Parser) (_ nodes.ControlStructure, err error) {
	t := &setTag{name: args.Match(tokens.Name)}
	if t.name == nil || args.Match(tokens.Assign) == nil {
		abort(fmt.Errorf("%w, and set takes only the form NAME = VALUE", errLimit))
	}
	if t.value, err = args.ParseExpression(); err != nil {
		return nil, err
	}
	if t.condition, t.alternative, err = args.ParseCondition(); err != nil {
		return nil, err
	}
	if !args.End() || t.condition != nil && t.alternative == nil {
		return nil, args.Error("Malformed 'set' tag.", args.Current())
	}
	return t, nil
}

func (t *setTag) Position() *tokens.Token { return t.name }

func (t *setTag) String() string { return "set " + t.name.Val }

// Execute implements [exec.ControlStructure].
func (t *setTag) Execute(r *exec.Renderer, _ *nodes.ControlStructureBlock) error {
	chosen := t.value
	if t.condition != nil && !r.Eval(t.condition).IsTrue() {
		chosen = t.alternative
	}
	r.Environment.Context.Set(t.name.Val, r.Eval(chosen).Interface())
	return nil
}
