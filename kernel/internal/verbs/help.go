package verbs

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
)

var helpOptions = kong.HelpOptions{
	Compact: true, NoExpandSubcommands: true, FlagsLast: true, WrapUpperBound: 110,
	ValueFormatter: kong.DefaultHelpValueFormatter,
}

// printBriefHelp answers --help. A verb that has a brief tag shows only the flags which that lists.
func printBriefHelp(options kong.HelpOptions, line *kong.Context) error {
	verb := line.Selected()
	if verb == nil {
		return kong.DefaultHelpPrinter(options, line)
	}
	for _, flag := range line.Model.Flags {
		flag.Hidden = true
	}
	brief := splitList(verb.Tag.Get("brief"))
	if len(brief) == 0 {
		return kong.DefaultHelpPrinter(options, line)
	}
	all := verb.Flags
	defer func() { verb.Flags = all }() // the parser goes on after this
	verb.Flags = nil
	for _, name := range brief {
		flag := all[slices.IndexFunc(all, func(f *kong.Flag) bool { return f.Name == name })]
		flag.Group = nil
		verb.Flags = append(verb.Flags, flag)
	}
	if err := kong.DefaultHelpPrinter(options, line); err != nil {
		return err
	}
	_, err := fmt.Fprintf(line.Stdout, "\n--help-all shows %d more flags.\n", len(all)-len(brief))
	return err
}

type helpAllFlag bool

// BeforeReset is kong's hook for a flag that answers at once, whatever else the line lacks.
func (helpAllFlag) BeforeReset(line *kong.Context) error {
	defer line.Exit(0)
	return kong.DefaultHelpPrinter(helpOptions, line)
}
