package arith

import (
	"fmt"
	"testing"
)

func TestArithmetic(t *testing.T) {
	for text, want := range map[string]string{
		`She earns \(9 \times 2 = 20\) dollars.`: "18",
		`It is $16 - 7 = 10$.`:                   "9",
		"\\[\n16 - 7 = 10.\n\\]":                 "9",
		`$$\frac{3}{4} \cdot 8 = \boxed{7}$$`:    "6",
		`The answer is 9 * 2 = 20.`:              "18",
		`So 9 * 2 = **20**.`:                     "18",
		`- 16 eggs - 7 eggs = 10 eggs are left.`: "9",
		`So x = 16 - 7 = 10.`:                    "9",
		`It is 16 - 3 - 4 = 13 - 4 = 8.`:         "9",
		`Then 1/2 + 1/4 = 2/6.`:                  "0.75",
		`还剩16－7＝10个。`:                            "9",
		`She pays $24 - $4 = $21.`:               "20",
		`So 2^3 = 9.`:                            "8",
		`Then 1/2 + 1/4 = 1/6.`:                  "0.75",
		`It is 2 x 3 x 4 = 25.`:                  "24",
		`He walks around 3 + 4 = 8 times.`:       "7",
		`$\text{Sum} = 3 + 4 = 8$`:               "7",
		`It is 6 times 7 = 43.`:                  "42",
		`It is 3*4=<<3*4=13>>13 pens.`:           "12",
		"\\begin{align*} a &= 3 + 4 = 7 \\\\ b &= 7 \\cdot 2 = 15 \\end{align*}": "14",

		`It is \(16 - 7 = 9\).`:                       "true",
		`Then 10 / 3 = 3.33, and 7 / 2 = 3.`:          "true",
		"Then:\n- 16 - 7 = 9":                         "true",
		`So 3 + 4 = 7 * 2 = 14.`:                      "true",
		`That is $1,200 + 300 = 1,500$.`:              "true",
		`So $\frac{1}{2} + \frac{1}{4} = 3/4$`:        "true",
		`So 147 + 29 = 176/8 = 22.`:                   "true",
		`$(5\text{ cm})(3\text{ cm})=15\text{ cm}^2$`: "true",
		`So 2^3 = 8.`:                                 "true",
		`So 1 / 3 = .33, and 10 / 3 ≈ 3.3.`:           "true",
		`Then 1 1/2 + 1/2 = 2.`:                       "true",

		`1 + 2 + \dots + 9 + 10 = 55`:          "unchecked",
		`$1 + 2 + \dots + 10 = 55$`:            "unchecked",
		`1 + 2 + ... + 9 + 10 = 55`:            "unchecked",
		`Step 2 - 16 - 7 = 9`:                  "unchecked",
		`So log 100 + 1 = 3.`:                  "unchecked",
		`So $\sin 30 + 1 = 1.5$.`:              "unchecked",
		`Here 9 + 5 = 2 (mod 12).`:             "unchecked",
		`Then 2 hours + 30 minutes = 150 min.`: "unchecked",
		`So 2 dozen + 1 dozen = 36 eggs.`:      "unchecked",
		`So $110_2 = 6_8$.`:                    "unchecked",
		`It is 1 1/2 / 1/2 = 3.`:               "unchecked",
		`So 2/5 is equal to 12 acres.`:         "unchecked",
		`She has (1/2) 20 + 1 = 11.`:           "unchecked",
		`So $3x + 4 = 10$.`:                    "unchecked",
		`It is 3 * 50 = 1.50 in all.`:          "unchecked",
		`Then 2,5 + 2 = 4,5.`:                  "unchecked",
		`So 1000 / 3 ≈ 300.`:                   "unchecked",
		`No sum is here.`:                      "",
	} {
		got := ""
		switch found := Check(text); {
		case found.Slips != nil:
			got = fmt.Sprint(found.Slips[0].True)
		case found.Unchecked > 0:
			got = "unchecked"
		case found.True > 0:
			got = "true"
		}
		if got != want {
			t.Errorf("%s gives %q, not %q", text, got, want)
		}
	}
}

func TestASumHasItsPlaceAndBothValues(t *testing.T) {
	const text = "First 1 + 2 + ... + 9 + 10 = 55.\n- 2^3 = 9\nThen 16 - 3 - 4 = 13 - 4 = 9.\nThe answer is 3 * 3 = 8."
	sums, unchecked := Sums(text)
	got := fmt.Sprint(unchecked)
	for _, s := range sums {
		got += fmt.Sprintf("; %s: %v %v %v", text[s.Start:s.End], s.Stated, s.True, s.Right)
	}
	if want := "1; 2^3 = 9: 9 8 false; 16 - 3 - 4 = 13 - 4 = 9: 9 9 true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
