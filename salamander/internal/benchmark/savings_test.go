package benchmark

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// sendAll keeps the server's slots full.
func (s plainServer) sendAll(b *testing.B, requests []model.Request) (replies []model.Reply, seconds float64) {
	var group errgroup.Group
	group.SetLimit(s.profile.Slots)
	replies, start := make([]model.Reply, len(requests)), time.Now()
	for i, r := range requests {
		group.Go(func() (err error) {
			replies[i], err = s.client.Send(b.Context(), s.profile, r)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return replies, time.Since(start).Seconds()
}

// Whole replies are generated, and then cut after the fact, so that both verdicts are of the same text.
func BenchmarkCutting(b *testing.B) {
	j := newJob(b, localModel, reward.Correct.Name, "gsm8k:train:1126", "gsm8k:test")
	problems := must(salamander.Lab{}.LoadProblems(b.Context(), "gsm8k:test")).Rows[:24]
	var requests []model.Request
	for _, p := range problems {
		requests = append(requests, j.request(shapley.Full(len(j.demo.Expressions)), p))
	}
	replies, _ := newPlainServer(b, j.model).sendAll(b, requests)
	for name, cuts := range map[string]func(answer.Gold, string) bool{
		"ours":         func(g answer.Gold, text string) bool { return g.Settled(text, j.parsed.Stop()) || answer.Loops(text) },
		"first-answer": func(g answer.Gold, text string) bool { return strings.HasSuffix(text, "\n") && g.States(text) },
	} {
		var all, saved, changed float64
		for k, whole := range replies {
			gold, cut := must(answer.ParseGold(problems[k].Answer, "", nil)), model.Reply{}
			all += float64(len(whole.Tokens))
			for i, token := range whole.Tokens {
				if cut.Text += token.Text; strings.ContainsAny(token.Text, "\n.:") && cuts(gold, cut.Text) {
					if saved += float64(len(whole.Tokens) - i - 1); answer.Loops(cut.Text) {
						cut.Finish = model.Looping
					}
					if j.rewardOf(cut, problems[k]) != j.rewardOf(whole, problems[k]) {
						changed++
					}
					break
				}
			}
		}
		b.ReportMetric(100*saved/all, name+"-%-tokens-saved")
		b.ReportMetric(changed, name+"-verdicts-changed")
	}
}

// alternate returns the time of one way to send the problems ÷ that of another.
func (j job) alternate(b *testing.B, one, other func(model.Request) model.Request) float64 {
	s := newPlainServer(b, j.model)
	var seconds [2]float64
	for round := range 9 {
		var requests []model.Request
		for _, p := range j.problems.Rows[round%2*4:][:4] {
			way := map[bool]func(model.Request) model.Request{true: one, false: other}[round/2%2 == 0]
			requests = append(requests, way(j.request(shapley.Full(len(j.demo.Expressions)), p)))
		}
		if _, took := s.sendAll(b, requests); round > 0 { // the first round reads the demo
			seconds[round/2%2] += took
		}
	}
	return seconds[0] / seconds[1]
}

func asItIs(r model.Request) model.Request { return r }

// llama-server cannot return a prompt's log-probabilities. Reading the solution as part of the prompt takes the time that it would need.
func BenchmarkOnePassBound(b *testing.B) {
	b.ReportMetric(recordedJob(b).alternate(b, asItIs, func(r model.Request) model.Request {
		r.Messages[0].Content += " " + r.Target
		return model.Request{Messages: r.Messages, MaxTokens: 1}
	}), "grammar/one-pass-time")
}

func BenchmarkLogprobs(b *testing.B) {
	generating := func(bare bool) func(model.Request) model.Request {
		return func(r model.Request) model.Request {
			return model.Request{Messages: r.Messages, MaxTokens: 64, NoLogprobs: bare, Extra: map[string]any{"ignore_eos": true}}
		}
	}
	b.ReportMetric(recordedJob(b).alternate(b, generating(false), generating(true)), "with/without-time")
}
