package connection

import (
	"testing"
	"time"
)

func TestAServerThatChangesUnderARun(t *testing.T) {
	for name, c := range map[string]struct {
		behaviour
		change         func(*behaviour)
		overdue        bool
		stops, spoiled bool // at the next reply; at the end
		kept           int  // of one reply before the change and one after it
	}{
		"a restart":   {behaviour: ofBuild("one"), change: func(b *behaviour) { b.outages = 1 }, kept: 2},
		"new weights": {behaviour: ofBuild("one"), change: func(b *behaviour) { b.weights = "b" }, spoiled: true},
		"new weights, checked soon": {
			behaviour: ofBuild("one"), change: func(b *behaviour) { b.weights = "b" }, overdue: true, stops: true, spoiled: true,
		},
		"new weights in a restart": {
			behaviour: ofBuild("one"), change: func(b *behaviour) { b.weights, b.outages = "b", 1 }, stops: true, spoiled: true, kept: 1,
		},
		"a new build": {behaviour: ofBuild("one"), change: func(b *behaviour) { b.build = "two" }, stops: true, kept: 1},
		"a new provider": {
			behaviour: behaviour{owner: hosted, provider: "one"}, change: func(b *behaviour) { b.provider = "two" }, stops: true, kept: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, m := newHome(t), serve(t, c.behaviour)
			h.Retries = 1
			conn := h.connect(m.url)
			defer conn.Close()
			if err := conn.Learn(t.Context(), false); err != nil {
				t.Fatal(err)
			}
			if _, _, err := h.answer(conn, request(0)); err != nil {
				t.Fatal(err)
			}
			m.change(c.change)
			if c.overdue {
				conn.watch.checked = time.Now().Add(-2 * checkEvery)
			}
			_, _, stopped := h.answer(conn, request(1))
			spoiled := h.confirm(conn)
			if (stopped != nil) != c.stops || (spoiled != nil) != c.spoiled || h.stored() != c.kept {
				t.Errorf("%d replies are kept, after %v and %v", h.stored(), stopped, spoiled)
			}
		})
	}
}

func TestAChangeOfModelSparesTheRepliesFromBeforeTheLastCheck(t *testing.T) {
	h, m := newHome(t), serve(t, ofBuild("one"))
	h.file.Backdate(t.Context(), h.wantRun(m, problems)) // a reply's time is in whole seconds
	c := h.connect(m.url)
	defer c.Close()
	if err := c.Learn(t.Context(), false); err != nil {
		t.Fatal(err)
	}
	m.load("b")
	h.answer(c, request(problems))
	if err := h.confirm(c); err == nil || h.stored() != problems {
		t.Errorf("%d replies are kept: %v", h.stored(), err)
	}
}
