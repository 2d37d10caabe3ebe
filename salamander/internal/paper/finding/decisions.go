package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
)

// An Attribution is the decisions on a demo's players.
type Attribution struct {
	Problems int
	Varied   bool // any problem's reward differed between coalitions
	Noun     string
	Within   float64 // 0 if no player could be negligible
	Players  []Player
}

// A Player is one player's mean value.
type Player struct {
	Text     string
	Mean     float64
	Decision sequential.Decision
}

func (a Attribution) String() string {
	scope := "On " + problems(a.Problems) + ", "
	if !a.Varied {
		return scope + "no " + a.Noun + " made any difference."
	}
	helping, hurting, negligible := a.with(sequential.Helps), a.with(sequential.Hurts), a.with(sequential.Negligible)
	open := lists.Filter(lists.Indices(len(a.Players)), func(i int) bool {
		return !a.Players[i].Decision.HasSign() && a.Players[i].Decision != sequential.Negligible
	})
	if len(open) == len(a.Players) {
		return scope + "no " + a.Noun + " is shown to help or hurt: every one is still open."
	}
	within := fmt.Sprintf(" negligible, within ±%g", a.Within)
	clauses := slices.Concat(
		a.clause(helping, "helps", "help"),
		a.clause(hurting, "hurts", "hurt"),
		a.clause(negligible, "is"+within, "are"+within),
		a.clause(open, "is still open", "are still open"),
	)
	return scope + strings.Join(clauses, "; ") + "." + a.advice(helping, hurting, negligible)
}

func (a Attribution) with(d sequential.Decision) []int {
	return lists.Filter(lists.Indices(len(a.Players)), func(i int) bool { return a.Players[i].Decision == d })
}

// name lists players, or counts them if they are many.
func (a Attribution) name(players []int) string {
	const mostListed = 12
	if len(players) > mostListed {
		return words.Count(len(players), a.Noun)
	}
	return words.Numbered(a.Noun, players)
}

// clause is empty if there are no such players.
func (a Attribution) clause(players []int, singular, plural string) []string {
	switch len(players) {
	case 0:
		return nil
	case 1:
		return []string{a.name(players) + " " + singular}
	}
	return []string{a.name(players) + " " + plural}
}

func (a Attribution) advice(helping, hurting, negligible []int) string {
	advice := ""
	if len(helping) > 0 {
		advice += " Keep " + a.quote(helping) + "."
	}
	if len(hurting) > 0 {
		advice += " Change or remove " + a.quote(hurting) + "."
	}
	if len(negligible) > 1 { // small values can add up, and two players can stand in for each other
		advice += " Before you drop many negligible ones at once, check the shorter prompt with evaluate."
	}
	return advice
}

func (a Attribution) quote(players []int) string {
	const mostQuoted = 2
	if len(players) > mostQuoted {
		return a.name(players)
	}
	return words.List(lists.Map(players, func(i int) string { return "“" + words.Excerpt(a.Players[i].Text) + "”" }))
}
