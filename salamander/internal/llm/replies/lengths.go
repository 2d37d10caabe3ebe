package replies

import (
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Length is the mean number of tokens that an evaluation generates. Completion includes Reasoning.
type Length struct {
	Completion, Reasoning float64
	Range                 result.Range // of Completion
}

// GuessLength is for a model that has no stored reply to measure. Its range runs from a bare answer to a long solution.
func GuessLength(a model.Abilities, maxTokens int) Length {
	const (
		bareAnswer, solution, longSolution = 4, 150, 1500
		shortThought, longThought          = 100, 12_000
	)
	visible := float64(min(solution, maxTokens))
	if !a.Thinks {
		return Length{Completion: visible, Range: result.Range{Low: min(bareAnswer, visible), High: longSolution}}
	}
	thought := max(0, float64(min(maxTokens, model.ThinkingMaxTokens))/4-visible)
	return Length{visible + thought, thought, result.Range{Low: min(shortThought, visible), High: longThought}}
}

// A Sample sums up stored replies, which tell what others will take. Its zero value is empty.
type Sample struct {
	bytes  float64 // of the prompts
	tokens model.Usage
	seen   experience
	// A generation is a reply that is not asked for again. The other requests are its follow-ups.
	requests, generations, continuations int
	problems                             map[uint32]problemSample
}

// A problemSample has one problem's replies, which are more alike than those of two.
type problemSample struct{ generations, completion int }

func (s *Sample) add(r model.Request, reply model.Reply) {
	used := tokensOf(r, reply)
	s.bytes += float64(r.Size())
	s.tokens = s.tokens.Plus(used)
	s.seen.add(r, reply)
	s.requests++
	if r.IsScoring() {
		return
	}
	one := problemSample{completion: used.Completion}
	if _, canGrow := r.Longer(); !canGrow || reply.Finish != model.TooLong {
		one.generations = 1
	}
	if r.Given != "" {
		s.continuations += one.generations
	}
	s.addProblem(r.EndChecksum(), one)
}

func (s *Sample) addProblem(id uint32, more problemSample) {
	if s.problems == nil {
		s.problems = map[uint32]problemSample{}
	}
	p := s.problems[id]
	s.problems[id] = problemSample{p.generations + more.generations, p.completion + more.completion}
	s.generations += more.generations
}

// Merge adds another sample.
func (s *Sample) Merge(other Sample) {
	s.bytes += other.bytes
	s.tokens = s.tokens.Plus(other.tokens)
	s.seen.overran = s.seen.overran || other.seen.overran
	s.seen.addedPrompt = max(s.seen.addedPrompt, other.seen.addedPrompt)
	s.requests += other.requests
	s.continuations += other.continuations
	for id, p := range other.problems {
		s.addProblem(id, p)
	}
}

// deviations is the half-width of a range, in standard errors.
const deviations = 2.2

// share is the variance of the difference between the sample's mean and that of so many new problems,
// as a share of one problem's.
func (s *Sample) share(problems int) float64 {
	return 1/float64(len(s.problems)) + 1/float64(max(1, problems))
}

// length forecasts that of so many new problems. It needs a generation.
func (s *Sample) length(problems int) Length {
	const (
		usualSpread = 0.6 // of a problem's mean length, as a share of the mean of all
		usualWeight = 2   // in problems
		drift       = 0.05
	)
	n := float64(s.generations)
	mean := max(1, float64(s.tokens.Completion)) / n
	each := n / float64(len(s.problems))
	squares := usualWeight * usualSpread * usualSpread
	for _, p := range s.problems {
		residual := (float64(p.completion)/mean - float64(p.generations)) / each
		squares += residual * residual
	}
	variance := squares / float64(usualWeight+len(s.problems)-1) * s.share(problems)
	factor := math.Exp(deviations * math.Sqrt(variance+drift*drift))
	return Length{mean, float64(s.tokens.Reasoning) / n, result.Range{Low: mean / factor, High: mean * factor}}
}

// followUps forecasts their number for each generation of so many new problems.
func (s *Sample) followUps(problems int) spread {
	const unseen = 0.5 // the most that is likely before any reply
	if s.generations == 0 {
		return spread{high: unseen}
	}
	mean := float64(s.requests-s.generations) / float64(s.generations)
	half := deviations * math.Sqrt(mean*s.share(problems))
	return spread{max(0, mean-half), mean, mean + half + min(unseen, 1/float64(len(s.problems)))}
}
