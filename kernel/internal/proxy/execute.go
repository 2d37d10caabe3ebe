package proxy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/kballard/go-shellquote"

	source "github.com/salamander-cot/gonb-salamander"
	"github.com/salamander-cot/gonb-salamander/kernel/internal/setup"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// An execution is the request that GoNB is working on. The rest wait in the proxy, so that an error can abort them.
type execution struct {
	request *message
	code    string // as the user wrote it
	cellID  string
	hidden  bool // the proxy's own

	dir         string // of its magics' files
	magics      []int  // their lines, in order
	succeeded   int    // of those
	unfinished  int
	magic       int // the process of the one that is running, or 0
	settings    []setting
	pending     string // the start of a record
	displays    map[string]bool
	failure     string
	interrupted bool

	// Both must have come before the outcome is known.
	reply, idle *message
}

// startNext gives GoNB the first request of the queue, unless it is busy.
func (p *proxy) startNext() {
	if p.running != nil || len(p.queue) == 0 {
		return
	}
	m := p.queue[0]
	code := m.text("code")
	c := parseCell(code)
	if c.hasGo && !p.ready && c.check() == nil {
		p.importLibrary() // the request keeps its place in the queue
		return
	}
	p.queue = p.queue[1:]
	p.secrets.learn(code)
	var metadata struct {
		CellID string `json:"cellId"`
	}
	_ = json.Unmarshal(m.metadata, &metadata) // JupyterLab and VS Code send it
	if metadata.CellID != "" && metadata.CellID == p.libraryCell {
		// Running this cell again clears the output that holds ECharts, so the next chart must bring it.
		_ = os.Remove(filepath.Join(p.session, "library-shown"))
	}

	e := &execution{
		request:  m,
		code:     code,
		cellID:   metadata.CellID,
		dir:      filepath.Join(p.session, "cell"),
		displays: map[string]bool{},
	}
	lines, err := p.rewrite(c, e)
	if err != nil {
		e.failure = err.Error() // GoNB then runs an empty cell, whose reply carries this
	}
	fields := m.fields()
	silent := fields["silent"] == true
	inHistory := fields["store_history"] != false && !silent
	p.start(e, strings.Join(lines, "\n"), object{"silent": silent, "store_history": inHistory})
}

// importLibrary runs a hidden cell, after which Go cells can use the library without importing it.
func (p *proxy) importLibrary() {
	p.ready = true
	e := &execution{hidden: true, request: newMessage("execute_request", object{})}
	code := p.requireLine() + "\n%goflags " + setup.CellFlags + "\n" + setup.CellImports
	p.start(e, code, object{"silent": true, "store_history": false})
}

// start sends code to GoNB. The content must have "silent" and "store_history", or GoNB crashes.
func (p *proxy) start(e *execution, code string, content object) {
	content["code"] = code
	content["allow_stdin"] = e.request.fields()["allow_stdin"] == true
	e.request.set(content)
	p.running = e
	p.gonb.shell.send(e.request)
}

// requireLine makes the notebook's go.mod use the unpacked library.
func (p *proxy) requireLine() string {
	requirements := shellquote.Join(filepath.Join(p.source, setup.CellRequirements))
	sums := shellquote.Join(filepath.Join(p.source, "go.sum"))
	return fmt.Sprintf("!*grep -q %s go.mod || { cat %s >> go.mod; cat %s >> go.sum; }",
		source.Module, requirements, sums)
}

// rewrite replaces each magic by a line that runs it from a file, so that no shell or GoNB ever sees its text.
func (p *proxy) rewrite(c cell, e *execution) ([]string, error) {
	if err := cmp.Or(c.check(), os.RemoveAll(e.dir), os.Mkdir(e.dir, 0o700)); err != nil {
		return nil, err
	}
	p.memory.locate(notebookOf(e.cellID))
	settings := c.settings(e.cellID)
	if err := salamander.NotebookFolder(p.session).SetUnready(p.memory.lacking(e.cellID, e.code, settings)); err != nil {
		return nil, err
	}
	firstUse := c.firstUse()
	for i, magic := range c.magics {
		magic.Session = p.session
		if i == firstUse {
			magic.Afresh = slices.ContainsFunc(settings, setting.isUse) && p.memory.startsAfresh(e.cellID)
			for _, s := range p.memory.deleted(e.cellID, settings, i) {
				magic.Forget = append(magic.Forget, strings.TrimPrefix(s.Name, usePrefix))
				settings = append(settings, s)
			}
		}
		path := filepath.Join(e.dir, fmt.Sprint(i))
		if err := os.WriteFile(path, marshal(magic), 0o600); err != nil {
			return nil, err
		}
		// GoNB passes on one interrupt only, and kills its process five seconds later, which is too soon for the requests
		// in flight. In the background a magic is out of its reach, while GoNB still waits for the output to end.
		c.lines[i] = "!" + shellquote.Join(p.self, "magic", path) + " &"
	}
	for _, i := range c.resets {
		p.ready = false
		c.lines[i] += "\n" + p.requireLine()
	}
	e.magics, e.unfinished, e.settings = slices.Sorted(maps.Keys(c.magics)), len(c.magics), settings
	// GoNB's `go get` before each cell takes longer than linking the library, so it waits for a first outside import.
	if c.importsOthers && !p.fetches {
		p.fetches = true
		return append(c.lines, "%autoget"), nil
	}
	if c.hasGo && !p.fetches {
		return append(c.lines, "%noautoget"), nil
	}
	return c.lines, nil
}

func (e *execution) interruptMagic() {
	if e.magic > 0 {
		_ = syscall.Kill(e.magic, syscall.SIGINT) // it may just have ended
	}
}

// output passes on what GoNB publishes.
func (p *proxy) output(m *message) {
	e := p.running
	switch {
	case e == nil || m.parentID != e.request.id:
		p.publish(m)
	case m.kind == "status" && m.text("execution_state") == "idle":
		e.idle = m
		p.finish()
	case e.hidden: // if it fails, the user's cell will say why
	case m.kind == "execute_input":
		m.set(object{"code": e.code})
		p.publish(m)
	case m.kind == "stream" && m.text("name") == "stdout" && e.unfinished > 0:
		p.readRecords(m)
	default:
		p.publishDisplay(m)
	}
}

func (p *proxy) publishDisplay(m *message) {
	if m.kind == "display_data" && strings.Contains(string(m.content), "data-salamander-library") {
		p.libraryCell = p.running.cellID
	}
	p.publish(m)
}

// finish ends the running execution, once both its reply and its idle status have come.
func (p *proxy) finish() {
	e := p.running
	if e.reply == nil || e.idle == nil {
		return
	}
	p.running = nil
	defer p.startNext()
	if e.hidden {
		p.ready = !e.interrupted
		if e.interrupted {
			p.abortQueue()
		}
		return
	}
	if err := p.memory.note(e.cellID, e.settingsMade(), p.secrets.areIn); err != nil {
		e.failure = cmp.Or(e.failure, "the settings hold, but will not outlast a restart: "+err.Error())
	}
	// GoNB says "ok" even if a magic failed, since to GoNB that is a shell line.
	if name, text := e.outcome(); text != "" && e.reply.text("status") == "ok" {
		failure := object{"ename": name, "evalue": text, "traceback": []string{name + ": " + text}}
		p.publish(e.request.child("error", failure))
		failure["status"] = "error"
		e.reply.set(failure)
	}
	e.reply.content = p.secrets.hide(e.reply.content)
	p.jupyter.shell.send(e.reply)
	p.publish(e.idle)

	fields := e.request.fields()
	stopsOnError := fields["stop_on_error"] != false && fields["silent"] != true
	if stopsOnError && e.reply.text("status") != "ok" {
		p.abortQueue()
	}
}

// settingsMade leaves out those of magics that failed, or were skipped.
func (e *execution) settingsMade() []setting {
	succeeded := e.magics[:min(e.succeeded, len(e.magics))]
	made := slices.DeleteFunc(slices.Clone(e.settings), func(s setting) bool {
		return s.isUse() && !slices.Contains(succeeded, s.line)
	})
	if len(made) < len(e.settings) { // so the cell does not count as run
		for i := range made {
			made[i].Cell = ""
		}
	}
	return made
}

// outcome is the error to show, whose text is empty if all went well.
func (e *execution) outcome() (name, text string) {
	switch {
	case e.interrupted:
		return "Interrupted", cmp.Or(strings.TrimPrefix(e.failure, "interrupted; "), "the cell was stopped")
	case e.unfinished > 0:
		return "SalamanderError", cmp.Or(e.failure, "a magic ended without a result")
	}
	return "SalamanderError", e.failure
}

func (p *proxy) abortQueue() {
	for _, m := range p.queue {
		p.answer(m, "execute_reply", object{"status": "aborted"})
	}
	p.queue = nil
}
