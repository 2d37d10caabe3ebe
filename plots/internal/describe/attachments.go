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
	source  string   // the word for the only prompt in a next step's command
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
		if len(held) == 1 {
			a.source = command{sourceOf(one.Demo)}.String()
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

// next does the same for a next step. The page itself has what export or show would give.
func (a attachments) next(n *view.Next) *view.Next {
	if n == nil {
		return nil
	}
	line := n.Command
	for _, verb := range []string{"salamander attribute ", "salamander refine "} {
		if rest, ok := strings.CutPrefix(line, verb+a.source+" "); ok && a.source != resultFile {
			line = verb + a.files[0].Name + " " + rest
		}
	}
	switch line = a.command(line); {
	case strings.HasPrefix(n.Command, "salamander export "+resultFile):
		return &view.Next{Text: "Copy the new prompt from its box below."}
	case strings.HasPrefix(n.Command, "salamander show "):
		return &view.Next{Text: "Read the traces under “In detail”."}
	case line == n.Command:
		return n
	}
	return &view.Next{
		Text: strings.Replace(n.Text, savedAs(n.Command), "", 1), Command: line,
		Note: "First save the files under “To repeat this run”.",
	}
}
