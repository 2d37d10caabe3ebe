package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Cache counts the stored replies.
func (l Lab) Cache(ctx context.Context) (*result.Cache, error) {
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	counts, err := s.file.Counts(ctx)
	if err != nil {
		return nil, err
	}
	c := &result.Cache{Header: s.Header("cache"), Path: s.cachePath, Models: []result.CachedModel{}}
	for _, count := range counts {
		c.Models = append(c.Models, result.CachedModel{Identity: count.Model, Replies: count.Replies, Bytes: count.Bytes})
		c.Replies += count.Replies
	}
	return c, nil
}

// ClearCache deletes the replies stored under one identity, as [Lab.Cache] lists it, and returns their number.
func (l Lab) ClearCache(ctx context.Context, identity string) (int, error) {
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return 0, err
	}
	return s.file.Clear(ctx, identity)
}
