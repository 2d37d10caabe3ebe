package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// Finding states the result in plain sentences.
func (a *Attribution) Finding() string { return FindingOf(a).String() }

// These sentences go with advice on several parts, since each removal is measured with all the others in place.
const (
	OneAtATime   = "Each was tested with the others in place, so remove one, and then run this again."
	NotAllAtOnce = "That does not show that they can all go."
)

func (a *Attribution) find() Finding {
	scope := "On " + problems(a.Data.Used) + ", "
	if a.Responded == 0 {
		return Finding{Headline: scope + "no " + a.Noun() + " made any difference."}
	}
	if len(a.WithStanding(Open)) == len(a.Expressions) {
		return Finding{Headline: scope + "no " + a.Noun() + " is shown to help or hurt: every one is still open."}
	}
	clauses := slices.Concat(
		a.clause(Remove, "remove %s", "remove one of %s"),
		a.clause(Keep, "keep %s", "keep %s"),
		a.clause(Optional, "%s is optional", "any one of %s is optional"),
		a.clause(Helps, "%s helps", "%s help"),
		a.clause(Hurts, "%s hurts", "%s hurt"),
		a.clause(Negligible, "%s is negligible", "%s are negligible"),
		a.clause(Open, "%s is still open", "%s are still open"),
	)
	return Finding{Headline: scope + strings.Join(clauses, "; ") + ".", Detail: a.detail()}
}

// clause is empty if no part has the standing.
func (a *Attribution) clause(standing, singular, plural string) []string {
	parts := a.WithStanding(standing)
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf(singular, a.Name(parts...))}
	}
	return []string{fmt.Sprintf(plural, a.Name(parts...))}
}

func (a *Attribution) detail() string {
	const mostQuoted = 2
	var detail []string
	for _, i := range lists.First(slices.Concat(a.WithStanding(Remove), a.WithStanding(Keep)), mostQuoted) {
		e := a.Expressions[i]
		detail = append(detail,
			fmt.Sprintf("Without “%s”, accuracy changes by %s.", words.Excerpt(e.Text), e.Removal.Estimate().Points()))
	}
	if len(a.WithStanding(Remove)) > 1 {
		detail = append(detail, OneAtATime)
	}
	small := len(a.WithStanding(Optional)) + len(a.WithStanding(Negligible))
	if small > 0 {
		detail = append(detail, fmt.Sprintf("The margin is ±%g.", a.Within))
	}
	if small > 1 {
		detail = append(detail, "Several are each within it.", NotAllAtOnce)
	}
	return sentences(append(detail, a.Disagreements()...)...)
}
