package verbs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

type useVerb struct {
	Reset bool `help:"Forget the earlier defaults first."`
	dataFlag
	sampleFlags
	labFlags
	methodFlags
	withinFlag
	splitFlags
}

// isSize reports whether a flag sets an estimator's cost. Such flags exclude each other,
// so a line's own replace all of the defaults.
func isSize(flag string) bool {
	return flag == "estimator" || flag == "samples" || flag == "budget" || flag == "within"
}

func hasSize(flags []*kong.Flag) bool {
	return slices.ContainsFunc(flags, func(f *kong.Flag) bool { return isSize(f.Name) })
}

// notebookDefaults are flags' texts, by name.
type notebookDefaults map[string]string

// checkData reads the default data, if the line changed that or the way to read it.
func (d notebookDefaults) checkData(c *call, lab salamander.Lab) error {
	if !c.gave("data") && !slices.ContainsFunc(readingNames, c.gave) {
		return nil
	}
	reading := readingFlags{
		Columns: []string{d["columns"]},
		Where:   []string{d["where"]},
		SkipBad: d["skip-bad"] == "true",
	}
	_, err := reading.loadSets(c, lab, d["data"])
	return err
}

// update takes a line's flags as defaults, but for those of the endpoint.
func (d notebookDefaults) update(c *call) error {
	if hasSize(c.given) {
		maps.DeleteFunc(d, func(name, _ string) bool { return isSize(name) })
	}
	if slices.ContainsFunc(notWithin, c.gave) {
		delete(d, "within") // or it would override them
	}
	for flag, excluded := range excludes {
		if c.gave(flag) {
			delete(d, excluded)
		}
	}
	if slices.ContainsFunc(c.given, func(f *kong.Flag) bool { return f.Name == "data" && flagText(f) != d["data"] }) {
		maps.DeleteFunc(d, func(name, _ string) bool { return slices.Contains(readingNames, name) })
	}
	for _, flag := range c.given {
		value := flagText(flag)
		if choices := choicesOf(flag.Value); len(choices) > 0 && !slices.Contains(choices, value) {
			return usage("--%s is %q; use one of %s", flag.Name, value, strings.Join(choices, ", "))
		}
		switch {
		case slices.Contains([]string{"reset", "url", "model", "header"}, flag.Name):
		case value == "" || flag.IsBool() && value == "false":
			delete(d, flag.Name)
		default:
			d[flag.Name] = value
		}
	}
	return nil
}

func (v *useVerb) Run(c *call) error {
	if _, isMagic := c.screen.(notebook); !isMagic {
		return usage("use sets a notebook's defaults; in a shell, set SALAMANDER_URL and SALAMANDER_MODEL")
	}
	lab, err := v.lab(c)
	if err := cmp.Or(checkWithin(c), err); err != nil {
		return err
	}
	settings := c.settings
	if v.Reset || c.afresh {
		settings = newSettings()
	}
	for _, flag := range c.forget {
		settings.forget(flag)
	}
	defaults, endpoint := notebookDefaults(settings.Defaults), &settings.Endpoint
	if v.URL != "" && v.URL != endpoint.URL {
		settings.forget("url")
		endpoint.URL = v.URL
	}
	endpoint.Model = cmp.Or(v.Model, endpoint.Model)
	if len(lab.Header) > 0 {
		endpoint.Header = lab.Header
	}
	if err := defaults.update(c); err != nil {
		return err
	}
	// An earlier line's price may be the one that --max-cost needs.
	lab.Price, _ = priceFlag{defaults["price"]}.price()
	lab.Grader, lab.Judge = defaults["grader"], defaults["judge"] // which decide what the data may hold
	if err := lab.Check(); err != nil {
		return err
	}
	if err := defaults.checkData(c, lab); err != nil {
		return err
	}

	if err := salamander.NotebookFolder(c.session).Ready(); err != nil {
		c.screen.note("Studies cannot start yet: " + err.Error())
	}
	if err := settings.Write(c.session); err != nil {
		return err
	}
	return c.screen.text(plots.Printable("Defaults: " + cmp.Or(settings.String(), "none") + "\n"))
}

func flagText(flag *kong.Flag) string {
	switch value := flag.Target.Interface().(type) {
	case *int:
		return fmt.Sprint(*value)
	case []string:
		return strings.Join(value, ",")
	default:
		return fmt.Sprint(value)
	}
}
