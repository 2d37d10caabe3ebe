package salamander

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// ExportCache writes stored replies to one file, which is safe to copy and can be given to [Lab.MergeCache].
// It takes the models whose identity holds text, which may be empty.
func (l Lab) ExportCache(ctx context.Context, path, text string) (*result.Transfer, error) {
	if text != "" {
		cache, err := l.Cache(ctx)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(cache.Models, func(m result.CachedModel) bool { return strings.Contains(m.Identity, text) }) {
			return nil, fmt.Errorf("no stored model's identity holds %q; `salamander cache` lists them", text)
		}
	}
	// An existing file may be another machine's only copy of its replies.
	if _, err := os.Lstat(path); err == nil {
		return nil, option.Bad("%s exists; choose another name, or delete it first", path)
	}
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	added, damaged, err := s.file.Export(ctx, path, text)
	if err != nil {
		return nil, err
	}
	t := &result.Transfer{Header: s.Header("transfer"), Files: []string{path}, Added: added}
	countDamaged(t, s.cachePath, damaged)
	return t, nil
}

func countDamaged(t *result.Transfer, cache string, damaged int) {
	t.Failed += damaged
	if damaged > 0 {
		t.Warn("damaged", "%s has damaged replies, which were left out: %d.", cache, damaged)
	}
}

// MergeCache adds the replies of other caches: exported files, or the folders that were their SALAMANDER_HOME.
// Those are only read. Every one that can be read is merged, even if there is an error.
func (l Lab) MergeCache(ctx context.Context, paths ...string) (*result.Transfer, error) {
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	t := &result.Transfer{Header: s.Header("transfer"), Files: []string{}}
	var errs []error
	for _, path := range paths {
		caches, err := store.PathsAt(path)
		errs = append(errs, err)
		for _, cache := range caches {
			merged, damaged, err := connection.Merge(ctx, s.file, cache)
			errs = append(errs, err)
			if err == nil {
				t.Files = append(t.Files, cache)
			}
			t.Added += merged.Added
			t.Known += merged.Known
			countDamaged(t, cache, damaged)
		}
	}
	return t, errors.Join(errs...)
}
