package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// attachments are what a report holds in place of its result: the prompts that its commands read.
type attachments struct {
	files   []view.File
	renames []string // pairs of a command's words for a part of the result, and for its file
}

func attachmentsOf(r salamander.Result) (attachments, error) {
	var a attachments
	demos, words := promptsOf(r), []string{resultFile}
	name := func(int) string { return "prompt.json" }
	switch r := r.(type) {
	case *salamander.Refinement:
		words = []string{resultFile + " --original"}
	case *salamander.Comparison, *salamander.Ranking, *salamander.Correlation:
		words = nil
		for i := range demos {
			words = append(words, heldDemo(i))
		}
		name = func(i int) string { return fmt.Sprintf("prompt-%d.json", i+1) }
	case *salamander.Trace:
		if r.Given {
			a.add("--text="+resultFile, "--text=solution.txt", view.File{Name: "solution.txt", Data: []byte(r.Text)})
		}
	}
	for i, d := range demos {
		if d == nil {
			continue
		}
		bare := *d
		bare.Source = ""
		data, err := salamander.MarshalResult(&bare)
		if err != nil {
			return a, err
		}
		a.add(words[i], name(i), view.File{Name: name(i), Data: data})
	}
	return a, nil
}

// promptsOf returns the demos that a run was given.
func promptsOf(r salamander.Result) (demos []*salamander.Demo) {
	switch r := r.(type) {
	case *salamander.Attribution:
		demos = append(demos, r.Demo)
	case *salamander.Convergence:
		demos = append(demos, r.Demo)
	case *salamander.Decisions:
		demos = append(demos, r.Demo)
	case *salamander.Evaluation:
		demos = append(demos, r.Demo)
	case *salamander.Perturbation:
		demos = append(demos, r.Attribution.Demo)
	case *salamander.Refinement:
		demos = append(demos, r.Original)
	case *salamander.Trace:
		demos = append(demos, r.Demo)
	case *salamander.Comparison:
		for _, side := range r.Sides {
			demos = append(demos, side.Demo)
		}
	case *salamander.Correlation:
		demos = r.Given
	case *salamander.Ranking:
		demos = r.Given
	}
	return demos
}

func (a *attachments) add(old, words string, f view.File) {
	a.files = append(a.files, f)
	a.renames = append([]string{" " + old, " " + words}, a.renames...) // so that #10 is tried before #1
}

// command makes a command read the files.
func (a attachments) command(line string) string {
	return strings.NewReplacer(a.renames...).Replace(line)
}

// next does the same for a next step. One that needs more of the result is left to whoever has that.
func (a attachments) next(n *view.Next) *view.Next {
	if !readsResult(n) {
		return n
	}
	next := *n
	next.Command = a.command(n.Command)
	if readsResult(&next) || strings.HasPrefix(n.Command, "salamander show ") {
		next.Command = n.Command
		next.Note = "This is for whoever made the report: for " + resultFile + ", put the result's name or file."
		return &next
	}
	next.Text = strings.Replace(n.Text, savedAs(n.Command), "", 1)
	next.Note = "First save the files at the foot of this page."
	return &next
}
