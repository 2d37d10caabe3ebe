package proxy

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A record is a line of base64 after this mark, since GoNB may split a stream inside a character.
const recordMark = "\x1e"

// A record is the start of a magic, an output, or else the end.
type record struct {
	Started int // the magic's process
	Output  *plots.Output
	Failure string
}

// RunMagic runs the magic in a file that the proxy wrote, and prints its records.
func RunMagic(path string, stdout io.Writer) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var magic verbs.Magic
	if err := json.Unmarshal(data, &magic); err != nil {
		return err
	}
	emit := func(r record) { fmt.Fprintln(stdout, recordMark+base64.StdEncoding.EncodeToString(marshal(r))) }
	// GoNB runs the rest of a cell whatever happens, so a file tells later magics to stand down.
	failed := filepath.Join(filepath.Dir(path), "failed")
	if _, err := os.Stat(failed); err == nil {
		emit(record{})
		return nil
	}
	ctx := verbs.WithSignals(context.Background())
	emit(record{Started: os.Getpid()})
	if err := magic.Run(ctx, func(o plots.Output) { emit(record{Output: &o}) }); err != nil {
		emit(record{Failure: err.Error()})
		const reason = "a magic in this cell has failed, so its Go code starts no study"
		return cmp.Or(os.WriteFile(failed, nil, 0o600), salamander.NotebookFolder(magic.Session).SetUnready(reason))
	}
	emit(record{})
	return nil
}

// readRecords takes the records out of a piece of standard output. The cell's other output passes through.
func (p *proxy) readRecords(m *message) {
	e := p.running
	text := e.pending + m.text("text")
	e.pending = ""
	for text != "" {
		plain, marked, found := strings.Cut(text, recordMark)
		if plain != "" {
			p.publishStdout(plain)
		}
		if !found {
			return
		}
		line, rest, whole := strings.Cut(marked, "\n")
		if !whole {
			e.pending = recordMark + marked
			return
		}
		p.record(line)
		text = rest
	}
}

func (p *proxy) publishStdout(text string) {
	p.publish(p.running.request.child("stream", object{"name": "stdout", "text": text}))
}

// record acts on a line that followed the mark.
func (p *proxy) record(line string) {
	e := p.running
	var r record
	data, err := base64.StdEncoding.DecodeString(line)
	if err != nil || json.Unmarshal(data, &r) != nil {
		p.publishStdout(recordMark + line + "\n") // the cell's own code printed the mark
		return
	}
	if r.Started > 0 {
		e.magic = r.Started
		if e.interrupted {
			e.interruptMagic()
		}
		return
	}
	if r.Output == nil {
		e.magic = 0
		e.unfinished--
		e.failure = cmp.Or(e.failure, r.Failure)
		if e.failure == "" {
			e.succeeded++
		}
		return
	}
	kind := "display_data"
	transient := object{}
	if id := r.Output.ID; id != "" {
		transient["display_id"] = id
		if e.displays[id] {
			kind = "update_display_data"
		}
		e.displays[id] = true
	}
	content := object{"data": r.Output.Data(), "metadata": object{}, "transient": transient}
	p.publishDisplay(e.request.child(kind, content))
}
