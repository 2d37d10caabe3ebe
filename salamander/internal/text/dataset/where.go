package dataset

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
)

// A condition holds for a row whose field has any of the values.
type condition struct {
	path   string
	values []string
}

func parseWhere(text string) (where []condition, _ error) {
	pairs, err := splitPairs("--where", text, "FIELD=VALUE")
	if err != nil {
		return nil, err
	}
	for _, p := range pairs {
		if strings.ContainsAny(p.name[len(p.name)-1:], "!<>~") || strings.HasPrefix(p.value, "=") {
			return nil, option.Bad("--where is %q, and it knows only =; to allow several values, write level=4,level=5", text)
		}
		i := slices.IndexFunc(where, func(c condition) bool { return fold(c.path) == fold(p.name) })
		if i < 0 {
			where = append(where, condition{p.name, []string{p.value}})
		} else {
			where[i].values = append(where[i].values, p.value)
		}
	}
	return where, nil
}

// of returns the texts that a row has in the field. A blank field has the empty one.
func (c condition) of(r Record) []string {
	value, _ := r.lookUp(c.path)
	if texts := items(value); len(texts) > 0 {
		return texts
	}
	return []string{""}
}

func (c condition) holds(r Record) bool {
	return slices.ContainsFunc(c.of(r), func(text string) bool {
		return slices.ContainsFunc(c.values, func(value string) bool { return sameValue(text, value) })
	})
}

// sameValue ignores case, the width of letters, a full stop, and the ".0" that a program may add to a whole number.
func sameValue(a, b string) bool {
	bare := func(s string) string { return strings.TrimSuffix(strings.TrimSuffix(norm.NFKC.String(s), ".0"), ".") }
	return strings.EqualFold(bare(a), bare(b))
}

// keeps reports whether a row passes --where. One that could not be taken apart does, since nothing tells otherwise.
func (s scheme) keeps(r Record) bool {
	return r.err != nil || !slices.ContainsFunc(s.where, func(c condition) bool { return !c.holds(r) })
}

// checkWhere refuses a value that no row has, and conditions that no row meets together.
func (s scheme) checkWhere(records []Record) error {
	records = lists.Filter(records, func(r Record) bool { return r.err == nil })
	if len(records) == 0 {
		return nil
	}
	for _, c := range s.where {
		for _, value := range c.values {
			if !slices.ContainsFunc(records, condition{c.path, []string{value}}.holds) {
				return option.Bad("--where %s=%s matches no row; that field holds %s", c.path, value, c.examples(records))
			}
		}
	}
	if !slices.ContainsFunc(records, s.keeps) {
		return option.Bad("no row meets all the conditions of --where")
	}
	return nil
}

// examples lists the first few values of the field.
func (c condition) examples(records []Record) string {
	const most = 8
	var seen []string
	for _, r := range records {
		text := c.of(r)[0]
		quoted := strconv.Quote(string(lists.First([]rune(text), 30)))
		if slices.Contains(seen, quoted) {
			continue
		}
		if len(seen) == most {
			return strings.Join(seen, ", ") + " and more"
		}
		seen = append(seen, quoted)
	}
	return strings.Join(seen, ", ")
}
