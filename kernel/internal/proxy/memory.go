package proxy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A memory carries a notebook's settings over a restart, and knows which of them the kernel lacks.
//
// Jupyter keeps a kernel's connection file across restarts, so its path names the folder of what is kept.
// A new kernel starts with nothing, since the notebook may have changed meanwhile.
type memory struct {
	session string
	dir     string // outlasts a restart
	trace   string // the file that tells a later kernel of this notebook what had been set
	saved   savedNotebook

	kept
	restarted bool // and no use has run since
}

// kept is what is stored. It holds no key and no header's value.
type kept struct {
	Settings verbs.Settings
	Done     []setting // in force
	Lost     []setting // in force before, and not kept
	Waived   bool      // the user has chosen to go on without what the saved notebook sets
}

const keptFile = "settings.json"

// recall takes up what an earlier process of this kernel left. The notebook's path may be "".
func recall(home, session, connectionFile, notebook string) (*memory, error) {
	root := filepath.Join(home, "kernels")
	prune(root)
	m := &memory{session: session, dir: filepath.Join(root, hashOfPath(connectionFile))}
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Symlink(m.dir, salamander.NotebookFolder(session).Own()); err != nil {
		return nil, err
	}
	m.restarted = readJSON(filepath.Join(m.dir, keptFile), &m.kept)
	m.Settings, _ = m.Settings.Without(func(string) bool { return false }) // a stored file never names a command
	m.locate(notebook)
	return m, m.Settings.Write(session)
}

// locate takes the path of the notebook's file, if that is not known yet.
func (m *memory) locate(notebook string) {
	if notebook == "" || m.saved.path != "" {
		return
	}
	m.saved.path, _ = filepath.Abs(notebook)
	if _, err := os.Stat(notebook); err != nil && !filepath.IsAbs(notebook) { // a kernel starts beside its notebook
		m.saved.path, _ = filepath.Abs(filepath.Base(notebook))
	}
	m.trace = filepath.Join(filepath.Dir(m.dir), hashOfPath(m.saved.path)+".json")
	if !m.restarted {
		m.Lost = m.unsaved()
	}
}

// notebookOf returns the path in a cell's id, or "". VS Code tells a kernel of its notebook in no other way,
// and starts a new kernel at each restart.
func notebookOf(cellID string) string {
	if u, err := url.Parse(cellID); err == nil && u.Scheme == "vscode-notebook-cell" {
		return u.Path
	}
	return ""
}

// unsaved lists what the notebook's last kernel had set, by cells that never reached the notebook's file.
func (m *memory) unsaved() (earlier []setting) {
	m.saved.refresh()
	info, err := os.Stat(m.trace)
	if err != nil || info.ModTime().Before(m.saved.modified) || !readJSON(m.trace, &earlier) {
		return nil
	}
	inFile := m.saved.settingsAbove(len(m.saved.cells))
	return slices.DeleteFunc(earlier, func(s setting) bool { return hasName(inFile, s.Name) })
}

// startsAfresh reports whether a cell's first use is to forget the kept settings. That is so for the cell that came
// first before the restart, so that running a notebook from the top gives what its cells say, and nothing more.
func (m *memory) startsAfresh(cellID string) bool {
	first := slices.IndexFunc(slices.Concat(m.Done, m.Lost), setting.isUse)
	return m.restarted && (first < 0 || slices.Concat(m.Done, m.Lost)[first].Cell == cellID)
}

// after returns what would be in force, and what still lost, once a cell has made some settings.
func (m *memory) after(cellID string, made []setting) (done, lost []setting) {
	done, lost = slices.Clone(m.Done), slices.Clone(m.Lost)
	afresh := slices.ContainsFunc(made, setting.isUse) && m.startsAfresh(cellID)
	if afresh {
		done = slices.DeleteFunc(done, setting.isUse)
	}
	for _, s := range made {
		if s := (setting{Name: s.Name, Cell: s.Cell}); !slices.Contains(done, s) {
			// A cell's settings stay together, so that an edit does not change which cell came first.
			at := len(done)
			for i, d := range done {
				if d.Cell != "" && d.Cell == s.Cell {
					at = i + 1
				}
			}
			done = slices.Insert(done, at, s)
		}
	}
	return done, slices.DeleteFunc(lost, func(s setting) bool {
		return isMet(s, made) || isBareReset(made) || s.isUse() && (afresh || hasName(made, resetFlag))
	})
}

// lacking says which cell must run before this one may start a study, or is "". own is what the cell itself sets.
func (m *memory) lacking(cellID, code string, own []setting) string {
	if isBareReset(own) {
		return ""
	}
	m.saved.refresh()
	done, lost := m.after(cellID, own)
	above, all := m.settingsAbove(cellID, code), m.saved.settingsAbove(len(m.saved.cells))
	lost = slices.DeleteFunc(lost, func(s setting) bool { // what is set only further down is not due yet
		return !m.Waived && hasName(all, s.Name) && !hasName(above, s.Name)
	})
	missing := slices.DeleteFunc(above, func(s setting) bool { return isMet(s, done) || s.Name == resetFlag })
	const otherwise = " To go on without, run `%salamander use --reset` in a cell of its own."
	switch {
	case len(lost) > 0:
		return fmt.Sprintf("this kernel lacks `%s`, which was set before. Run %s again. "+
			"Only a restart keeps settings, and never keys, headers, --extra-body, --grader, --judge-url, %%env or %%cd.%s",
			namesOf(lost), m.cellOf(lost[0]), otherwise)
	case len(missing) > 0:
		return fmt.Sprintf("this kernel has not run `%s`. Run cell %d of %s first, or if it is gone, save the notebook.%s",
			namesOf(missing), missing[0].number, filepath.Base(m.saved.path), otherwise)
	}
	return ""
}

// settingsAbove lists what the saved notebook sets above a cell. A cell that it lacks counts as its last.
func (m *memory) settingsAbove(cellID, code string) []setting {
	place := m.saved.find(cellID, code)
	isElsewhere := func(s setting) bool { return s.Cell != "" && m.saved.find(s.Cell, "") < 0 }
	switch {
	case m.Waived:
		return nil
	case place >= 0:
		return m.saved.settingsAbove(place)
	case len(m.Done) > 0 && isElsewhere(m.Done[0]): // the notebook was renamed, and the file is another's
		return nil
	}
	return m.saved.settingsAbove(len(m.saved.cells))
}

// cellOf names the cell that made a setting, by its place in the saved notebook if it is there.
func (m *memory) cellOf(lost setting) string {
	all := m.saved.settingsAbove(len(m.saved.cells))
	if i := slices.IndexFunc(all, func(s setting) bool { return s.Name == lost.Name }); i >= 0 {
		return fmt.Sprintf("cell %d of %s", all[i].number, filepath.Base(m.saved.path))
	}
	return "the cell that has it"
}

// note takes in what a cell has set, and stores all that may be stored.
func (m *memory) note(cellID string, made []setting, isSecret func(string) bool) error {
	if len(made) == 0 {
		return nil
	}
	all := made
	made = slices.DeleteFunc(slices.Clone(all), func(s setting) bool { return s.deleted })
	m.Done, m.Lost = m.after(cellID, made)
	for _, s := range all {
		if s.deleted {
			m.drop(s.Name, cellID)
		}
	}
	m.restarted = m.restarted && !slices.ContainsFunc(made, setting.isUse)
	m.Waived = m.Waived || isBareReset(made)

	next := kept{Lost: slices.Clone(m.Lost), Waived: m.Waived}
	var withheld []string
	next.Settings, withheld = verbs.ReadSettings(m.session).Without(isSecret)
	for _, s := range m.Done {
		if s.isUse() {
			next.Done = append(next.Done, s)
		}
		if !s.isUse() || slices.Contains(withheld, strings.TrimPrefix(s.Name, usePrefix)) {
			next.Lost = append(next.Lost, s)
		}
	}
	err := cmp.Or(os.MkdirAll(m.dir, 0o700), renameio.WriteFile(filepath.Join(m.dir, keptFile), marshal(next), 0o600))
	if err != nil || m.trace == "" {
		return err
	}
	if isBareReset(made) {
		return os.RemoveAll(m.trace)
	}
	return renameio.WriteFile(m.trace, marshal(slices.Concat(m.Done, m.Lost)), 0o600)
}

// deleted lists the defaults that a cell set when it last ran, and sets no more. The use on a line is to forget them.
func (m *memory) deleted(cellID string, own []setting, line int) (all []setting) {
	for _, s := range m.Done {
		if cellID != "" && s.Cell == cellID && s.isUse() && s.Name != resetFlag && !hasName(own, s.Name) {
			all = append(all, setting{Name: s.Name, line: line, deleted: true})
		}
	}
	return all
}

// drop takes in that a cell has forgotten a default. Any other cell that set it has to run again.
func (m *memory) drop(name, cellID string) {
	for _, s := range m.Done {
		if s.Name == name && s.Cell != cellID {
			m.Lost = append(m.Lost, s)
		}
	}
	m.Done = slices.DeleteFunc(m.Done, func(s setting) bool { return s.Name == name })
}

// forget is for a kernel that will not be restarted.
func (m *memory) forget() { _ = os.RemoveAll(m.dir) }

// isMet reports whether a setting has been made, or its cell has been edited and run without it.
func isMet(wanted setting, made []setting) bool {
	return slices.ContainsFunc(made, func(s setting) bool {
		return s.Name == wanted.Name || s.Cell != "" && s.Cell == wanted.Cell
	})
}

func isBareReset(made []setting) bool { return len(made) == 1 && made[0].Name == resetFlag }

func hasName(all []setting, name string) bool {
	return slices.ContainsFunc(all, func(s setting) bool { return s.Name == name })
}

// namesOf joins the first setting to the other flags of its cell's use, as in "%salamander use --url --limit".
func namesOf(all []setting) string {
	text := all[0].Name
	for _, s := range all[1:] {
		if all[0].isUse() && s.isUse() && s.Cell == all[0].Cell && s.number == all[0].number {
			text += " --" + strings.TrimPrefix(s.Name, usePrefix)
		}
	}
	return text
}

func hashOfPath(path string) string {
	absolute, _ := filepath.Abs(path)
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(absolute)))
}

func readJSON(path string, into any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

// prune removes what kernels that were killed have left.
func prune(root string) {
	const month = 30 * 24 * time.Hour
	entries, _ := os.ReadDir(root)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > month {
			_ = os.RemoveAll(filepath.Join(root, e.Name()))
		}
	}
}
