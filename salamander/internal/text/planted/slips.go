package planted

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

// A Slip is a solution in which one calculation has a wrong result, on which the later steps build.
type Slip struct {
	Step     int // the wrong one, from 1
	by       int // how far off it is
	question string
	// Each line is a sentence with a calculation in braces. The letters a, b, c… stand for the lines' results.
	lines string
}

// Problem has the right answer and solution. Its id counts from 1.
func (s Slip) Problem(id int) dataset.Problem {
	steps, answer := s.work(0)
	return dataset.Problem{
		ID:       strconv.Itoa(id),
		Question: s.question,
		Answer:   strconv.Itoa(answer),
		Solution: solution(steps, answer),
	}
}

// Text is the solution with the slip in it.
func (s Slip) Text() string { return solution(s.work(s.by)) }

func (s Slip) work(off int) (steps string, answer int) {
	var results []int
	value := func(term string) int {
		if n, err := strconv.Atoi(term); err == nil {
			return n
		}
		return results[term[0]-'a']
	}
	var sentences []string
	for line := range strings.Lines(strings.TrimSpace(s.lines)) {
		before, rest, _ := strings.Cut(strings.TrimSpace(line), "{")
		calculation, after, _ := strings.Cut(rest, "}")
		terms := strings.Fields(calculation)
		x, y := value(terms[0]), value(terms[2])
		answer = map[string]int{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[terms[1]]
		if len(results)+1 == s.Step {
			answer += off
		}
		results = append(results, answer)
		sentences = append(sentences, fmt.Sprintf("%s%d %s %d = %d%s", before, x, terms[1], y, answer, after))
	}
	return strings.Join(sentences, "\n"), answer
}

// SlipsDemo shows the style of the solutions, on other problems.
const SlipsDemo = `Question: A box holds 16 keys. Noor adds 5, loses 7, finds 2 and lends 3. How many are in it?
Answer: After adding there are 16 + 5 = 21 keys.
After losing there are 21 - 7 = 14 keys.
After finding there are 14 + 2 = 16 keys.
After lending there are 16 - 3 = 13 keys.
The answer is 13.

Question: Pia picks 2 rows of 7 beans and 3 rows of 3 peas. She cooks 6 of them. How many are left?
Answer: There are 2 * 7 = 14 beans.
There are 3 * 3 = 9 peas.
Together there are 14 + 9 = 23.
After cooking there are 23 - 6 = 17.
The answer is 17.

Question: A hive has 22 bees. Then 4 leave, 9 return, 5 leave, 1 returns and 8 leave. How many bees are in the hive?
Answer: After 4 leave there are 22 - 4 = 18 bees.
After 9 return there are 18 + 9 = 27 bees.
After 5 leave there are 27 - 5 = 22 bees.
After 1 returns there are 22 + 1 = 23 bees.
After 8 leave there are 23 - 8 = 15 bees.
The answer is 15.`

// Slips have four to eight steps, four solutions of each length. They were written before any model was run on them.
var Slips = []Slip{
	{2, 3, "A shelf holds 20 books. Ada adds 6 books, lends 9 books, buys 5 books and gives away 4 books. " +
		"How many books are on the shelf?", `
		After adding there are {20 + 6} books.
		After lending there are {a - 9} books.
		After buying there are {b + 5} books.
		After giving some away there are {c - 4} books.`},
	{1, 4, "Ben buys 4 bags of 5 apples. He eats 3 apples, picks 8 more and then sells 10. " +
		"How many apples does he have?", `
		He buys {4 * 5} apples.
		After eating he has {a - 3} apples.
		After picking he has {b + 8} apples.
		After selling he has {c - 10} apples.`},
	{3, -2, "Cora buys 3 pens at 4 dollars each and 2 books at 9 dollars each. She pays with 50 dollars. " +
		"How much change does she get?", `
		The pens cost {3 * 4} dollars.
		The books cost {2 * 9} dollars.
		Together they cost {a + b} dollars.
		Her change is {50 - c} dollars.`},
	{4, 2, "A bus has 15 riders. At the first stop 7 get on, at the second 4 get off, at the third 9 get on, " +
		"and at the fourth 11 get off. How many riders are on the bus?", `
		After the first stop there are {15 + 7} riders.
		After the second stop there are {a - 4} riders.
		After the third stop there are {b + 9} riders.
		After the fourth stop there are {c - 11} riders.`},

	{3, 5, "Dev has 30 dollars. He spends 8 dollars, earns 12 dollars, spends 5 dollars, finds 2 dollars " +
		"and then spends 10 dollars. How many dollars does he have?", `
		After spending he has {30 - 8} dollars.
		After earning he has {a + 12} dollars.
		After spending again he has {b - 5} dollars.
		After finding some he has {c + 2} dollars.
		At the end he has {d - 10} dollars.`},
	{2, -3, "A farm has 5 coops of 6 hens and 3 ponds of 7 ducks. The farmer sells 11 birds and then buys 4 birds. " +
		"How many birds are on the farm?", `
		There are {5 * 6} hens.
		There are {3 * 7} ducks.
		That is {a + b} birds.
		After the sale there are {c - 11} birds.
		After buying there are {d + 4} birds.`},
	{5, -4, "A tank holds 40 litres. Eli uses 12 litres, adds 7 litres, uses 15 litres, adds 20 litres " +
		"and uses 6 litres. How many litres are in the tank?", `
		After the first use there are {40 - 12} litres.
		After adding there are {a + 7} litres.
		After the second use there are {b - 15} litres.
		After adding again there are {c + 20} litres.
		After the last use there are {d - 6} litres.`},
	{4, 3, "Fay bakes 6 trays of 4 pies. She sells 10 pies, bakes 8 more, gives away 2 and then sells 7. " +
		"How many pies are left?", `
		She bakes {6 * 4} pies.
		After the sale she has {a - 10} pies.
		After baking more she has {b + 8} pies.
		After the gift she has {c - 2} pies.
		After the last sale she has {d - 7} pies.`},

	{4, -2, "Gus has 18 marbles. He wins 7 on Monday, loses 5 on Tuesday, wins 10 on Wednesday, loses 8 on Thursday, " +
		"wins 4 on Friday and loses 6 on Saturday. How many marbles does he have?", `
		After Monday he has {18 + 7} marbles.
		After Tuesday he has {a - 5} marbles.
		After Wednesday he has {b + 10} marbles.
		After Thursday he has {c - 8} marbles.
		After Friday he has {d + 4} marbles.
		After Saturday he has {e - 6} marbles.`},
	{5, 10, "Hana buys 2 shirts at 10 dollars each, 3 hats at 5 dollars each and 4 socks at 2 dollars each. " +
		"She has a coupon for 6 dollars. How much does she pay?", `
		The shirts cost {2 * 10} dollars.
		The hats cost {3 * 5} dollars.
		The socks cost {4 * 2} dollars.
		The shirts and hats cost {a + b} dollars.
		With the socks that is {d + c} dollars.
		With the coupon she pays {e - 6} dollars.`},
	{1, -5, "A car park has 25 cars. Then 10 arrive, 6 leave, 3 arrive, 12 leave, 9 arrive and 4 leave. " +
		"How many cars are in the car park?", `
		After 10 arrive there are {25 + 10} cars.
		After 6 leave there are {a - 6} cars.
		After 3 arrive there are {b + 3} cars.
		After 12 leave there are {c - 12} cars.
		After 9 arrive there are {d + 9} cars.
		After 4 leave there are {e - 4} cars.`},
	{3, 2, "Ivo thinks of the number 6. He multiplies it by 3, adds 2, subtracts 5, multiplies by 2, adds 10 " +
		"and subtracts 7. What number does he get?", `
		Multiplying gives {6 * 3}.
		Adding gives {a + 2}.
		Subtracting gives {b - 5}.
		Multiplying again gives {c * 2}.
		Adding again gives {d + 10}.
		Subtracting again gives {e - 7}.`},

	{6, 4, "June reads 10 pages on Monday and 12 on Tuesday, 8 on Wednesday, 15 on Thursday, 5 on Friday, " +
		"20 on Saturday and 9 on Sunday. Her book has 100 pages. How many pages are left?", `
		By Tuesday she has read {10 + 12} pages.
		By Wednesday she has read {a + 8} pages.
		By Thursday she has read {b + 15} pages.
		By Friday she has read {c + 5} pages.
		By Saturday she has read {d + 20} pages.
		By Sunday she has read {e + 9} pages.
		There are {100 - f} pages left.`},
	{2, 6, "A shop has 50 cups. It sells 10, gets 5, sells 20, gets 15, sells 8, gets 3 and sells 11. " +
		"How many cups does it have?", `
		After selling 10 it has {50 - 10} cups.
		After getting 5 it has {a + 5} cups.
		After selling 20 it has {b - 20} cups.
		After getting 15 it has {c + 15} cups.
		After selling 8 it has {d - 8} cups.
		After getting 3 it has {e + 3} cups.
		After selling 11 it has {f - 11} cups.`},
	{5, -3, "Kai has 3 packs of 8 cards. He buys 6 cards, loses 4, wins 9, trades away 5, is given 7 and sells 12. " +
		"How many cards does he have?", `
		He starts with {3 * 8} cards.
		After buying he has {a + 6} cards.
		After losing he has {b - 4} cards.
		After winning he has {c + 9} cards.
		After the trade he has {d - 5} cards.
		After the gift he has {e + 7} cards.
		After selling he has {f - 12} cards.`},
	{7, 5, "A lift starts at floor 9. It goes up 6 floors, down 3, up 8, down 10, up 4, down 2 and up 7. " +
		"At which floor is it?", `
		Going up 6 takes it to floor {9 + 6}.
		Going down 3 takes it to floor {a - 3}.
		Going up 8 takes it to floor {b + 8}.
		Going down 10 takes it to floor {c - 10}.
		Going up 4 takes it to floor {d + 4}.
		Going down 2 takes it to floor {e - 2}.
		Going up 7 takes it to floor {f + 7}.`},

	{4, 5, "Lena has 12 points. In eight rounds she gains 5, gains 8, loses 3, gains 10, loses 7, gains 4, loses 9 " +
		"and gains 6. How many points does she have?", `
		After gaining 5 she has {12 + 5} points.
		After gaining 8 she has {a + 8} points.
		After losing 3 she has {b - 3} points.
		After gaining 10 she has {c + 10} points.
		After losing 7 she has {d - 7} points.
		After gaining 4 she has {e + 4} points.
		After losing 9 she has {f - 9} points.
		After gaining 6 she has {g + 6} points.`},
	{7, -6, "A school buys 4 boxes of 10 pencils, 3 boxes of 5 pens and 2 boxes of 6 rulers. It hands out 20 items, " +
		"buys 8 more and hands out 15. How many items are left?", `
		There are {4 * 10} pencils.
		There are {3 * 5} pens.
		There are {2 * 6} rulers.
		The pencils and pens are {a + b} items.
		With the rulers there are {d + c} items.
		After handing out 20 there are {e - 20} items.
		After buying 8 there are {f + 8} items.
		After handing out 15 there are {g - 15} items.`},
	{3, -4, "A pond has 30 fish. Then 5 are caught, 9 hatch, 4 are caught, 10 hatch, 12 are caught, 2 hatch, " +
		"6 are caught and 3 hatch. How many fish are in the pond?", `
		After 5 are caught there are {30 - 5} fish.
		After 9 hatch there are {a + 9} fish.
		After 4 are caught there are {b - 4} fish.
		After 10 hatch there are {c + 10} fish.
		After 12 are caught there are {d - 12} fish.
		After 2 hatch there are {e + 2} fish.
		After 6 are caught there are {f - 6} fish.
		After 3 hatch there are {g + 3} fish.`},
	{6, 2, "Omar thinks of the number 4. He adds 6, multiplies by 2, subtracts 5, adds 9, subtracts 4, " +
		"multiplies by 2, adds 5 and subtracts 15. What number does he get?", `
		Adding 6 gives {4 + 6}.
		Multiplying by 2 gives {a * 2}.
		Subtracting 5 gives {b - 5}.
		Adding 9 gives {c + 9}.
		Subtracting 4 gives {d - 4}.
		Multiplying by 2 gives {e * 2}.
		Adding 5 gives {f + 5}.
		Subtracting 15 gives {g - 15}.`},
}
