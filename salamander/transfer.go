package salamander

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Transfer counts the replies that were copied to or from files.
type Transfer struct {
	Header
	Files  []string `json:"files"`
	Added  int      `json:"added"`
	Known  int      `json:"known"`  // were stored already, and stay as they were
	Failed int      `json:"failed"` // requests that got no reply, or replies that were damaged
}

func newTransfer(paths []string) *Transfer {
	return &Transfer{Header: newHeader("transfer"), Files: append([]string{}, paths...)}
}

// ExportCache writes stored replies to one file, which is safe to copy and can be given to [Lab.MergeCache].
// It takes the models whose identity holds text, which may be empty.
func (l Lab) ExportCache(ctx context.Context, path, text string) (*Transfer, error) {
	if text != "" {
		cache, err := l.Cache(ctx)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(cache.Models, func(m CachedModel) bool { return strings.Contains(m.Identity, text) }) {
			return nil, fmt.Errorf("no stored model's identity holds %q; `salamander cache` lists them", text)
		}
	}
	// An existing file may be another machine's only copy of its replies.
	if _, err := os.Lstat(path); err == nil {
		return nil, badOption("%s exists; choose another name, or delete it first", path)
	}
	t := newTransfer([]string{path})
	s, err := l.open(ctx, &t.Header)
	if err != nil {
		return nil, err
	}
	defer s.close()
	added, damaged, err := s.store.Export(ctx, path, text)
	if err != nil {
		return nil, err
	}
	t.count(s.cachePath, added, 0, damaged)
	return t, nil
}

func (t *Transfer) count(cache string, added, known, damaged int) {
	if t.Added, t.Known, t.Failed = t.Added+added, t.Known+known, t.Failed+damaged; damaged > 0 {
		t.warn("damaged", "%s has damaged replies, which were left out: %d.", cache, damaged)
	}
}

// MergeCache adds the replies of other caches: exported files, or the folders that were their SALAMANDER_HOME.
// Those are only read. Every one that can be read is merged, even if there is an error.
func (l Lab) MergeCache(ctx context.Context, paths ...string) (*Transfer, error) {
	t := newTransfer(nil)
	s, err := l.open(ctx, &t.Header)
	if err != nil {
		return nil, err
	}
	defer s.close()
	for _, path := range paths {
		caches, missing := cachesAt(path)
		err = errors.Join(err, missing)
		for _, cache := range caches {
			tally, damaged, failure := s.store.Merge(ctx, cache)
			if err = errors.Join(err, failure); failure == nil {
				t.Files = append(t.Files, cache)
			}
			t.count(cache, tally.Added, tally.Known, damaged)
		}
	}
	return t, err
}

func cachesAt(path string) (caches []string, err error) {
	entries, notFolder := os.ReadDir(path)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "cache") && strings.HasSuffix(e.Name(), ".db") {
			caches = append(caches, filepath.Join(path, e.Name()))
		}
	}
	if notFolder != nil {
		caches = []string{path}
	} else if len(caches) == 0 {
		err = fmt.Errorf("%s: this folder has no cache.db", path)
	}
	return caches, err
}
