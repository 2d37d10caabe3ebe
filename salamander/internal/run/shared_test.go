package run

import (
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

func TestWhatIsSharedEndsBeforeTheFirstField(t *testing.T) {
	problem := dataset.Problem{Question: "Six?", Fields: map[string]any{"name": "Be"}}
	for text, want := range map[string]string{
		"Be brief.\nBe kind.\n{question}":     "Be brief.\nBe kind.\n",
		"Be brief.\nHelp {name}.\n{question}": "Be brief.\n",
	} {
		d, err := prompt.Parse(text, "")
		if err != nil {
			t.Fatal(err)
		}
		p := &Prompter{Model: model.Abilities{Chat: true}}
		filled := problem.Fill(p.template(d))
		if got := p.shared(Trial{Demo: d}, filled, p.request(filled, "").Messages); got != len(want) {
			t.Errorf("%q shares %d bytes, want %d", text, got, len(want))
		}
	}
}
