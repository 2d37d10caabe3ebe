package dataset

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
)

// A Reading is what a user says about a file of problems. The zero value leaves everything to the file's names.
type Reading struct {
	Columns string // as in "question=Item,answer=2"
	Where   string // as in "split=test"
	SkipBad bool
	// AnyGold takes an answer as it is written, or none, for a grader other than the built-in one.
	AnyGold bool
}

// The parts of a problem that --columns can name.
const (
	roleQuestion = "question"
	roleAnswer   = "answer"
	roleContext  = "context"
	roleOptions  = "options"
	roleSolution = "solution"
	roleID       = "id"
	roleUnit     = "unit"
	roleGroup    = "group"
)

// answerRoles name the answer, and some say too how a number stands for an option.
var answerRoles = map[string]numbering{roleAnswer: unsaid, "index0": fromZero, "index1": fromOne, "value": byValue}

const allRoles = "question, answer, context, options, solution, unit, group, id, index0, index1 or value"

// A scheme is a [Reading], parsed.
type scheme struct {
	columns     map[string][]string // the paths for each role; none for a role that is to stay empty
	numbering   numbering
	where       []condition
	skipBad     bool
	anyGold     bool
	isPublished bool // its fields are known to be complete
	ofProblems  bool // and not of shots, messages or outputs
}

func (r Reading) parse() (s scheme, err error) {
	s = scheme{columns: map[string][]string{}, skipBad: r.SkipBad, anyGold: r.AnyGold, ofProblems: true}
	columns, err := splitPairs("--columns", r.Columns, "question=NAME,answer=NAME")
	if err != nil {
		return s, err
	}
	for _, c := range columns {
		if err := s.addColumn(fold(c.name), c.value); err != nil {
			return s, err
		}
	}
	s.where, err = parseWhere(r.Where)
	return s, err
}

type pair struct{ name, value string }

// splitPairs reads "a=1,b=2". A comma with no "=" after it is part of a value.
func splitPairs(flag, text, example string) (pairs []pair, _ error) {
	if text == "" {
		return nil, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		name, value, isPair := strings.Cut(part, "=")
		switch {
		case isPair && fold(name) != "":
			pairs = append(pairs, pair{strings.TrimSpace(name), value})
		case !isPair && len(pairs) > 0:
			pairs[len(pairs)-1].value += "," + part
		default:
			return nil, option.Bad("%s is %q; it must look like %s", flag, text, example)
		}
	}
	for i := range pairs {
		pairs[i].value = strings.TrimSpace(pairs[i].value)
	}
	return pairs, nil
}

func (s *scheme) addColumn(role, fields string) error {
	role = cmp.Or(map[string]string{"choices": roleOptions, "body": roleContext}[role], role)
	if numbering, ok := answerRoles[role]; ok {
		role = roleAnswer
		s.numbering = numbering
	}
	var paths []string
	for path := range strings.SplitSeq(fields, "+") {
		if path = strings.TrimSpace(path); path != "" {
			paths = append(paths, path)
		}
	}
	earlier, isRepeated := s.columns[role]
	takesSeveral := role == roleContext || role == roleOptions || role == roleQuestion
	switch {
	case usualNames(role) == nil:
		return option.Bad("--columns has no part %q; use %s", role, allRoles)
	case !takesSeveral && (isRepeated || len(paths) > 1):
		return option.Bad("--columns takes one field as the %s", role)
	case len(paths) == 0 && (role == roleQuestion || role == roleAnswer):
		return option.Bad("--columns needs a name, a dotted path or a position for the %s", role)
	case slices.Contains(paths, "0"):
		return option.Bad("--columns counts positions from 1")
	}
	s.columns[role] = append(earlier, paths...)
	return nil
}

// usualNames are those that a part is found by, without --columns. It is set under the first.
func usualNames(role string) []string {
	switch role {
	case roleQuestion:
		return questionNames
	case roleAnswer:
		return slices.Concat([]string{"answer"}, answerNames)
	case roleContext:
		return []string{chosenContext}
	case roleOptions:
		return slices.Concat(choiceNames, []string{"targetscores"})
	case roleSolution:
		return slices.Concat(solutionNames, equationNames)
	case roleID:
		return []string{"id"}
	case roleUnit:
		return []string{chosenUnit}
	case roleGroup:
		return []string{chosenGroup}
	}
	return nil
}

// paths lists the fields that the flags name.
func (s scheme) paths() (paths []string) {
	for _, role := range slices.Sorted(maps.Keys(s.columns)) {
		paths = append(paths, s.columns[role]...)
	}
	for _, c := range s.where {
		paths = append(paths, c.path)
	}
	return paths
}

// checkPaths refuses a field that no row has.
func (s scheme) checkPaths(records []Record) error {
	first := slices.IndexFunc(records, func(r Record) bool { return r.err == nil })
	for _, path := range s.paths() {
		has := func(r Record) bool {
			_, found := r.lookUp(path)
			return found
		}
		if first < 0 || slices.ContainsFunc(records, has) {
			continue
		}
		flag := "--columns"
		if slices.ContainsFunc(s.where, func(c condition) bool { return c.path == path }) {
			flag = "--where"
		}
		return option.Bad("%s names %q, and no row has that; the first has %s", flag, path, records[first].names())
	}
	return nil
}
