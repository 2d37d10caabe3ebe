package describe

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// resultFile stands for the demo in a command, since the result holds its exact text and players.
const resultFile = "result.json"

// A command is the words of a command line that repeats a run.
type command []string

func newCommand(verb string, arguments ...string) command {
	return append(command{"salamander", verb}, arguments...)
}

func (c *command) add(words ...string) { *c = append(*c, words...) }

// flag adds a flag with its value.
func (c *command) flag(name string, value any) { c.add("--"+name, fmt.Sprint(value)) }

// setting adds a flag with its value as one word, unless the value was not set.
func (c *command) setting(name string, value any) {
	if text := fmt.Sprint(value); text != "" && text != "0" && text != "NaN" {
		c.add("--" + name + "=" + text)
	}
}

// heldDemo stands for one of the demos that a result holds, by its index.
func heldDemo(i int) string { return fmt.Sprint(resultFile, "#", i+1) }

// demos adds those that a result holds, or else the names of those that it measured, and then the design.
func (c *command) demos(held []*result.Demo, measured []result.DemoMetrics, d result.Design) {
	for i := range held {
		c.add(heldDemo(i))
		d.Players = "" // each has its own
	}
	if len(held) == 0 {
		for _, demo := range measured {
			c.add(demo.Name)
		}
	}
	c.design(d)
}

func rankCommand(r *result.Ranking) string {
	var measured []result.DemoMetrics
	for _, d := range r.Demos {
		measured = append(measured, d.DemoMetrics)
	}
	c := newCommand("rank")
	c.demos(r.Given, measured, r.Design)
	return c.line(r.Run)
}

func (c *command) design(d result.Design) {
	c.flag("reward", d.Reward)
	if d.Within > 0 {
		c.flag("within", d.Within)
	} else {
		c.flag("estimator", d.Estimator)
	}
	if d.Scale != "" {
		c.flag("scale", d.Scale)
	}
	if d.Samples > 0 {
		c.flag("samples", d.Samples)
	}
	if d.Budget > 0 {
		c.flag("budget", d.Budget)
	}
	if d.HeldOut > 0 {
		c.flag("held-out", d.HeldOut)
	}
	if d.Players != "" {
		c.flag("players", d.Players)
	}
	if d.Results != "" {
		c.flag("results", d.Results)
	}
	if d.SameProblems {
		c.add("--same-problems")
	}
}

// line ends the command with the settings that every run has, and quotes it for a shell.
func (c command) line(r result.Run) string {
	c.setting("data", r.Data.Name)
	c.setting("columns", r.Data.Columns)
	c.setting("where", r.Data.Where)
	if r.Data.SkipBad {
		c.add("--skip-bad")
	}
	c.setting("limit", r.Data.Limit)
	c.setting("skip", r.Data.Skip)
	c.setting("shard", r.Data.Shard)
	c.setting("seed", r.Seed)
	c.endpoint(r.Endpoint)
	c.decoding(r.Decoding)
	return c.String()
}

// String quotes the command for a shell.
func (c command) String() string { return shellquote.Join(c...) }

func (c *command) price(p result.Price) {
	switch {
	case p.CachedPrompt > 0:
		c.setting("price", fmt.Sprintf("%g,%g,%g", p.Prompt, p.Completion, p.CachedPrompt))
	case p != result.Price{}:
		c.setting("price", fmt.Sprintf("%g,%g", p.Prompt, p.Completion))
	}
}

func (c *command) endpoint(e result.Endpoint) {
	if e.URL == "batch" {
		c.add("--offline")
	} else {
		c.setting("url", e.URL)
	}
	model := e.Model
	if e.URL == "local" { // its identity is the name that it was asked for by, and a hash
		model, _, _ = strings.Cut(e.Identity, "@sha256:")
		model = strings.TrimPrefix(model, elided)
	}
	if !strings.HasPrefix(model, elided) { // another server has its own path, and seldom a second model
		c.setting("model", model)
	}
	c.setting("api", e.API)
	c.setting("cache-tag", e.CacheTag)
}

func (c *command) decoding(d result.Decoding) {
	c.setting("system", d.System)
	c.setting("shots-as", d.ShotsAs)
	c.setting("absent", d.Absent)
	c.setting("temperature", d.Temperature)
	if !d.Grows {
		c.setting("max-tokens", d.MaxTokens)
	}
	c.setting("reasoning", d.Reasoning)
	c.setting("answer-field", d.AnswerField)
	c.setting("tolerance", d.Tolerance)
	// A result may come from anyone, so it has no say in what is run, or where a key goes.
	if name := d.Grader.Name; strings.HasPrefix(name, "--judge") {
		c.add("--judge=FILE", "--judge-url=URL", "--judge-model=NAME")
	} else if name != "" {
		c.add("--grader=COMMAND")
	}
	if len(d.ExtraBody) > 0 {
		body, _ := json.Marshal(d.ExtraBody) // it was read from JSON, or has been sent as such
		c.setting("extra-body", string(body))
	}
}
