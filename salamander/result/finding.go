package result

import (
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
)

// A Finding is what a result's figures show, in plain sentences, and no more than they show.
type Finding struct {
	// Caveat, if not empty, limits all the rest.
	Caveat string
	// Headline is the answer, in one sentence. Detail has the figures behind it, and may be empty.
	Headline, Detail string
}

func (f Finding) String() string { return sentences(f.Caveat, f.Headline, f.Detail) }

// FindingOf returns a result's finding. It is zero for a result that is no study, such as a plan.
func FindingOf(r Result) Finding {
	finder, ok := r.(interface{ find() Finding })
	if !ok {
		return Finding{}
	}
	if err := Check(r); err != nil {
		return Finding{Headline: fmt.Sprintf("There is no finding, since %v.", err)}
	}
	f := finder.find()
	if study, ok := r.(Study); ok && study.Account().LeftOut.IsMany() {
		f.Caveat = fmt.Sprintf("%.0f%% of the problems could not be evaluated, so what follows holds only for the rest.",
			100*study.Account().LeftOut.Share)
	}
	return f
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(lists.Filter(all, func(s string) bool { return s != "" }), " ")
}

func problems(n int) string { return words.Count(n, "problem") }

func heldOutProblems(n int) string { return words.Count(n, "held-out problem") }

func count[T any](list []T, matches func(T) bool) int { return len(lists.Filter(list, matches)) }
