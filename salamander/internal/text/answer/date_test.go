package answer

import "testing"

// checkReplies grades replies against a gold as a problem stores it.
func checkReplies(t *testing.T, gold string, replies map[string]bool) {
	t.Helper()
	first, err := ParseGold(gold, "", nil)
	g, again := ParseGold(first.Written(), "", nil)
	if err != nil || again != nil {
		t.Fatalf("%q: %v, %v", gold, err, again)
	}
	for reply, want := range replies {
		if a, _ := g.Find(reply, Ending{}); g.Accepts(a) != want {
			t.Errorf("against %q, %q is read as %q, and right is %v", gold, reply, a.Text, !want)
		}
	}
}

func TestADateNeedsAllItsParts(t *testing.T) {
	for _, gold := range []string{"May 2014", "Add 3 months. The answer is May 2014.", "Add 3 months.\n#### May, 2014"} {
		checkReplies(t, gold, map[string]bool{
			"The answer is May 2014.": true, "So it ends in **May 2014**.": true, `\boxed{\text{May 2014}}`: true,
			"The answer is May of 2014, since 2 + 3 = 5.": true, "It takes 3 months.\nSo it ends in May 2014.": true,
			"The answer is June 2014.": false, "The answer is 2014.": false, "The answer is May 2015.": false,
			"The answer is May 2014 or June 2014.": false, "The answer is not May 2014.": false,
		})
	}
	checkReplies(t, "3 March", map[string]bool{
		"The answer is March 3rd.": true, "The answer is 3 Mar.": true, "The answer is the 3rd of March.": true,
		"The answer is 3 June.": false, "The answer is 3.": false, "The answer is March 13.": false,
	})
	checkReplies(t, "July 4, 1999", map[string]bool{
		"The answer is 4 July 1999.": true, "The answer is July 4, 1999.": true, "So it is on July 4, 1999.": true,
		"The answer is July 1999.": false, "The answer is June 4, 1999.": false,
	})
	checkReplies(t, "In May she sold 24", map[string]bool{"The answer is 24.": true})
}

func TestARepeatingDecimalIsItsFraction(t *testing.T) {
	for _, gold := range []string{"1/3", `\frac13`, "0.333...", "0.3333…"} {
		checkReplies(t, gold, map[string]bool{
			"The answer is 0.333...": true, "The answer is 1/3.": true, `\boxed{0.333\ldots}`: true,
			"So it is 0.3333… of the cake.": true, "The answer is 0.33.": false, "The answer is 0.666...": false,
		})
	}
	checkReplies(t, `\frac{1}{11}`, map[string]bool{"The answer is 0.0909...": true, "The answer is 0.09...": false})
	checkReplies(t, `\frac{7}{6}`, map[string]bool{`\boxed{1.1666\dots}`: true})
	checkReplies(t, "2.55", map[string]bool{"The answer is 2.55...": true})
	checkReplies(t, "5", map[string]bool{"The answer is 5.000...": true})
}
