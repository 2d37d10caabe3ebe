// Package schedule runs the evaluations of a list of problems. It keeps a model busy, in an order that lets
// the server reuse the start of each prompt, and within the caps. It knows nothing of rewards or results.
package schedule

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// Work is a list of problems, each with its own evaluations.
type Work struct {
	Step string   // names it in progress reports
	IDs  []string // of the problems, in the order in which they are wanted
	// Task returns the evaluations of the k-th problem. It may be called more than once.
	Task func(k int) Task
	// InBlocks says that many problems share each prompt. Large windows then keep a prompt's jobs together,
	// at the price that a run which is stopped has finished few of the problems.
	InBlocks bool
	// Frame, if not nil, turns each progress report into that of a larger step.
	Frame func(notice.Progress) notice.Progress
}

// A Task is one problem's evaluations, numbered from 0.
type Task interface {
	Size() int
	Prefix(i int) Prefix
	// Evaluate makes an evaluation and keeps its outcome. Different ones may run at the same time.
	Evaluate(ctx context.Context, backend model.Backend, i int) error
	// Conclude is called once, when every evaluation has succeeded and its replies are stored.
	Conclude()
}

// A Prefix says how a prompt starts. Prompts of one Group start alike as far as their Rests do.
type Prefix struct {
	Group any // comparable
	Rest  string
}

// A Report has an entry for each problem that was finished, from the start of the list and without a gap.
// The first to finish are those with short replies, so any other choice would be biased.
// An entry is nil if the problem was concluded, and else says why it can never be answered.
type Report []error

// A job is one evaluation of a problem.
type job struct {
	problem *problem
	index   int
	block   *block // nil unless the work is in blocks
}

// A problem is a task under way. The task is dropped once it is concluded, which bounds memory.
type problem struct {
	place int // in the work's list
	task  Task

	left     atomic.Int64          // evaluations
	fault    atomic.Pointer[error] // it can never be answered
	promised replies.Spend         // the most that it can cost, under a cap
	paid     bool
}

func (w Work) problem(place int) *problem {
	p := &problem{place: place, task: w.Task(place)}
	p.left.Store(int64(p.task.Size()))
	return p
}

// Problems are opened a window at a time. A larger window shares more of its prompts,
// but delays its first finished problem and takes more memory.
const (
	windowProblems = 8
	windowJobs     = 1 << 14
)

// window takes up to size problems from next, until that gives nil, and returns their jobs.
func window(size int, next func() *problem) []job {
	var jobs []job
	for taken := 0; taken < size && len(jobs) < windowJobs; taken++ {
		p := next()
		if p == nil {
			break
		}
		for i := range p.task.Size() {
			jobs = append(jobs, job{problem: p, index: i})
		}
	}
	sortByPrefix(jobs)
	return jobs
}

// sortByPrefix lets the start of the prompt vary slowest and the problem fastest, as they come in a prompt.
func sortByPrefix(jobs []job) {
	groups := map[any]int{}
	for _, j := range jobs {
		group := j.prefix().Group
		if _, seen := groups[group]; !seen {
			groups[group] = len(groups)
		}
	}
	slices.SortFunc(jobs, func(a, b job) int {
		x, y := a.prefix(), b.prefix()
		if x.Group != y.Group {
			return groups[x.Group] - groups[y.Group]
		}
		return cmp.Or(strings.Compare(x.Rest, y.Rest), a.problem.place-b.problem.place, a.index-b.index)
	})
}

func (j job) prefix() Prefix { return j.problem.task.Prefix(j.index) }

func (j job) evaluate(ctx context.Context, backend model.Backend) error {
	return j.problem.task.Evaluate(ctx, backend, j.index)
}
