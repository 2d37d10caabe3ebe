package endpoint

import (
	"bytes"
	"context"
	"io"
)

// With its log-probabilities, a reply of 8,000 tokens takes several megabytes to decode, and hundreds may end together.
// So only a few large replies are read at a time. The others wait in the network's buffers.
const (
	largeReply       = 32 << 10
	largeRepliesRead = 8
)

// A largeTurn is one attempt's place among those, from the time that its reply proves large until that is decoded.
type largeTurn struct {
	ctx    context.Context
	places chan struct{}
	taken  bool
}

func (t *largeTurn) readWhole(r io.Reader) (payload, error) {
	start, err := io.ReadAll(io.LimitReader(r, largeReply))
	if err != nil || len(start) < largeReply {
		return payload{body: start}, err
	}
	select {
	case t.places <- struct{}{}:
		t.taken = true
	case <-t.ctx.Done():
		return payload{}, t.ctx.Err()
	}
	body, err := io.ReadAll(io.MultiReader(bytes.NewReader(start), r))
	return payload{body: body}, err
}

func (t *largeTurn) end() {
	if t.taken {
		<-t.places
	}
}
