package planted

import "fmt"

// Shots about other things.
var (
	birds = shot(Nothing, "There are 14 birds on a wire, and 5 fly away. How many birds stay?",
		"There are 14 birds - 5 birds = 9 birds left.", 9)
	pages = shot(Nothing, "Omar reads 21 pages on Monday and 13 on Tuesday. How many pages does he read?",
		"He reads 21 pages + 13 pages = 34 pages.", 34)
	chairs = shot(Nothing, "A hall has 4 rows of 11 chairs. How many chairs does it have?",
		"It has 4 rows * 11 chairs per row = 44 chairs.", 44)
	stamps = shot(Nothing, "Pia shares 18 stamps equally among 3 albums. How many stamps go in each?",
		"Each gets 18 stamps / 3 albums = 6 stamps.", 6)
)

var (
	pearsPerCrate = shot(Needed, "A van carries 3 crates of pears. How many pears does it carry?",
		"It carries 3 crates * 12 pears per crate = 36 pears.", 36)
	cratesQuestion = "%s buys %d crates of pears. How many pears is that?"
	cratesNumbers  = []int{4, 5, 6, 7, 8, 9, 10, 11, 20, 30}
)

func solveCrates(n int) (string, int) {
	return fmt.Sprintf("That is %d crates * 12 pears per crate = %d pears.", n, 12*n), 12 * n
}

// Cases differ in the kind of fact, and in the order of their shots. The first is the quickstart's.
var Cases = []*Case{{
	Name:     "planted:first",
	Shots:    []Shot{birds, pearsPerCrate},
	question: cratesQuestion, numbers: cratesNumbers, solve: solveCrates,
}, {
	Name: "planted:crates",
	Shots: []Shot{
		shot(Wrong, "A stall sells 2 crates of pears. How many pears does it sell?",
			"It sells 2 crates * 10 pears per crate = 20 pears.", 20),
		birds,
		pearsPerCrate,
		pages,
	},
	question: cratesQuestion, numbers: cratesNumbers, solve: solveCrates,
}, {
	Name: "planted:delivery",
	Shots: []Shot{
		shot(Needed, "A lamp costs 20 dollars. What does it cost with delivery?",
			"It costs 20 dollars + 7 dollars for delivery = 27 dollars.", 27),
		chairs,
		birds,
		shot(Wrong, "A rug costs 31 dollars. What does it cost with delivery?",
			"It costs 31 dollars + 4 dollars for delivery = 35 dollars.", 35),
	},
	question: "%s orders a clock that costs %d dollars. What does it cost with delivery?",
	numbers:  []int{10, 12, 15, 22, 25, 30, 40, 42, 50, 61},
	solve: func(n int) (string, int) {
		return fmt.Sprintf("It costs %d dollars + 7 dollars for delivery = %d dollars.", n, n+7), n + 7
	},
}, {
	Name: "planted:spans",
	Shots: []Shot{
		stamps,
		shot(Needed, "A shelf is 2 spans long. How many inches long is it?",
			"It is 2 spans * 9 inches per span = 18 inches long.", 18),
		shot(Wrong, "A bench is 3 spans long. How many inches long is it?",
			"It is 3 spans * 5 inches per span = 15 inches long.", 15),
		birds,
	},
	question: "%s has a rope that is %d spans long. How many inches long is it?",
	numbers:  []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 20},
	solve: func(n int) (string, int) {
		return fmt.Sprintf("It is %d spans * 9 inches per span = %d inches long.", n, 9*n), 9 * n
	},
}, {
	Name: "planted:coupon",
	Shots: []Shot{
		pages,
		shot(Wrong, "A hat costs 19 dollars. What does it cost with the coupon?",
			"It costs 19 dollars - 8 dollars for the coupon = 11 dollars.", 11),
		chairs,
		shot(Needed, "A scarf costs 16 dollars. What does it cost with the coupon?",
			"It costs 16 dollars - 3 dollars for the coupon = 13 dollars.", 13),
	},
	question: "%s buys a shirt that costs %d dollars. What does it cost with the coupon?",
	numbers:  []int{10, 12, 15, 18, 20, 25, 28, 30, 40, 45},
	solve: func(n int) (string, int) {
		return fmt.Sprintf("It costs %d dollars - 3 dollars for the coupon = %d dollars.", n, n-3), n - 3
	},
}, {
	Name: "planted:teams",
	Shots: []Shot{
		shot(Needed, "A club has 35 players. How many teams can it form?",
			"It can form 35 players / 5 players per team = 7 teams.", 7),
		shot(Wrong, "A school has 16 players. How many teams can it form?",
			"It can form 16 players / 2 players per team = 8 teams.", 8),
		pages,
		birds,
	},
	question: "%s coaches %d players. How many teams can they form?",
	numbers:  []int{10, 20, 30, 40, 50, 60, 70, 80, 90, 100},
	multiple: 5,
	solve: func(n int) (string, int) {
		return fmt.Sprintf("They can form %d players / 5 players per team = %d teams.", n, n/5), n / 5
	},
}, {
	Name: "planted:tickets",
	Shots: []Shot{
		birds,
		stamps,
		shot(Needed, "A family buys 3 ferry tickets. How many dollars do they pay?",
			"They pay 3 tickets * 6 dollars per ticket = 18 dollars.", 18),
		shot(Wrong, "A couple buys 2 ferry tickets. How many dollars do they pay?",
			"They pay 2 tickets * 11 dollars per ticket = 22 dollars.", 22),
	},
	question: "%s buys %d ferry tickets. How many dollars is that?",
	numbers:  []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 20},
	solve: func(n int) (string, int) {
		return fmt.Sprintf("That is %d tickets * 6 dollars per ticket = %d dollars.", n, 6*n), 6 * n
	},
}}
