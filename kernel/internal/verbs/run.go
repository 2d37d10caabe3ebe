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
	HelpAll helpAllFlag      `help:"Show a command's help with all its flags."`
	Version kong.VersionFlag `help:"Print the version."`

	Attribute attributeVerb `cmd:"" group:"Study a prompt" help:"Find which parts of a prompt to keep, and which to remove." brief:"data,url,model,within,grader,judge,price,max-cost,max-requests,plan,name,verbose,json"`
	Refine    refineVerb    `cmd:"" group:"Study a prompt" help:"Find a more accurate or a shorter prompt, and test it." brief:"data,url,model,goal,max-loss,keep,grader,price,max-cost,max-requests,plan,name,json"`
	Compare   compareVerb   `cmd:"" group:"Study a prompt" help:"Tell whether one prompt or model is more accurate than another." brief:"data,url,model,within,fail-if-worse,grader,judge,price,max-cost,max-requests,plan,json"`
	Choose    chooseVerb    `cmd:"" group:"Study a prompt" help:"Find the best worked examples in a pool." brief:"pool,shots,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Trace     traceVerb     `cmd:"" group:"Study a prompt" help:"Find the step where the model's own solution went wrong." brief:"problem,text,within,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Evaluate  evaluateVerb  `cmd:"" group:"Study a prompt" help:"Measure a prompt's accuracy, with and without its examples." brief:"data,limit,url,model,grader,judge,price,max-cost,plan,name,json"`
	Demo      demoVerb      `cmd:"" group:"Study a prompt" help:"Show how a prompt is read, and what its parts are." brief:"players,labels,system,coalition,data,problem,name,json"`
	Grade     gradeVerb     `cmd:"" group:"Study a prompt" help:"Grade a file of replies." brief:"answer-field,tolerance,grader,judge,judge-url,judge-model,plan,json"`

	Show   showVerb   `cmd:"" group:"See and share results" help:"Show a saved result."`
	Report reportVerb `cmd:"" group:"See and share results" help:"Write a result as a web page, a figure or a table."`
	Export exportVerb `cmd:"" group:"See and share results" help:"Write a prompt for another tool, or a result as CSV."`

	Quickstart quickstartVerb `cmd:"" group:"Set up" help:"Fetch a small model, and run a first study." brief:"url,model,limit,report,json"`
	Lab        labVerb        `cmd:"" group:"Set up" help:"Open JupyterLab on the example notebooks."`
	Install    installVerb    `cmd:"" group:"Set up" help:"Add the kernel to your own Jupyter."`
	Use        useVerb        `cmd:"" group:"Set up" help:"Set a notebook's default server, model and data." brief:"url,model,data,system,grader,judge,price,max-cost,max-requests,reset"`
	Doctor     doctorVerb     `cmd:"" group:"Set up" help:"Check the set-up, and what a server supports." brief:"url,model,header,wait,json"`
	Fetch      fetchVerb      `cmd:"" group:"Set up" help:"Download what is needed to work offline."`

	Correlate correlateVerb `cmd:"" group:"The paper's experiments" help:"Correlate CoSP, SSV and NoE with accuracy." brief:"scale,shots,size,pool,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Rank      rankVerb      `cmd:"" group:"The paper's experiments" help:"Rank demos by CoSP, and test that on other problems." brief:"scale,held-out,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Perturb   perturbVerb   `cmd:"" group:"The paper's experiments" help:"Alter a demo's highest and lowest expression." brief:"scale,held-out,no-deletions,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Converge  convergeVerb  `cmd:"" group:"The paper's experiments" help:"Show how the estimators approach the exact values." brief:"scale,reward,data,url,model,price,max-cost,max-requests,plan,name,json"`
	Suite     suiteVerb     `cmd:"" group:"The paper's experiments" help:"List the experiments' demos."`

	Cache cacheVerb `cmd:"" group:"Stored replies" help:"Count, delete, export or merge stored replies."`
	Batch batchVerb `cmd:"" group:"Stored replies" help:"Write requests as a batch file, and read its replies."`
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
	forget   []string
}

// gave reports whether a flag is on the line itself, as opposed to a notebook's default.
func (c *call) gave(name string) bool {
	return slices.ContainsFunc(c.given, func(f *kong.Flag) bool { return f.Name == name })
}

// has reports whether a flag is on the line, or came from a notebook's defaults.
func (c *call) has(name string) bool { return c.gave(name) || slices.Contains(c.taken, name) }

// A screen is where a verb's output goes.
type screen interface {
	// result shows a study in brief, unless verbose. A notebook always has the rest, folded away.
	result(r salamander.Result, verbose bool) error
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
		kong.Description("Find which parts of a prompt help a model. Start with: salamander quickstart"),
		helpVariables(),
		kong.ConfigureHelp(helpOptions),
		kong.Help(printBriefHelp),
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
	expandTildes(parsed)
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
