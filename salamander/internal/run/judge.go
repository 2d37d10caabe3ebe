package run

import "github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"

// withJudge turns an outlook of evaluations into one of requests, of which a judge has every second.
func (m *Model) withJudge(o Outlook) Outlook {
	if m.judge == nil {
		return o
	}
	o.Low, o.Likely, o.High, o.Most = 2*o.Low, 2*o.Likely, 2*o.High, 2*o.Most
	o.Dearest = m.judge(o.Dearest)
	return o
}

type dearer func(model.Request) model.Request
