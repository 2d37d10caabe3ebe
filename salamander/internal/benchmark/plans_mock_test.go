package benchmark

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A billingMock is a model with planted values, whose lengths, tokenizer and prices are drawn at random.
type billingMock struct {
	seed          uint64
	problems      salamander.Problems
	demo          *salamander.Demo
	values        []float64 // of the demo's expressions
	base          float64
	difficulty    float64 // its deviation between problems
	steps         int     // of a solution to trace, about
	length        float64 // the median of a reply, in tokens
	lengthSpread  float64 // of the log, between problems
	bytesPerToken float64
	cachedShare   float64
	price         salamander.Price
	latency       time.Duration // of a reply of the median length

	mu   sync.Mutex
	bill bill
}

// A bill is what a server has counted.
type bill struct{ requests, prompt, completion, cost float64 }

func (a bill) minus(b bill) bill {
	return bill{a.requests - b.requests, a.prompt - b.prompt, a.completion - b.completion, a.cost - b.cost}
}

func (m *billingMock) billed() bill {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bill
}

// logUniform draws from low to high.
func logUniform(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

func newBillingMock(seed uint64, random *rand.Rand) *billingMock {
	m := &billingMock{
		seed:          seed,
		base:          0.15 + 0.7*random.Float64(),
		difficulty:    0.5 * random.Float64(),
		steps:         int(logUniform(random, 3, 30)),
		length:        logUniform(random, 8, 600),
		lengthSpread:  0.2 + 0.5*random.Float64(),
		bytesPerToken: 2.3 + 2.2*random.Float64(),
		cachedShare:   max(0, 1.6*random.Float64()-0.8),
		price:         salamander.Price{Prompt: 1, Completion: logUniform(random, 1, 8), CachedPrompt: logUniform(random, 0.1, 1)},
	}
	for i := range int(logUniform(random, 100, 1000)) {
		detail := strings.Repeat(" It rained that day.", 1+random.IntN(8))
		m.problems.Rows = append(m.problems.Rows, salamander.Problem{
			Question: fmt.Sprintf("A crate of pears was sold at the market.%s How many pears were in crate number %d?", detail, i),
			Answer:   "7",
			Solution: fmt.Sprintf("It had %d + 7 = %d, and %d - %d = 7 stayed.", i, i+7, i+7, i),
		})
	}
	shots := 1 + random.IntN(2)
	var text strings.Builder
	for shot := range shots {
		fmt.Fprintf(&text, "Q: Count on, for time %d.\nA:", shot)
		for range 2 + random.IntN(4) {
			fmt.Fprintf(&text, " Then %s here.", sumOf(len(m.values)))
			m.values = append(m.values, float64(random.IntN(2))*0.15*random.NormFloat64())
		}
		text.WriteString("\nThe answer is 9.\n\n")
	}
	m.demo = must(salamander.ParseDemo(text.String(), nil))
	return m
}

func sumOf(player int) string { return fmt.Sprintf("%d + 1 = %d", 100+player, 101+player) }

// drawFor returns the same numbers for the same parts.
func (m *billingMock) drawFor(parts ...any) *rand.Rand {
	hash := fnv.New64a()
	fmt.Fprint(hash, parts...)
	return rand.New(rand.NewPCG(hash.Sum64(), m.seed))
}

var crate = regexp.MustCompile(`crate number (\d+)`)

// answer is a salamandertest.Model's Intercept. Through the completions API, it writes solutions to trace.
func (m *billingMock) answer(w http.ResponseWriter, r *http.Request, _ int) bool {
	var q struct {
		Prompt              string
		Messages            []struct{ Content string }
		Seed                int64
		Temperature         float64
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
	}
	json.NewDecoder(r.Body).Decode(&q)
	prompt := q.Prompt
	for _, message := range q.Messages {
		prompt += message.Content
	}
	crates := crate.FindAllStringSubmatch(prompt, -1)
	problem := must(strconv.Atoi(crates[len(crates)-1][1]))
	own, noise := m.drawFor(problem), m.drawFor(prompt, q.Seed)
	chance := m.base + m.difficulty*own.NormFloat64()
	length := m.length * math.Exp(m.lengthSpread*own.NormFloat64()+0.3*noise.NormFloat64())
	for i, value := range m.values {
		if strings.Contains(prompt, sumOf(i)) {
			chance += value
		}
	}

	text := ""
	if q.Messages == nil {
		const step = "Go on.\n"
		steps := max(2, int(float64(m.steps)*(0.5+own.Float64())))
		curve := plantedCurve(steps, []float64{own.Float64(), own.Float64(), own.Float64()}[own.IntN(3):], own)
		done := min(steps, strings.Count(prompt, strings.TrimSpace(step)))
		chance, text = curve[done], " "+strings.Repeat(step, steps-done)
		length *= float64(steps-done+1) / float64(steps+1)
	}
	number := 8
	if noise.Float64() < chance {
		number = 7
	}
	text += fmt.Sprintf("The answer is %d.", number)
	completion, finish := 1+int(length), "stop"
	if limit := max(q.MaxTokens, q.MaxCompletionTokens); completion > limit {
		completion, finish, text = limit, "length", "Well,"
	}
	time.Sleep(time.Duration(float64(m.latency) * (0.5 + 0.5*float64(completion)/m.length)))

	tokens := 8 + int(float64(len(prompt))/m.bytesPerToken)
	cached := int(m.cachedShare * float64(tokens))
	m.mu.Lock()
	m.bill.requests++
	m.bill.prompt += float64(tokens)
	m.bill.completion += float64(completion)
	m.bill.cost += (m.price.Prompt*float64(tokens-cached) + m.price.CachedPrompt*float64(cached) +
		m.price.Completion*float64(completion)) / 1e6
	m.mu.Unlock()
	field := `"message":{"content":%q}`
	if q.Messages == nil {
		field = `"text":%q`
	}
	fmt.Fprintf(w, `{"choices":[{`+field+`,"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d,
		"prompt_tokens_details":{"cached_tokens":%d}}}`, text, finish, tokens, completion, cached)
	return true
}
