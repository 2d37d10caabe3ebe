package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
)

// RefineWith checks another search's pick on the problems that Refine holds out.
func (l Lab) RefineWith(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions, search func(working []Problem) *Demo,
) (*Refinement, error) {
	return l.refineBy(ctx, demo, problems, o, func(r *refiner) (*refine.Candidate, error) {
		working := lists.Map(r.Working.Problems, func(p sample.Problem) Problem { return Problem(p.Problem) })
		picked, err := search(working).parsed()
		return &refine.Candidate{Demo: picked}, err
	})
}

// RefineAtRandom deletes random steps and shots, and spends the requests that values would take on more problems.
func (l Lab) RefineAtRandom(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions, requests int,
) (*Refinement, error) {
	o.Limit = 3 * len(problems.Rows)
	return l.refineBy(ctx, demo, problems, o, func(r *refiner) (*refine.Candidate, error) {
		return r.RunAtRandom(ctx, o.Seed, requests)
	})
}

func (l Lab) refineBy(
	ctx context.Context, demo *Demo, problems Problems, o RefineOptions, search func(*refiner) (*refine.Candidate, error),
) (*Refinement, error) {
	ctx, s := l.startRun(ctx, "refine")
	defer s.close()
	r, err := s.prepareRefinement(ctx, demo, problems, o)
	if err != nil {
		return nil, err
	}
	winner, err := search(r)
	if err != nil {
		return nil, err
	}
	return r.check(ctx, winner)
}
