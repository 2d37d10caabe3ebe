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

func (a *Attribution) find() Finding {
	scope, noun := "On "+problems(a.Data.Used)+", ", a.Demo.Noun()
	if a.Responded == 0 {
		return Finding{Headline: scope + "no " + noun + " made any difference."}
	}
	if len(a.With(Open)) == len(a.Expressions) {
		return Finding{Headline: scope + "no " + noun + " is shown to help or hurt: every one is still open."}
	}
	clauses := slices.Concat(
		a.clause(Helps, "helps", "help"),
		a.clause(Hurts, "hurts", "hurt"),
		a.clause(Negligible, "is negligible", "are negligible"),
		a.clause(Open, "is still open", "are still open"),
	)
	return Finding{Headline: scope + strings.Join(clauses, "; ") + ".", Detail: a.advice()}
}

// NamePlayers lists some players, as in "steps 1, 3", or counts them if they are many.
func (d *Demo) NamePlayers(players []int) string {
	const mostListed = 12
	if len(players) > mostListed {
		return words.Count(len(players), d.Noun())
	}
	return words.Numbered(d.Noun(), players)
}

// clause is empty if no player has the decision.
func (a *Attribution) clause(decision, singular, plural string) []string {
	players := a.With(decision)
	switch len(players) {
	case 0:
		return nil
	case 1:
		return []string{a.Demo.NamePlayers(players) + " " + singular}
	}
	return []string{a.Demo.NamePlayers(players) + " " + plural}
}

func (a *Attribution) advice() string {
	var advice []string
	if helping := a.With(Helps); helping != nil {
		advice = append(advice, "Keep "+a.quote(helping)+".")
	}
	if hurting := a.With(Hurts); hurting != nil {
		advice = append(advice, "Change or remove "+a.quote(hurting)+".")
	}
	negligible := a.With(Negligible)
	if negligible != nil {
		advice = append(advice, fmt.Sprintf("Negligible means within ±%g.", a.Within))
	}
	if len(negligible) > 1 { // small values can add up, and two players can stand in for each other
		advice = append(advice, "Before you drop many negligible ones at once, check the shorter prompt with evaluate.")
	}
	return sentences(advice...)
}

func (a *Attribution) quote(players []int) string {
	const mostQuoted = 2
	if len(players) > mostQuoted {
		return a.Demo.NamePlayers(players)
	}
	return words.List(lists.Map(players, func(i int) string { return "“" + words.Excerpt(a.Expressions[i].Text) + "”" }))
}
