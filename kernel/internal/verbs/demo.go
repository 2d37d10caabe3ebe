package verbs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type demoVerb struct {
	demoArg
	Name string `group:"Output" placeholder:"NAME" help:"Save the prompt under this name."`
	requestFlags
	outputFlags
}

// Any of these asks for the request to be shown.
type requestFlags struct {
	Coalition string `placeholder:"1,3" help:"Show the request with only these parts: numbers, 'all' or 'none'."`
	Problem   string `group:"Problems" placeholder:"ID" help:"The problem in the request. Default: the first of --data, else a placeholder."`
	Seed      int64  `group:"Problems" placeholder:"0" help:"The run's seed, which is sent above temperature 0."`
	dataFlag
	modelFlags
	promptFlags
}

// A demoRequest is a demo with the request for one of its coalitions.
type demoRequest struct {
	*salamander.Demo
	Coalition []int           `json:"coalition"` // from 1
	Request   json.RawMessage `json:"request"`
}

func (v *demoVerb) Run(c *call) error {
	lab, err := labFlags{modelFlags: v.modelFlags, promptFlags: v.promptFlags}.lab(c)
	if err != nil {
		return err
	}
	demo, err := v.load(c, lab)
	if err != nil {
		return err
	}
	if v.Name != "" {
		if c.cell != nil && isFile(v.Name) {
			return usage("%s is a file here, which would be read in place of this prompt; choose another name", v.Name)
		}
		if err := lab.Save(v.Name, demo); err != nil {
			return err
		}
		demo.Name = v.Name
	}
	if !asksForRequest(c.given, demo) {
		return v.emit(c, demo)
	}
	shown, err := v.request(c, lab, demo)
	if err != nil {
		return err
	}
	if v.JSON {
		return v.emit(c, shown)
	}
	return errors.Join(v.write(shown), c.screen.result(demo, false), c.screen.text(shown.text()))
}

// asksForRequest reports whether any of the flags matters only to a request.
func asksForRequest(given []*kong.Flag, demo *salamander.Demo) bool {
	for _, f := range given {
		if f.Name == "system" && demo.System != "" {
			continue // it shows as part of the demo
		}
		if f.Name == "coalition" || f.Group != nil && f.Group.Key != "Output" {
			return true
		}
	}
	return false
}

// load reads the demo from a %%salamander cell, whose argument is then the name to save it under.
func (v *demoVerb) load(c *call, lab salamander.Lab) (*salamander.Demo, error) {
	if c.cell == nil {
		return v.demoArg.load(c, lab)
	}
	if v.Name != "" {
		return nil, usage("%%%%salamander demo takes its name first, without --name")
	}
	v.Name = v.Demo
	options := &salamander.DemoOptions{Players: v.Players, Labels: v.Labels}
	systemPlays := strings.Contains(v.Players, "system") || strings.Contains(v.Players, "rules")
	if systemPlays || strings.Contains(lab.System, "[[") {
		options.System = lab.System
	}
	return salamander.ParseDemo(*c.cell, options)
}

func (r *demoRequest) text() string {
	var body map[string]any
	_ = json.Unmarshal(r.Request, &body) // the library has just written it
	var indented strings.Builder
	encoder := json.NewEncoder(&indented)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(body)
	return plots.Printable(fmt.Sprintf("\nThe request with parts %v:\n%s", r.Coalition, &indented))
}

func (f requestFlags) request(c *call, lab salamander.Lab, demo *salamander.Demo) (*demoRequest, error) {
	coalition, err := f.coalition(len(demo.Expressions))
	if err != nil {
		return nil, err
	}
	problem, warnings, err := f.problem(c, lab, demo)
	if err != nil {
		return nil, err
	}
	demo.Warnings = append(demo.Warnings, warnings...)
	var present []int // from 0
	for _, n := range coalition {
		present = append(present, n-1)
	}
	request, err := lab.Request(c.ctx, demo, present, problem, f.Seed)
	return &demoRequest{Demo: demo, Coalition: coalition, Request: request}, err
}

// coalition reads --coalition, for a demo of that many expressions. They count from 1.
func (f requestFlags) coalition(expressions int) ([]int, error) {
	numbers := []int{} // JSON shows none as [], not null
	switch cmp.Or(f.Coalition, "all") {
	case "none":
	case "all":
		for i := range expressions {
			numbers = append(numbers, i+1)
		}
	default:
		for field := range strings.SplitSeq(f.Coalition, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < 1 || n > expressions {
				return nil, usage("--coalition takes all, none, or numbers from 1 to %d joined by commas, not %q",
					expressions, field)
			}
			numbers = append(numbers, n)
		}
	}
	return numbers, nil
}

// problem returns the one to show, and the warnings about its file.
func (f requestFlags) problem(
	c *call, lab salamander.Lab, demo *salamander.Demo,
) (salamander.Problem, []result.Warning, error) {
	if f.Data == "" && f.Problem == "" {
		return salamander.Problem{Question: "{question}"}, nil, f.checkUnused()
	}
	problems, err := f.problems(c, lab, demo)
	if err != nil {
		return salamander.Problem{}, nil, err
	}
	for _, p := range problems.Rows {
		if f.Problem == "" || p.ID == f.Problem {
			return p, problems.Warnings, nil
		}
	}
	return salamander.Problem{}, nil, usage("%s has no problem with the id %q", problems.Name, f.Problem)
}
