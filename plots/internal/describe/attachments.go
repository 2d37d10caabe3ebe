package describe

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// attachments are what a report holds in place of its result: the prompts that its commands read.
type attachments struct {
	files   []view.File
	renames []string // pairs of a command's words for a part of the result, and for its file
}

func attachmentsOf(r result.Result) (a attachments, err error) {
	held, words := result.HeldDemos(r), resultFile
	switch r := r.(type) {
	case *result.Demo: // no command reads the demo
		held = nil
	case *result.Choice:
		if held = nil; r.Prompt != nil {
			held = []result.HeldDemo{{Demo: r.Prompt}}
		}
	case *result.Refinement:
		held, words = []result.HeldDemo{{Demo: r.Original}}, resultFile+" --original"
	case *result.Trace:
		if r.Given {
			a.add("--text="+resultFile, "--text=solution.txt", view.File{Name: "solution.txt", Data: []byte(r.Text)})
		}
	}
	for i, one := range held {
		file, bare := view.File{Name: "prompt.json"}, *one.Demo
		if len(held) > 1 {
			words, file.Name = heldDemo(i), fmt.Sprintf("prompt-%d.json", i+1)
		}
		bare.Source = ""
		if file.Data, err = salamander.MarshalResult(&bare); err != nil {
			return a, err
		}
		a.add(words, file.Name, file)
	}
	return a, nil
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
