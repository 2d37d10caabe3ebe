package sample

import (
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// Groups numbers the groups of some problems from 0, in the order of their first appearance.
// Related problems, which a model is likely to get right or wrong together, count as one.
func Groups(problems []Problem) stats.Groups {
	return stats.GroupsOf(lists.Map(problems, func(p Problem) string { return p.Group }))
}

// Cover returns the record of a study that used problems in these groups.
func Cover(r Record, groups stats.Groups) Record {
	r.Used, r.Groups = len(groups), countIfFewer(groups)
	return r
}

// countIfFewer is the number of groups, or 0 if each is one problem.
func countIfFewer(groups stats.Groups) int { return groups.Count() % max(1, len(groups)) }

// relate finds the groups of a whole data set, in its own order. It sets each problem's Group to the id of the first
// in its group, or to "" if it is alone.
//
// Problems are related if they share a passage or a named group, or are wordings of one problem.
func relate(all []Problem) {
	facts := factsOf(all)
	groups := newPartition(len(all))
	closed := make([]bool, len(all)) // no wording joins it to another group
	for _, members := range passages(all) {
		// Passages that differ in a name alone can each be asked the same questions, and are still different passages.
		isVaried := slices.ContainsFunc(members, func(k int) bool { return facts[k] != facts[members[0]] })
		for _, k := range members {
			groups.join(members[0], k)
			closed[k] = isVaried
		}
	}
	for k, p := range all {
		if closed[k] || p.Group == p.ID {
			facts[k] = ""
		}
	}
	for _, members := range sharing(facts) {
		joinWordings(all, members, groups)
	}
	for k := range all {
		all[k].Group = ""
		if first := groups.first(k); first != k {
			all[k].Group, all[first].Group = all[first].ID, all[first].ID
		}
	}
}

// passages lists the problems of each passage or named group. One that all of them have is in effect a part of the
// prompt, and relates none.
func passages(all []Problem) [][]int {
	named := sharing(lists.Map(all, func(p Problem) string { return p.Group }))
	pasted := sharing(lists.Map(all, pastedPassage))
	return slices.Concat(
		lists.Filter(named, func(members []int) bool { return len(members) < len(all) }),
		// A text that starts many of the questions is more likely an instruction.
		lists.Filter(pasted, func(members []int) bool { return 4*len(members) <= len(all) }))
}

// pastedPassage is what comes before a question's last sentence, if that is long and holds several numbers.
func pastedPassage(p Problem) string {
	const leastBytes, leastNumbers = 120, 3
	text := strings.TrimRight(p.asked, ".?! \n")
	text = text[:max(0, strings.LastIndex(text, ". "), strings.LastIndex(text, "\n"))]
	if p.Group != "" || len(text) < leastBytes || len(numbersIn(text)) < leastNumbers {
		return ""
	}
	return text
}

// sharing lists the places of each key that is there more than once, other than "".
func sharing(keys []string) [][]int {
	groups := stats.GroupsOf(keys)
	members := make([][]int, groups.Count())
	for k, group := range groups {
		members[group] = append(members[group], k)
	}
	return lists.Filter(members, func(places []int) bool { return len(places) > 1 })
}

// A partition is a union-find forest, in which the root of a set is its least member.
type partition []int

func newPartition(n int) partition { return lists.Indices(n) }

func (p partition) first(k int) int {
	for p[k] != k {
		p[k] = p[p[k]]
		k = p[k]
	}
	return k
}

func (p partition) join(j, k int) {
	j, k = p.first(j), p.first(k)
	p[max(j, k)] = min(j, k)
}
