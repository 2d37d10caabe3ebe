package notebook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Use hands out the notebook's defaults, and remembers which were asked for.
// Values that cannot be read count as zero, since `use` has checked them.
type Use struct {
	defaults map[string]string
	left     map[string]bool
	taken    []string
}

// NewUse reads the notebook's defaults.
func NewUse() *Use {
	u := &Use{defaults: Defaults(), left: map[string]bool{}}
	for flag := range u.defaults {
		u.left[flag] = flag != "scale" && flag != "results" // these are read where they are needed
	}
	return u
}

// Has reports whether the notebook has given a flag a value.
func (u *Use) Has(flag string) bool { return u.defaults[flag] != "" }

// Pass leaves out flags that have no bearing on a call.
func (u *Use) Pass(flags ...string) {
	for _, flag := range flags {
		delete(u.left, flag)
	}
}

// take returns a flag's value for a field that is unset, and else "".
func (u *Use) take(flag string, unset bool) string {
	u.Pass(flag)
	if !unset || !u.Has(flag) {
		return ""
	}
	u.taken = append(u.taken, flag)
	return u.defaults[flag]
}

// Fill gives a field that is zero the value of a flag.
func Fill[T string | bool | int | float64 | time.Duration](u *Use, flag string, field *T) {
	var zero T
	text := u.take(flag, *field == zero)
	if text == "" {
		return
	}
	switch field := any(field).(type) {
	case *string:
		*field = text
	case *time.Duration:
		*field, _ = time.ParseDuration(text)
	default:
		_ = json.Unmarshal([]byte(text), field)
	}
}

// FillRetries is [Fill] for a count in which 0 means the default, and -1 none.
func (u *Use) FillRetries(field *int) {
	if n, err := strconv.Atoi(u.take("retries", *field == 0)); err == nil {
		*field = cmp.Or(n, -1)
	}
}

// FillBody is [Fill] for the fields to add to each request.
func (u *Use) FillBody(field *map[string]any) {
	if text := u.take("extra-body", *field == nil); text != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber() // so that numbers are sent as they were written
		_ = decoder.Decode(field)
	}
}

// FillPrice is [Fill] for the parts of a price, which go together.
func (u *Use) FillPrice(parts ...*float64) {
	unset := !slices.ContainsFunc(parts, func(part *float64) bool { return *part != 0 })
	text := u.take("price", unset)
	if text == "" {
		return
	}
	texts := strings.Split(text, ",")
	for i := range min(len(parts), len(texts)) {
		*parts[i], _ = strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(texts[i]), "$"), 64)
	}
}

// Summary says which defaults were taken, and which nothing asked for.
func (u *Use) Summary() string {
	var sentences []string
	if len(u.taken) > 0 {
		sentences = append(sentences, "From `use`, this Lab takes "+flagList(u.taken)+".")
	}
	left := slices.DeleteFunc(slices.Collect(maps.Keys(u.left)), func(flag string) bool { return !u.left[flag] })
	if len(left) > 0 {
		sentences = append(sentences, "A Go call does not take "+flagList(left)+" from `use`, only from its own arguments.")
	}
	return strings.Join(sentences, " ")
}

func flagList(flags []string) string {
	return "--" + strings.Join(slices.Sorted(slices.Values(flags)), ", --")
}

var announced sync.Once

// Announce prints the summary, once in a cell.
func (u *Use) Announce() {
	if summary := u.Summary(); summary != "" {
		announced.Do(func() { fmt.Fprintln(os.Stderr, summary) })
	}
}
