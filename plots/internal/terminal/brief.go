package terminal

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// Brief returns the text of a document's brief, or all of a document that has none.
func Brief(d view.Document, colour bool) string {
	b := d.Brief
	if b == nil {
		return Section(d.Section, colour)
	}
	blocks := []string{view.Printable(b.Headline), warnings(d.Warnings)}
	if texts, lead, _ := d.SplitCharts(); len(texts) == 0 && len(lead) > 0 {
		blocks = append(blocks, Chart(lead[0].Data, colour))
	}
	evidence := view.Printable(strings.Join(b.Notes, "\n"))
	if b.Table != nil {
		evidence = table(b.Table) + "\n" + evidence
	}
	return joinBlocks(append(blocks, evidence, view.Printable(b.Cost)+"\n"+next(d.Next))) + "\n"
}
