package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestEqualGroupsThatDecideAloneAreSingleObservations(t *testing.T) {
	few := []float64{1, 0, 1, 0, 1, 0}
	var s Sample
	for k := range 90 {
		s.Values, s.Groups = append(s.Values, few[k%6]), append(s.Groups, k%6)
	}
	for _, pair := range [][2]result.Estimate{{s.Proportion(), Proportion(3, 6)}, {s.Mean(1), Mean(few, 1)}} {
		if got, want := pair[0], pair[1]; got.Value != want.Value || !(math.Abs(float64(got.Low-want.Low)) < 1e-12) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestUnrelatedObservationsKeepTheirIntervals(t *testing.T) {
	x := []float64{1, 0, 0, 1, 1, 1, 1}
	s := Sample{Values: x, Groups: GroupsOf([]string{"", "a", "", "b", "", "", ""})}
	if s.Proportion() != Proportion(5, 7) || s.Mean(1) != Mean(x, 1) {
		t.Errorf("%+v and %+v", s.Proportion(), s.Mean(1))
	}
}

func TestUnequalGroupsKeepTheMeanOfTheObservations(t *testing.T) {
	s := Sample{Values: []float64{1, 1, 1, 1, 0, 0}, Groups: GroupsOf([]string{"a", "a", "a", "a", "", "b"})}
	// Without each group the mean is 0, 0.8 and 0.8.
	want := []float64{2.0/3 + 16.0/15, 2.0/3 - 8.0/15, 2.0/3 - 8.0/15}
	if !floats.EqualApprox(s.Groups.Pool(s.Values), want, 1e-12) || s.Size() != 2 || s.Proportion().Value != 4.0/6 {
		t.Errorf("%v, of size %d", s.Groups.Pool(s.Values), s.Size())
	}
	one := Sample{Values: s.Values, Groups: slices.Repeat(Groups{0}, 6)}
	if !one.Mean(1).Low.IsNaN() || one.Proportion().High-one.Proportion().Low < 0.75 {
		t.Errorf("one group gives %+v and %+v", one.Mean(1), one.Proportion())
	}
}
