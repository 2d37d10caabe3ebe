package answer

import "testing"

func TestAValueOfTwoPartsIsNotItsFirst(t *testing.T) {
	for reply, want := range map[string]string{
		"2 and a half hours": "2.5", "5 dollars and 7 cents": "5.07", "3 hours 20 minutes": notPlain, "5 feet, 3 inches": notPlain,
		"7 remainder 2": notPlain, "5 squared": notPlain, "3 hours, or 180 minutes": "3", "9 squared units": "9",
	} {
		gold, _ := ParseGold("1", Number, nil)
		if a, _ := gold.Find("The answer is "+reply+".", Ending{}); a.Text != want {
			t.Errorf("%q is read as %q", reply, a.Text)
		}
	}
}
