package verbs

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// refinedName is what a demo's refinement is saved under by default, so that later studies do not lose it.
// It is "" if that is no valid name, or holds something else.
func refinedName(demo string) string {
	name := filepath.Base(demo) + "-refined"
	taken := isFile(savedPath(resultsFolder, name)) && !isRefinement(savedPath(resultsFolder, name))
	if salamander.CheckName(name) != nil || taken || isFile(savedPath(demosFolder, name)) {
		return ""
	}
	return name
}

var refinementStart = regexp.MustCompile(`"kind":\s*"refine"`)

// isRefinement reads only the file's start, since results can be large.
func isRefinement(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 100))
	return refinementStart.Match(start)
}

// whichPrompt says which prompt a source stands for. It points to a better one that refine has since found.
func whichPrompt(c *call, source string, demo *salamander.Demo) string {
	which := "This is the prompt " + demo.Name + ", unedited."
	if name, point, numbered := strings.Cut(source, "#"); numbered && !isFile(source) {
		if r, _ := plainLab.Load(name); r != nil && r.Head().Kind == "refine" {
			return "This is point " + point + " of the frontier. For the recommended prompt, leave out #" + point + "."
		}
	}
	if isFile(source) || !isSavedDemo(plainLab, source) {
		r, _ := plainLab.Load(source) // a prompt's file is no result
		switch r := r.(type) {
		case nil, *salamander.Demo:
		case *salamander.Refinement:
			if r.Improved {
				return "This is the refined prompt of " + r.Original.Name + "."
			}
			return "This is the original prompt of " + r.Original.Name + ", since refine showed no edit to be better."
		case *salamander.Choice:
			return "These are the shots that choose picked. " + result.FindingOf(r).Headline
		default:
			which = "This is the prompt " + demo.Name + ", as that result measured it."
		}
	}
	name, r := latestRefinement(demo)
	switch {
	case r == nil:
		return which
	case !r.Improved:
		return which + " Its refinement showed no edit to be better."
	}
	command := "salamander export "
	if c.session != "" {
		command = "%" + command
	}
	return which + " For the better one that refine has found, run: " + command + shellquote.Join(name)
}

// latestRefinement returns the newest saved one that started from a demo, and the argument that stands for it.
func latestRefinement(demo *salamander.Demo) (argument string, latest *salamander.Refinement) {
	_, names := plainLab.Names()
	for _, name := range names {
		path := savedPath(resultsFolder, name)
		if !isRefinement(path) {
			continue
		}
		loaded, _ := salamander.ReadResult(path)
		r, ok := loaded.(*salamander.Refinement)
		if !ok || r.Original.Text != demo.Text {
			continue
		}
		if latest != nil && (r.Started.Before(latest.Started) || r.Started.Equal(latest.Started) && name == lastResult) {
			continue
		}
		argument, latest = name, r
		if name == lastResult || isFile(name) || isSavedDemo(plainLab, name) { // the name may stand for something else
			argument = path
		}
	}
	return argument, latest
}
