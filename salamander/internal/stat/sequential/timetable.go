package sequential

import "math"

// MaxEnumerated is the most players for which one visit evaluates every set.
const MaxEnumerated = 3

const (
	firstEnumerated = 12   // problems before the first look, when they are enumerated
	growth          = 1.15 // of the visits, from one look to the next
	blocksToFit     = 4    // for each player, before a regression is worth its own noise
	usualPasses     = 64   // over the problems, at most
)

// A timetable says when a design looks. Visits go through the problems in order, again and again.
type timetable struct {
	sampler
	problems int
	perGroup float64 // the problems that count as one
	share    float64 // of the 5%, which forecasts allow for
}

func newTimetable(players, problems int) timetable {
	return timetable{newSampler(players), problems, 1, 1}
}

func (s timetable) enumerated() bool { return s.n <= MaxEnumerated }

// firstLook is the number of visits before it.
func (s timetable) firstLook() int {
	if s.enumerated() {
		return min(firstEnumerated, s.lastLook())
	}
	return max(firstWithEnds, blocksToFit*s.n)
}

// lookAfter is the number of visits at the look that follows one at the given number, or 0 for none yet.
func (s timetable) lookAfter(visits int) int {
	next := int(math.Ceil(growth * float64(visits)))
	return min(max(next, s.firstLook()), s.lastLook())
}

// lastLook is the most visits that a design makes.
func (s timetable) lastLook() int {
	if s.enumerated() {
		return s.problems
	}
	return max(usualPasses*s.problems, 2*s.firstLook())
}

// looksBefore counts the looks at fewer than so many visits.
func (s timetable) looksBefore(visits float64) int {
	looks := 0
	for at := s.firstLook(); float64(at) < visits && at < s.lastLook(); at = s.lookAfter(at) {
		looks++
	}
	return looks
}

// evaluations is about the number of distinct evaluations in so many visits.
func (s timetable) evaluations(visits float64) float64 {
	if s.enumerated() {
		return visits * math.Exp2(float64(s.n))
	}
	visited := min(visits, float64(s.problems))
	if visited == 0 {
		return 0
	}
	first := min(visited, firstWithEnds)
	ends := min(visited, first+(visits-first)/float64(s.endsEvery()))
	return 2*ends + visited*s.distinctSets(visits/visited)
}

// distinctSets is the expected number of sets, less the ends, that so many visits to one problem evaluate.
func (s sampler) distinctSets(visits float64) float64 {
	distinct, sets := 0.0, 1.0
	for size := 1; size < s.n; size++ {
		sets *= float64(s.n-size+1) / float64(size)
		chance := 2 * s.weight(size) / s.totalWeight() / sets // of a set, as itself or as a complement
		distinct -= sets * math.Expm1(visits*math.Log1p(-chance))
	}
	return distinct
}
