package arith

import "testing"

// correction is a text's first sum made right, or "right", "unchecked" or "none".
func correction(text, rest string) string {
	sums, _ := Sums(text)
	switch {
	case len(sums) == 0:
		return "unchecked"
	case sums[0].Right:
		return "right"
	}
	if corrected, ok := sums[0].Corrected(text, rest); ok {
		return corrected
	}
	return "none"
}

func TestACorrectionChangesTheResult(t *testing.T) {
	for text, want := range map[string]string{
		"4 * 8 = 35":                    "4 * 8 = 32",
		"2^3 = 9":                       "2^3 = 8",
		"$5 x 3 = $<<5*3=16>>16":        "$5 x 3 = $<<5*3=15>>15",
		"2*33= <<2*33=66>>67":           "2*33= <<2*33=66>>66",
		"2*33= <<2*33=67>>66":           "2*33= <<2*33=66>>66",
		"364 / 4 = <<3/4*364=273>>274":  "364 / 4 = <<3/4*364=273>>273",
		"(2 + 3) × 1,000 = 500":         "(2 + 3) × 1,000 = 5000",
		"2 - 9 = 7":                     "2 - 9 = -7",
		"9 - 2 = -7":                    "9 - 2 = 7",
		"10 / 3 = 5":                    "10 / 3 = 3.3333",
		`\(9 \times 2 = \boxed{20}\)`:   `\(9 \times 2 = \boxed{18}\)`,
		"16 - 3 - 4 = 13 - 4 = 8":       "16 - 3 - 4 = 13 - 4 = 9",
		"16 - 3 - 4 = 12 - 4 = 8":       "none",
		"1/2 + 1/4 = 2/6":               "none",
		"2 - 9 = -7":                    "right",
		"10 / 3 = 3.33":                 "right",
		"60 miles/hour * 2 hours = 120": "right",
		"15% * 200 = <<.15*200=30>>30":  "right",
		"40+20=Rs.60":                   "right",
		"364 / 4 = <<3/4*364=273>>273":  "right",
		"2 * x = 8":                     "unchecked",
		"3x + 4 = 28":                   "unchecked",
		"50 * 3 = $1.50":                "unchecked",
		"2 * 60 + 30 = 2.5":             "unchecked",
		"7 people tot/7=21":             "unchecked",
		"1 / 0 = 0":                     "unchecked",
		"2 hours = 120":                 "unchecked",
	} {
		if got := correction(text, ""); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestACorrectionKeepsAResultThatLaterStepsUse(t *testing.T) {
	for text, want := range map[string]string{
		"30 + 5 = 6":       "30 / 5 = 6",
		"2+3=<<2+3=6>>6":   "2*3=<<2*3=6>>6",
		`$9 \times 3 = 6$`: "$9 - 3 = 6$",
		"30 + 4 = 6":       "none",
		"30 + 5 = 7":       "30 + 5 = 35",
	} {
		if got := correction(text, " teams. The answer is 6."); got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
