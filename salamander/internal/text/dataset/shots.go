package dataset

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Shot returns the problem as a worked example.
func (p Problem) Shot() prompt.Pair {
	return prompt.Pair{Question: prompt.Question(p.Question, p.Choices), Answer: p.Worked()}
}

// Shots reads each record as a shot.
func Shots(records []Record) ([]prompt.Pair, error) {
	var pairs []prompt.Pair
	for _, r := range records {
		pair, err := r.shot()
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.Line, err)
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// shot keeps a record's answer as the user wrote it. Only a bare answer beside a solution or an equation is checked,
// and added to that.
func (r Record) shot() (prompt.Pair, error) {
	p, written, err := r.parts()
	if err != nil {
		return prompt.Pair{}, err
	}
	hasWorking := p.Solution != "" || r.Text(equationNames...) != ""
	if p.Solution == written || !hasWorking {
		return prompt.Pair{Question: prompt.Question(p.Question, p.Choices), Answer: written}, nil
	}
	p, err = r.problem()
	if err != nil {
		return prompt.Pair{}, err
	}
	return p.Shot(), nil
}
