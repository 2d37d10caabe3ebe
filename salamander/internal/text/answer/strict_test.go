package answer

import "testing"

func TestAUnitMayBeLeftOutButMayNotConflict(t *testing.T) {
	for gold, replies := range map[string]map[string]bool{
		"7 kg": {
			"The answer is 7.": true, "It weighs 7 kilograms in all.": true, `\boxed{7\,\text{kg}}`: true, "The answer is $7$ kg.": true,
			"The answer is 7 g.": false, `\boxed{7 \text{ lb}}`: false, `It is \boxed{7} grams`: false, `{"answer": "7 tonnes"}`: false,
			"The answer is **7** mg.": false, "It is seven grams.": false, "So there are 7 in the bag.": true,
		},
		"7 g":         {"The answer is 7.": true, "The answer is 7g.": true, "The answer is 7 kg.": false},
		"7 m":         {"The answer is 7.": true, "The answer is 7 metres.": true, "The answer is 7 cm.": false, "The answer is 7 m².": false},
		"$7 m$":       {"The answer is 7.": false, "The answer is 7m.": true},
		"6 cm²":       {"It is 6 square centimetres.": true, `\boxed{6 \text{ cm}^2}`: true, "It is 6 cm.": false, "It is 6 cm^3.": false},
		"80 km/h":     {"It is 80 kph.": true, "It is 80 km per hour.": true, "It is 80 mph.": false, "It is 80 km/s.": false},
		"$9":          {"It costs 9 dollars.": true, "It costs 9.": true, "It costs 9 cents.": false, "It costs €9.": false},
		"$9 a day":    {"She earns $9.": true, "She earns $9 per day.": true, "She earns $9 an hour.": false},
		"3 weeks":     {"It takes 3 weeks.": true, "It takes 3 days.": false},
		"20 °C":       {"It is 20 degrees.": true, "It is 20 degrees Celsius.": true, "It is 20°F.": false},
		"8% profit":   {"It is 8%.": true, "It is a gain of 8%.": true, "It is 8% loss.": false, "It fell by 8%.": false},
		"4 km east":   {"She is 4 km to the east.": true, "She is 4 km west.": false},
		"6 pm":        {"The answer is 6:00 p.m.": true, "The answer is 6 a.m.": false, "It is 6 in the morning.": false},
		"7:40 a.m.":   {"The answer is 7:40 AM.": true, "The answer is 7:40.": true, "The answer is 7:40 p.m.": false},
		"winter 2020": {"The answer is winter 2020.": true, "The answer is summer 2020.": false},
		"44 BC":       {"The answer is 44 BCE.": true, "The answer is 44 AD.": false},

		`\frac12 \text{ hour}`:    {"The answer is 1/2 hour.": true, "The answer is 1/2 day.": false},
		"31 (mm)":                 {"The answer is 31.": true, "The answer is 31 (mm).": true, "The answer is 31 cm.": false},
		"4 (jars of honey)":       {"The answer is 4.": true, "The answer is 4 jars.": true, "The answer is 5.": false},
		"4 jars of honey":         {"The answer is 4.": true},
		"4 (or more)":             {"The answer is 4.": false},
		"It is 2 + 3.\n#### 5 kg": {"The answer is 5.": true, "The answer is 5 g.": false},
	} {
		checkReplies(t, gold, replies)
	}
}

func TestAMagnitudeIsPartOfTheNumber(t *testing.T) {
	checkReplies(t, "8", map[string]bool{
		"The answer is 8 billion.": false, "It is eight million.": false, "The answer is $8k.": false, "It is 8 hundred.": false,
		"The answer is 8 tenths.": false, "答案是8万": false, `\boxed{8 \text{ thousand}}`: false, "The answer is 8%.": true,
	})
	checkReplies(t, "40%", map[string]bool{
		"The answer is 0.4.": true, "The answer is 2/5.": true, "The answer is 40.": true,
		"The answer is 0.4%.": false, "The answer is 0.4 kg.": false, "The answer is 4.": false,
	})
	checkReplies(t, "0.4", map[string]bool{"The answer is 40%.": true, "The answer is 40.": false})
}

func TestAStatedAnswerOverrulesWhatCameBefore(t *testing.T) {
	checkReplies(t, "6", map[string]bool{
		`So x = 6. \boxed{\text{undefined}}`: false, "We get 6. The answer is that there is no solution.": false,
		"The answer is 6. No, the answer is impossible to determine.": false, "It could be 6.\n#### unknown": false,
		"The answer is undefined, as we would divide by zero at 6.": false, "x = 6. So the answer is Tuesday.": false,
		"We try 6. The answer is not 6.": false, `It is 6. \boxed{y}`: false, "6 is close.\nAnswer: none": false, "So 6.\n#### infinite": false,
		"It may be 6. The answer is something that nobody could ever know.\n\nQuestion: And 2 * 3?\nAnswer: 6": false,

		"2 * 3 = 6. The answer is correct.": true, "So 6. That is my final answer.": true, "The answer is as follows. 2 * 3 = 6": true,
		"The answer is 6. The answer is in dollars.": true, `It is 6, and I put it in \boxed{}`: true,
		"Answer: None of the 2 boxes is empty, so 2 * 3 = 6": true,
	})
	checkReplies(t, `\sqrt6`, map[string]bool{`Try \boxed{\sqrt6}. The answer is undefined.`: false})
	checkReplies(t, "no solution", map[string]bool{"x = 1 fails. The answer is no solution.": true})
	checkAnswers(t, gold(t, "A", "12", "15", `2\sqrt{3}`, "Lyon"), map[string]map[string]string{
		"no option": {
			"(B) is near. The answer is none of these.": "", "Option B is near. The answer is 16.": "", `(B) is near. \boxed{16}`: "",
			"The answer is (B). No, the answer is 16. Option B is too small.": "", "(D) is near. The answer is Paris.": "",
		},
		"by its text": {"(B) is wrong. The answer is Lyon.": "D", `(B) is wrong. \boxed{\sqrt{12}}`: "C"},
		"tied to one": {"The answer is 14.9. This corresponds to option (B).": "B"},
		"variables": {
			`Answer: B, since \boxed{x \ll D}`: "B", `The answer is (B). So \boxed{A = \pi r^2}`: "B", `The answer is B. \boxed{P(C)}`: "B",
			`The answer is B. \boxed{t = 7}`: "B", "The answer is B = 15.": "B",
		},
	})
	checkAnswers(t, gold(t, "A", "12", "None of these"), map[string]map[string]string{
		"offered": {"(A) is low. The answer is none of the above.": "B"},
	})
}

func TestOnlyOneAnswerCounts(t *testing.T) {
	checkReplies(t, "2", map[string]bool{
		`\boxed{2 \text{ or } 9}`: false, `\boxed{2\quad\mbox{or}\quad 9}`: false, `\boxed{2 \text{ pens or } 9 \text{ pens}}`: false,
		`\boxed{2 \lor 9}`: false, "The answer is 2 (or 9).": false, "The answer is 2 to 9.": false, `\boxed{2 \text{ hours or } 120 \text{ minutes}}`: true,
	})
}

func TestAClosingSentenceReportsTheLastResult(t *testing.T) {
	checkAnswers(t, gold(t, "0"), map[string]map[string]string{
		"its result": {
			"6 * 7 = 42\nHe walks 42 km in 7 days.": "42", "2 * 5 + 3 = 13. She pays $13 for 2 pens and 1 pad.": "13",
			"9 * 5 = 45\nIt takes 45 minutes to walk 5 miles.": "45",
		},
		"another number": {
			"3 * 4 = 12. He has 12 and loses 2, leaving 10.": "10", "3 * 4 = 12. Of the 12 pens he puts in 5.": "5",
			"3 * 4 = 12. He sells 12 for 2 each and earns 24.": "24", "He walks 42 km in 7 days.": "7",
			"2 + 3 = 5 and 3 * 4 = 12. Al has 12 and Bo has 5.": "5",
		},
	})
}

func TestSpecialTokensAreNoPartOfAnAnswer(t *testing.T) {
	checkReplies(t, `2\pi`, map[string]bool{
		`So <|begin_of_box|>2\pi<|end_of_box|> of 3.`: true, `The answer is 2\pi<|im_end|>`: true,
		"<|channel>thought\nThe answer is 3.<channel|>2π": true, "<|channel>thought\nThe answer is 2π.": false,
	})
}

func TestAListKeepsItsOrderAndRepeats(t *testing.T) {
	for gold, replies := range map[string]map[string]bool{
		"[5, 5]":          {"The answer is [5, 5].": true, "The answer is (5, 5).": true, "The answer is 5.": false, "The answer is [5].": false},
		"[9, 2]":          {`{"answer": [9, 2]}`: true, "The answer is 9, 2.": true, "The answer is [2, 9].": false},
		"[2, 9]":          {"The answer is [2,9].": true, "The answer is [9, 2].": false},
		"[1, 1, 2]":       {"The answer is 1, 1, 2.": true, "The answer is [1, 2].": false, "The answer is [1, 2, 1].": false},
		`["red", "blue"]`: {"The answer is ['red', 'blue'].": true, `The answer is ["blue", "red"].`: false},
		"3; 8":            {`\boxed{3; 8}`: true, `\boxed{3, 8}`: true, `\boxed{8; 3}`: false},
		"x = 3; x = 8":    {`\boxed{8, 3}`: true},
	} {
		checkReplies(t, gold, replies)
	}
}

func TestAWordGoldIsReadFromItsField(t *testing.T) {
	checkReplies(t, "refund", map[string]bool{
		`{"action": "refund", "reply": "We will not deny it."}`: true, "```json\n{\"reply\": \"Done\", \"action\": \"Refund\"}\n```": true,
		`{"step": "refund", "why": "It came back unopened, and in time."}`: true, "<action>refund</action> Sorry!": true,
		`{"action": "deny", "reply": "refund"}`: false, `{"action": "deny", "reply": "The answer is refund."}`: false,
		`{"wanted": "refund", "given": "deny"}`: false, `{"given": "deny", "wanted": "refund"}`: false,
	})
}

func TestAPrefixMakesAnotherUnit(t *testing.T) {
	checkReplies(t, "5 A", map[string]bool{"The answer is 5 mA.": false, "The answer is 5 milliamps.": false, "The answer is 5 amps.": true})
	checkReplies(t, "5 kN", map[string]bool{"The answer is 5 N.": false, "The answer is 5 kilonewtons.": true, "The answer is 5.": true})
	checkReplies(t, "5 mg", map[string]bool{"The answer is 5 µg.": false})
}
