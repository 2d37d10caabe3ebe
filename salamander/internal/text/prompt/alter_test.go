package prompt

import "testing"

func TestAlterations(t *testing.T) {
	for expression, want := range map[string][2]string{
		"2+3=5":                              {"2+3=6", "4+7=11"},
		"2 + 3 = 5":                          {"2 + 3 = 6", "4 + 7 = 11"},
		"1/2*66=<<1/2*66=33>>33":             {"1/2*66=<<1/2*66=34>>34", "4+7=<<4+7=11>>11"},
		"2*33= <<2*33=66>>66":                {"2*33= <<2*33=67>>67", "4+7=<<4+7=11>>11"},
		"$333 x 3 = $<<333*3=999.00>>999.00": {"$333 x 3 = $<<333*3=1000.00>>1000.00", "4 + 7 = <<4+7=11>>11"},
		"3 * 3,333 = 9,999":                  {"3 * 3,333 = 10,000", "4 + 7 = 11"},
		"3 * .1 = <<3*.1=.3>>.3":             {"3 * .1 = <<3*.1=1.3>>1.3", "4 + 7 = <<4+7=11>>11"},
		"2 - 9 = -7":                         {"2 - 9 = -8", "5 + 8 = 13"},
		"S + 143 = 200 - 16 = 184":           {"S + 143 = 200 - 16 = 185", "4 + 7 = 11"},
		"<<2+2=4>>4 + 1 = 5":                 {"<<2+2=5>>4 + 1 = 6", "6 + 9 = <<6+9=15>>15"},
		"9 + 20 is 29":                       {"9 + 20 is 30", "4 + 7 = 11"},
		"2 * 3 = x":                          {"2 * 4 = x", "4 + 7 = 11"},
		`$5 \cdot 5 = 25 \text{cm}^2$`:       {`$5 \cdot 5 = 26 \text{cm}^2$`, "$4 + 7 = 11$"},
		"x = y":                              {"", "4+7 = 11"},
	} {
		d, err := Parse("Q: Why?\nA: So [["+expression+"]] and [[a = b]].\n\nQ: And?\nA: [[c = d]]", Auto)
		if err != nil {
			t.Fatal(err)
		}
		if wrong, ok := WrongResult(expression); ok != (want[0] != "") || ok && wrong != want[0] {
			t.Errorf("%s with a wrong result is %s, %v", expression, wrong, ok)
		}
		other := d.Replace(0, d.Unrelated(0))
		if got := other.Slice(other.Shots[0].Answer); other.Check() != nil || got != "So "+want[1]+" and a = b." ||
			other.Slice(other.Players[0]) != want[1] || other.Slice(other.Players[2]) != "c = d" || other.Slice(other.Shots[1].Question) != "And?" {
			t.Errorf("%s gives %q and %+v", expression, got, other)
		}
	}
}
