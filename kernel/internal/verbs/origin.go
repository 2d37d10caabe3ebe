package verbs

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// The folders of saved names, in SALAMANDER_HOME and in a notebook's own folder.
const (
	demosFolder   = "demos"
	resultsFolder = "results"
)

func savedPath(folder, name string) string {
	home, _ := plainLab.HomeDir() // without one, nothing is saved
	return filepath.Join(home, folder, name+".json")
}

// ownDigest is that of what this notebook last saved under a name, or "".
func (c *call) ownDigest(folder, name string) string {
	if c.session == "" {
		return ""
	}
	return digest(salamander.NotebookFolder(c.session).OwnCopy(folder, name))
}

// An origin says where the last result was made.
type origin struct{ Place, Digest string }

func originPath() string { return savedPath("", "last-origin") }

func (c *call) place() string {
	dir, _ := os.Getwd()
	if c.session == "" {
		return "a shell in " + dir
	}
	if name := os.Getenv("JPY_SESSION_NAME"); name != "" {
		return "the notebook " + name
	}
	return "a notebook in " + dir
}

func (c *call) saveLast(lab salamander.Lab, r salamander.Result) error {
	if err := lab.Save(lastResult, r); err != nil {
		return err
	}
	data, _ := json.Marshal(origin{c.place(), digest(savedPath(resultsFolder, lastResult))})
	return os.WriteFile(originPath(), data, 0o600)
}

// sayOrigins tells where an argument may stand for something else than the user thinks.
func (c *call) sayOrigins(line *kong.Context) {
	verb := line.Selected()
	if c.cell != nil { // its argument is a name to save under
		return
	}
	for _, argument := range verb.Positional {
		names, _ := argument.Target.Interface().([]string)
		if name, ok := argument.Target.Interface().(string); ok {
			if argument.Name == "result" || verb.Name == "export" {
				name = cmp.Or(name, lastResult)
			}
			names = []string{name}
		}
		for _, name := range names {
			switch argument.Name {
			case "demo", "prompt":
				c.sayOrigin(name, demosFolder, resultsFolder)
			case "result":
				c.sayOrigin(name, resultsFolder, demosFolder)
			}
		}
	}
}

// sayOrigin is for a name that is looked up in these folders, in order.
func (c *call) sayOrigin(name string, folders ...string) {
	if salamander.CheckName(name) != nil {
		return
	}
	i := slices.IndexFunc(folders, func(folder string) bool { return isFile(savedPath(folder, name)) })
	if i < 0 {
		return
	}
	noun, own := strings.TrimSuffix(folders[i], "s"), c.ownDigest(folders[i], name)
	switch {
	case isFile(name):
		c.screen.note(fmt.Sprintf("This reads the file %s, and not the saved %s of that name.", name, noun))
	case name == lastResult && folders[i] == resultsFolder:
		c.sayLast(own != "")
	case own != "" && own != digest(savedPath(folders[i], name)):
		c.screen.note(fmt.Sprintf("Warning: the %s %s is no longer the one that this notebook saved. "+
			"Another notebook or a shell has replaced it. To get yours back, run the cell that made it.", noun, name))
	}
}

func (c *call) sayLast(isOwn bool) {
	r, err := plainLab.Load(lastResult)
	if err != nil {
		return // the verb will say why
	}
	what := describeResult(r)
	if isOwn {
		c.screen.note("This notebook's last result is " + what + ".")
		return
	}
	var from origin
	data, _ := os.ReadFile(originPath())
	if json.Unmarshal(data, &from) == nil && from.Digest == digest(savedPath(resultsFolder, lastResult)) {
		what += ", made by " + from.Place
	}
	if c.session == "" {
		c.screen.note("The last result is " + what + ".")
		return
	}
	c.screen.note("This kernel has made no result yet, so this is the last one from elsewhere: " + what + ".")
}

// describeResult is as "that of attribute, from qwen on gsm8k, started on 2 Jan 2026 at 15:04".
func describeResult(r salamander.Result) string {
	what := "that of " + strings.Replace(r.Head().Kind, "decide", "attribute --within", 1)
	if run := runOf(r); run.Status != "" {
		what += ", " + describeRun(run) + ", started on " + run.Started.Local().Format("2 Jan 2006 at 15:04")
	}
	return what
}

func describeRun(run result.Run) string {
	text := "from " + cmp.Or(run.Endpoint.Model, run.Endpoint.URL, "several models")
	if run.Data.Name != "" {
		text += " on " + run.Data.Name
	}
	return text
}

// sayReplaced tells of a saved result that gives way to one of another model or other data.
func (c *call) sayReplaced(name string, old, now result.Run) {
	if old.Status != "" && describeRun(old) != describeRun(now) {
		c.screen.note(fmt.Sprintf("This replaces the saved result %s, which was %s. That is now %[1]s@previous.",
			name, describeRun(old)))
	}
}

// digest is "" for a file that is missing or empty.
func digest(path string) string {
	if !isFile(path) {
		return ""
	}
	data, _ := os.ReadFile(path)
	if len(data) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
