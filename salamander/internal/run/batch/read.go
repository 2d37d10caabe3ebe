package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// Counts are what became of the replies that were read.
type Counts struct {
	Added, Known, Failed int
}

type reader struct {
	file         *store.Store
	notes        map[string]*note // by tag
	written      store.Tally
	failed       int
	firstFailure error
}

// Read stores the replies to files that a [Writer] wrote. Every line that can be read is stored, even if there is an
// error.
func Read(ctx context.Context, file *store.Store, paths []string, warn notice.Warn) (Counts, error) {
	r := reader{file: file, notes: map[string]*note{}}
	var errs []error
	for _, path := range paths {
		errs = append(errs, r.read(ctx, path))
	}
	errs = append(errs, r.written.Wait(), r.keepProbes(ctx))
	if r.failed > 0 {
		warn("requests-failed", "%s failed, so the next batch has them again. The first, at %v",
			words.Count(r.failed, "request"), r.firstFailure)
	}
	return Counts{Added: r.written.Added, Known: r.written.Known, Failed: r.failed}, errors.Join(errs...)
}

func (r *reader) read(ctx context.Context, path string) error {
	var firstBad error
	var bad, good int
	err := files.EachLine(path, 2*endpoint.MaxReplySize, func(number int, text string) error {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		l, key, n, err := r.parse(ctx, text)
		if err != nil {
			bad++
			firstBad = cmp.Or(firstBad, fmt.Errorf("%s: line %d: %w", path, number, err))
			return context.Cause(ctx)
		}
		good++
		reply, err := n.accept(l)
		if errors.Is(err, model.ErrUnanswerable) { // the next batch need not buy it again
			n.refused, err = true, nil
		}
		if errors.Is(err, errOtherModel) {
			return fmt.Errorf("%s: line %d: %w. Keep this file: the replies cannot join the stored ones", path, number, err)
		}
		if err != nil {
			r.failed++
			r.firstFailure = cmp.Or(r.firstFailure, fmt.Errorf("%s, line %d: %w", path, number, err))
			return nil
		}
		return r.written.Add(r.file.Put(key, n.Identity, reply.Raw))
	})
	switch {
	case err != nil:
		return err
	case bad > 0:
		return fmt.Errorf("%w (%s could not be read)", firstBad, words.Count(bad, "line"))
	case good == 0:
		return fmt.Errorf("%s: it holds no replies", path)
	}
	return nil
}

func (r *reader) parse(ctx context.Context, text string) (l line, key store.Key, n *note, err error) {
	if err := endpoint.Unmarshal([]byte(text), &l); err != nil {
		return l, key, nil, fmt.Errorf("not a line of a batch's output: %w", err)
	}
	if l.Method != "" {
		return l, key, nil, errors.New("this is a request; read the file of replies that the batch gave")
	}
	key, tag, ours := parseCustomID(l.ID)
	if !ours {
		return l, key, nil, fmt.Errorf("SalaMAnder did not write the custom_id %.70q", l.ID)
	}
	n, err = r.note(ctx, tag)
	return l, key, n, err
}

func (r *reader) note(ctx context.Context, tag string) (*note, error) {
	if n := r.notes[tag]; n != nil {
		return n, nil
	}
	found, err := store.Notes[note](ctx, r.file, noteKey(tag))
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, errors.New(
			"its batch was written with another SALAMANDER_HOME; read it there, or write the same batch here first")
	}
	r.notes[tag] = &found[0]
	return &found[0], nil
}

var errOtherModel = errors.New("the reply is another model's")

// accept checks a reply, and learns from the first what a probe would have.
func (n *note) accept(l line) (model.Reply, error) {
	isEmpty := func(value json.RawMessage) bool { return len(value) <= len("null") }
	response, p := l.Response, &n.Probe.Profile
	if response.Status != 0 && response.Status != http.StatusOK || isEmpty(response.Body) {
		if !isEmpty(l.Error) {
			response.Body = l.Error
		}
		return p.BatchFailure(response.Status, response.Body)
	}
	reply, err := endpoint.Decode(response.Body)
	if err != nil {
		return reply, err
	}
	if n.Probe.Assumed && p.ReplyModel == "" {
		p.ReplyModel = reply.Model
		p.Logprobs = len(reply.Tokens) > 0
	}
	if changed := p.Check(reply); changed != nil {
		return reply, notice.Mark(changed, errOtherModel)
	}
	// The request is not at hand. Its cap is taken to be what the reply used, so that a run judges a cut.
	return reply, p.Fault(model.Request{MaxTokens: reply.Usage.Completion}, reply)
}

// keepProbes stores the profiles that were assumed, now that replies have borne them out.
func (r *reader) keepProbes(ctx context.Context) (err error) {
	for tag, n := range r.notes {
		if n.refused {
			err = errors.Join(err, r.file.SetNote(ctx, connection.RefusalsNote(n.Probe.Profile.Identity), true))
		}
		if n.Probe.Assumed {
			err = errors.Join(err, r.file.SetNote(ctx, n.ProbeKey, n.Probe), r.file.SetNote(ctx, noteKey(tag), n))
		}
	}
	return err
}
