// Package verbs is the one grammar of the command line and the magics.
package verbs

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
	_ "github.com/salamander-cot/gonb-salamander/salamander/tables" // xlsx and Parquet
)

type grammar struct {
	Version kong.VersionFlag `help:"Print the version."`

	Quickstart quickstartVerb `cmd:"" help:"Set everything up and run a first real attribution."`
	Lab        labVerb        `cmd:"" help:"Set up JupyterLab and open it on the notebooks."`
	Install    installVerb    `cmd:"" help:"Add the kernel to your own Jupyter."`
	Use        useVerb        `cmd:"" help:"Set a notebook's default endpoint, model and data."`
	Doctor     doctorVerb     `cmd:"" help:"Check the set-up and what an endpoint supports."`
	Demo       demoVerb       `cmd:"" help:"Show a demo's expressions, and the request for any coalition."`
	Evaluate   evaluateVerb   `cmd:"" help:"Compare a demo's accuracy with its whiteboard's and with no demo's."`
	Grade      gradeVerb      `cmd:"" help:"Grade a file of model outputs."`
	Attribute  attributeVerb  `cmd:"" help:"Compute each expression's Shapley value, and CoSP."`
	Trace      traceVerb      `cmd:"" help:"Find the steps of the model's own solution that won or lost its answer."`
	Converge   convergeVerb   `cmd:"" help:"Show how the estimators approach a demo's exact values."`
	Suite      suiteVerb      `cmd:"" help:"List the seeded demos of the paper's experiments."`
	Correlate  correlateVerb  `cmd:"" help:"Correlate CoSP, SSV and NoE with accuracy over suites of demos."`
	Rank       rankVerb       `cmd:"" help:"Rank demos by CoSP, then test the ranking on other problems."`
	Perturb    perturbVerb    `cmd:"" help:"Alter a demo's highest and lowest expression, and measure accuracy."`
	Refine     refineVerb     `cmd:"" help:"Find a more accurate or a shorter prompt, and test it on held-out problems."`
	Choose     chooseVerb     `cmd:"" help:"Find the best shots of a pool, and test them against random ones."`
	Export     exportVerb     `cmd:"" help:"Write a demo for another tool, or a result's numbers as CSV."`
	Compare    compareVerb    `cmd:"" help:"Tell whether a prompt or a model is more accurate than another."`
	Show       showVerb       `cmd:"" help:"Display a saved result, or the replies behind one of its values."`
	Report     reportVerb     `cmd:"" help:"Write a result as an HTML report, a figure or a table."`
	Cache      cacheVerb      `cmd:"" help:"Look after the stored replies."`
	Batch      batchVerb      `cmd:"" help:"Write a study's missing requests as a batch file, and read the replies back."`
	Fetch      fetchVerb      `cmd:"" help:"Download what is needed before going offline."`
}

// A call is what a verb runs with.
type call struct {
	ctx    context.Context
	screen screen
	given  []*kong.Flag // on the line itself

	// In a notebook: the kernel's folder, and the body of a %%salamander cell.
	session  string
	cell     *string
	settings Settings // that use has left
	taken    []string // the flags that got their values from those
	afresh   bool     // as in [Magic]
}

// gave reports whether a flag is on the line itself, as opposed to a notebook's default.
func (c *call) gave(name string) bool {
	return slices.ContainsFunc(c.given, func(f *kong.Flag) bool { return f.Name == name })
}

// has reports whether a flag is on the line, or came from a notebook's defaults.
func (c *call) has(name string) bool { return c.gave(name) || slices.Contains(c.taken, name) }

// A screen is where a verb's output goes.
type screen interface {
	result(salamander.Result) error
	// text is output as it stands, such as JSON.
	text(string) error
	// note is a remark that is no part of the output.
	note(string)
	progress(salamander.Progress)
}

type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	t := newTerminal(stdout, stderr)
	// A notebook's "!salamander" has the notebook's settings, as its magics do.
	err := execute(&call{ctx: ctx, screen: t, session: os.Getenv("SALAMANDER_SESSION")}, args, stdout)
	code, message := outcome(ctx, err)
	t.endProgress()
	if message != "" {
		t.note("salamander: " + message)
	}
	return code
}

func newParser(help io.Writer, exit func(int), settings *Settings) (*kong.Kong, error) {
	return kong.New(new(grammar),
		kong.Name("salamander"),
		kong.Description("Find which calculations in a few-shot maths prompt help a language model. "+
			"Start with: salamander quickstart"),
		helpVariables(),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.Resolvers(kong.ResolverFunc(settings.resolve)),
		kong.Writers(help, help),
		kong.Exit(exit),
	)
}

// execute parses a line, checks it and runs its verb.
func execute(c *call, args []string, help io.Writer) error {
	err := parseAndRun(c, args, help)
	if err != nil && repeatsHeader(args, err.Error()) {
		return usage("--header needs quotes round its name and value together, as in --header 'Name: value'")
	}
	return err
}

func parseAndRun(c *call, args []string, help io.Writer) error {
	answered := false // by --help or --version
	c.settings = ReadSettings(c.session)
	parser, err := newParser(help, func(int) { answered = true }, &c.settings)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = slices.Concat(args[1:], []string{"--help"})
	}
	parsed, err := parser.Parse(args)
	if answered {
		return nil
	}
	if err != nil {
		return usage("%w (see --help)", err)
	}
	c.given, c.taken = givenFlags(parsed), takenFlags(parsed)
	if c.cell != nil && parsed.Selected().Name != "demo" {
		return usage("only demo takes a cell's text; write %%salamander %s, with one %%", parsed.Selected().Name)
	}
	if err := cmp.Or(checkCounts(c.given), checkParts(c, parsed), checkNotInput(parsed)); err != nil {
		return err
	}
	verb := parsed.Selected().Target.Addr().Interface()
	if verb, ok := verb.(checker); ok {
		if err := verb.check(); err != nil {
			return err
		}
	}
	if optional, ok := verb.(interface{ asksModel(*call) bool }); !ok || optional.asksModel(c) {
		if err := c.checkReady(parsed); err != nil {
			return err
		}
		c.saySettings(parsed)
	}
	if verb, ok := verb.(interface{ sayEnding(*call) }); ok {
		verb.sayEnding(c)
	}
	c.sayOrigins(parsed)
	if demo, ok := verb.(*demoVerb); ok && c.cell != nil && !demo.JSON {
		return c.showingEdit(demo.Demo, func() error { return parsed.Run(c) })
	}
	return parsed.Run(c)
}

// A checker is a verb that can refuse its flags before it does any work.
type checker interface{ check() error }

// givenFlags are those on the line itself, as opposed to a notebook's defaults.
func givenFlags(line *kong.Context) (given []*kong.Flag) {
	for _, path := range line.Path {
		if path.Flag != nil && !path.Resolved {
			given = append(given, path.Flag)
		}
	}
	return given
}

// checkCounts refuses a 0 that the library would read as "the default".
func checkCounts(flags []*kong.Flag) error {
	for _, f := range flags {
		if f.Tag.Has("positive") && f.Target.IsZero() {
			return usage("--%s must be above 0", f.Name)
		}
	}
	return nil
}
