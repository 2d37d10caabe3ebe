package salamander

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// rateKey names the note on the speed of the session's model at its address.
func (s *session) rateKey() string {
	return fmt.Sprintf("rate %.16x", sha256.Sum256([]byte(s.conn.PublicURL()+" "+s.conn.Identity())))
}

// noteRate keeps the run's rate for later plans.
func (s *session) noteRate() {
	_, most := s.conn.InFlight()
	if rate, ok := s.studies.Cache.Ledger.Rate(most); ok {
		_ = s.file.SetNote(context.Background(), s.rateKey(), rate) // a plan can do without
	}
}

// seconds forecasts a plan's time from the last run's rate. It is zero if there was none.
func (s *session) seconds(ctx context.Context, f replies.Forecast) (Range, error) {
	rates, err := store.Notes[replies.Rate](ctx, s.file, s.rateKey())
	if len(rates) == 0 {
		return Range{}, err
	}
	_, most := s.conn.InFlight()
	return Range(rates[0].Seconds(f, most)), nil
}
