package benchmark

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
)

// BenchmarkIdentity measures how far real servers' signatures lie from a first one, which was taken on an idle server.
// It reports the range of the distances, and the share of checks that found another model.
func BenchmarkIdentity(b *testing.B) {
	const larger = "HuggingFaceTB/SmolLM2-360M-Instruct"
	type serve = func(testing.TB) (string, func())
	llama := func(model string, flags ...string) serve {
		return func(tb testing.TB) (string, func()) {
			return testenv.Serve(tb, model, append([]string{"--ctx-size", "8192", "--parallel", "8"}, flags...)...)
		}
	}
	vLLM := func(model, precision string) serve {
		return func(tb testing.TB) (string, func()) {
			return testenv.VLLM.Replaced(model).Serve(tb, "--dtype", precision)
		}
	}
	type variant struct {
		name  string
		serve serve
	}
	for _, server := range []struct {
		variant
		others []variant
	}{
		{variant{"llama-server", llama(larger)}, []variant{
			{"other-settings", llama(larger, "--flash-attn", "off", "--ubatch-size", "4")},
			{"135M", llama(testenv.SmallModel)},
		}},
		{variant{"vllm", vLLM("", "bfloat16")}, []variant{
			{"float32", vLLM("", "float32")},
			{"before-tuning", vLLM("HuggingFaceTB/SmolLM2-135M", "bfloat16")},
			{"earlier-release", vLLM("HuggingFaceTB/SmolLM-135M-Instruct", "bfloat16")},
		}},
	} {
		b.Run(server.name, func(b *testing.B) {
			url, stop := server.serve(b)
			first := signatures(b, url, 0, 0)
			measure := func(name string, checks int) {
				var all [][2]signature.Signature
				for check := range checks {
					all = append(all, signatures(b, url, 1+check%4, check))
				}
				b.Run(name, func(b *testing.B) { reportDistances(b, first, all) })
				stop()
			}
			measure("batched", 12)
			url, stop = server.serve(b)
			measure("restarted", 4)
			for _, other := range server.others {
				url, stop = other.serve(b)
				measure(other.name, 2)
			}
		})
	}
}

// signatures are by completions and by chat. So many other requests are in the same batches.
func signatures(b *testing.B, url string, others, seed int) (both [2]signature.Signature) {
	client, err := endpoint.New(endpoint.Config{URL: url})
	if err != nil {
		b.Fatal(err)
	}
	defer client.Close()
	server, err := client.Discover(b.Context(), "")
	if err != nil {
		b.Fatal(err)
	}
	send := func(r model.Request) signature.Start {
		r.MaxTokens = signature.Tokens
		reply, err := client.Send(b.Context(), endpoint.Profile{Server: server, Logprobs: true}, r)
		if err != nil && !endpoint.IsRefusal(err) { // a base model has no chat template
			b.Error(err)
		}
		return signature.StartOf(reply)
	}
	for api := range both {
		var batch sync.WaitGroup
		for i := range others {
			batch.Go(func() {
				send(model.Request{Prompt: strings.Repeat(fmt.Sprint(seed, " and ", i, ", "), 1+(seed+3*i)%7)})
			})
		}
		requests := signature.Requests(api == 1)
		both[api] = make(signature.Signature, len(requests))
		for i, r := range requests {
			batch.Go(func() { both[api][i] = send(r) })
			if others == 0 {
				batch.Wait()
			}
		}
		batch.Wait()
	}
	return both
}

func reportDistances(b *testing.B, first [2]signature.Signature, all [][2]signature.Signature) {
	textOnly := func(s signature.Signature) signature.Signature {
		return lists.Map(s, func(start signature.Start) signature.Start { return signature.Start{Text: start.Text, Cut: start.Cut} })
	}
	for api, name := range []string{"text", "chat"} {
		var logprobs, forks []float64
		var tripped, trippedByText float64
		for _, s := range all {
			d := signature.Between(first[api], s[api])
			logprobs, forks = append(logprobs, d.Logprobs), append(forks, d.Forks)
			tripped += stats.OneIf(d.Differs()) / float64(len(all))
			trippedByText += stats.OneIf(signature.Between(textOnly(first[api]), textOnly(s[api])).Differs()) / float64(len(all))
		}
		b.ReportMetric(slices.Min(logprobs), name+"-logprobs-min")
		b.ReportMetric(slices.Max(logprobs), name+"-logprobs-max")
		b.ReportMetric(slices.Min(forks), name+"-forks-min")
		b.ReportMetric(slices.Max(forks), name+"-forks-max")
		b.ReportMetric(tripped, name+"-differs")
		b.ReportMetric(trippedByText, name+"-differs-without-logprobs")
	}
}
