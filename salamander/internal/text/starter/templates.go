package starter

// A template is a question and its working. In both, {who} is a name, {things} a plural noun and
// {a} to {e} the drawn numbers. In a step, the part in brackets is a calculation, to which the
// generator adds the result; {1} to {3} are earlier steps' results.
type template struct {
	question string
	steps    []string
}

var (
	names = []string{"Ana", "Bo", "Carl", "Dina", "Emil", "Farah", "Gita", "Hugo", "Ines", "Jon", "Kira", "Leo",
		"Mara", "Nils", "Olga", "Pia", "Raj", "Sara", "Tim", "Uma", "Vik", "Wen", "Yara", "Zed"}
	things = []string{"apples", "beads", "books", "candles", "cards", "coins", "cookies", "crayons", "lemons", "marbles",
		"nuts", "peaches", "pencils", "rings", "shells", "stamps", "stickers", "toys"}
)

// A level has templates of one length. {a} and {b} are drawn up to large, and the rest up to 9.
type level struct {
	large     int
	templates []template
}

var levels = []level{
	{large: 60, templates: []template{
		{
			"{who} has {a} {things} and finds {b} more. How many {things} does {who} have now?",
			[]string{"{who} has [{a} + {b}] {things}."},
		},
		{
			"{who} had {a} {things} and lost {b}. How many are left?",
			[]string{"There are [{a} - {b}] left."},
		},
		{
			"A box holds {a} {things}. How many {things} are in {c} boxes?",
			[]string{"There are [{a} * {c}] {things}."},
		},
		{
			"{who} shares {a} {things} equally among {c} friends. How many does each friend get?",
			[]string{"Each gets [{a} / {c}] {things}."},
		},
		{
			"{who} wants {a} {things} and has {b}. How many more are needed?",
			[]string{"{who} needs [{a} - {b}] more."},
		},
		{
			"After giving away {b} {things}, {who} has {a} left. How many were there at first?",
			[]string{"There were [{a} + {b}] {things}."},
		},
		{
			"{who} walks {c} km a day. How far is that in {a} days?",
			[]string{"That is [{c} * {a}] km."},
		},
		{
			"{who} pays ${a} for {c} {things}. What does one cost?",
			[]string{"One costs [{a} / {c}] dollars."},
		},
		{
			"A tree is {a} metres tall, which is {c} metres taller than a pole. How tall is the pole?",
			[]string{"It is [{a} - {c}] metres."},
		},
		{
			"{who} has {a} {things}. A friend has {c} times as many. How many does the friend have?",
			[]string{"The friend has [{a} * {c}] {things}."},
		},
	}},
	{large: 40, templates: []template{
		{
			"A bus carries {a} people. {c} get off and {d} get on. How many people are on the bus now?",
			[]string{"First there are [{a} - {c}] people.", "Then there are [{1} + {d}] people."},
		},
		{
			"{who} buys {c} packs of {d} {things} and finds {a} more. How many {things} does {who} have?",
			[]string{"The packs hold [{c} * {d}] {things}.", "{who} has [{1} + {a}] {things}."},
		},
		{
			"{who} has ${a} and buys {c} {things} for ${d} each. How much money is left?",
			[]string{"They cost [{c} * {d}] dollars.", "That leaves [{a} - {1}] dollars."},
		},
		{
			"{who} has {a} red {things} and {b} green ones, and puts them in bags of {c}. How many bags are filled?",
			[]string{"There are [{a} + {b}] {things}.", "They fill [{1} / {c}] bags."},
		},
		{
			"{who} has {a} {things}. A friend has {c} more than that. How many do they have together?",
			[]string{"The friend has [{a} + {c}] {things}.", "Together they have [{a} + {1}] {things}."},
		},
		{
			"A shop has {a} {things}. {c} are broken, and it sells the rest for ${d} each. How much does it earn?",
			[]string{"It sells [{a} - {c}] {things}.", "It earns [{1} * {d}] dollars."},
		},
		{
			"{who} reads {c} pages a day for {d} days. The book has {a} pages. How many are still to read?",
			[]string{"{who} reads [{c} * {d}] pages.", "There are [{a} - {1}] still to read."},
		},
		{
			"{who} had {a} {things}, gave {c} to a friend and lost {d}. How many are left?",
			[]string{"After the gift there are [{a} - {c}] {things}.", "That leaves [{1} - {d}] {things}."},
		},
		{
			"{c} children share {a} {things} equally. Then each gets {d} more. How many does each child have?",
			[]string{"Each first gets [{a} / {c}] {things}.", "Then each has [{1} + {d}] {things}."},
		},
		{
			"{who} works {c} hours on Monday and {d} hours on Tuesday, for ${e} an hour. How much does {who} earn?",
			[]string{"{who} works [{c} + {d}] hours.", "That earns [{1} * {e}] dollars."},
		},
	}},
	{large: 50, templates: []template{
		{
			"{who} buys {c} bags of {d} {things} and {e} bags of {a}. How many {things} is that?",
			[]string{
				"The first bags hold [{c} * {d}] {things}.",
				"The others hold [{e} * {a}] {things}.",
				"That is [{1} + {2}] {things}.",
			},
		},
		{
			"{who} makes {c} trays of {d} pies, sells {e} pies and makes {a} more. How many pies are there?",
			[]string{
				"{who} makes [{c} * {d}] pies.",
				"After the sale there are [{1} - {e}] pies.",
				"Then there are [{2} + {a}] pies.",
			},
		},
		{
			"A club has {a} girls and {b} boys, in teams of {c}. Each team gets {d} {things}. " +
				"How many {things} are needed?",
			[]string{
				"The club has [{a} + {b}] children.",
				"They form [{1} / {c}] teams.",
				"They need [{2} * {d}] {things}.",
			},
		},
		{
			"{who} is {c} years old. An aunt is {d} times as old, and an uncle is {e} years younger than the aunt. " +
				"What is the sum of the aunt's and uncle's ages?",
			[]string{
				"The aunt is [{c} * {d}] years old.",
				"The uncle is [{1} - {e}] years old.",
				"The sum is [{1} + {2}] years.",
			},
		},
		{
			"{who} earns ${a} a day for {c} days, spends ${b}, and buys {things} at ${d} each with the rest. " +
				"How many {things} is that?",
			[]string{
				"{who} earns [{a} * {c}] dollars.",
				"The rest is [{1} - {b}] dollars.",
				"That buys [{2} / {d}] {things}.",
			},
		},
		{
			"A tank holds {a} litres. A tap adds {c} litres a minute for {d} minutes, and then {b} litres are used. " +
				"How much is in the tank?",
			[]string{
				"The tap adds [{c} * {d}] litres.",
				"The tank then holds [{a} + {1}] litres.",
				"That leaves [{2} - {b}] litres.",
			},
		},
		{
			"{who} has {a} {things} and gives {c} to each of {d} friends. The rest sell for ${e} each. " +
				"How much do they bring?",
			[]string{
				"The friends get [{c} * {d}] {things}.",
				"The rest is [{a} - {1}] {things}.",
				"They bring [{2} * {e}] dollars.",
			},
		},
		{
			"A garden is {a} metres long and {c} metres wide. A fence round it costs ${d} a metre. " +
				"What does the fence cost?",
			[]string{
				"Two sides measure [{a} + {c}] metres.",
				"All four measure [{1} * 2] metres.",
				"The fence costs [{2} * {d}] dollars.",
			},
		},
	}},
	{large: 400, templates: []template{
		{
			"{who} has $5000 and buys {c} chairs at ${a} each and {d} tables at ${b} each. How much money is left?",
			[]string{
				"The chairs cost [{c} * {a}] dollars.",
				"The tables cost [{d} * {b}] dollars.",
				"That is [{1} + {2}] dollars.",
				"That leaves [5000 - {3}] dollars.",
			},
		},
		{
			"A factory makes {a} {things} a day for {c} days and throws out {b}. " +
				"It packs the rest {d} to a box, at ${e} a box. What are the boxes worth?",
			[]string{
				"It makes [{a} * {c}] {things}.",
				"It keeps [{1} - {b}] {things}.",
				"They fill [{2} / {d}] boxes.",
				"They are worth [{3} * {e}] dollars.",
			},
		},
		{
			"{who} has {a} {things}. A friend has {c} times as many, and a cousin has {b} fewer than the friend. " +
				"The three share them all equally. How many does each get?",
			[]string{
				"The friend has [{a} * {c}] {things}.",
				"The cousin has [{1} - {b}] {things}.",
				"They have [{a} + {1} + {2}] {things}.",
				"Each gets [{3} / 3] {things}.",
			},
		},
		{
			"A train covers {a} km on each of {c} days and {b} km on each of {d} days. It is cleaned every {e} km. " +
				"How many times is it cleaned?",
			[]string{
				"It first covers [{a} * {c}] km.",
				"Then it covers [{b} * {d}] km.",
				"That is [{1} + {2}] km.",
				"It is cleaned [{3} / {e}] times.",
			},
		},
		{
			"A store has {a} {things}. It sells half of them, gets {c} crates of {b}, and sells {d} more. " +
				"How many does it have?",
			[]string{
				"It keeps [{a} / 2] {things}.",
				"The crates hold [{c} * {b}] {things}.",
				"Then it has [{1} + {2}] {things}.",
				"That leaves [{3} - {d}] {things}.",
			},
		},
		{
			"A show sells {a} tickets at ${c} and {b} tickets at ${d}. Its {e} players share the takings equally. " +
				"How much does each get?",
			[]string{
				"The first tickets bring [{a} * {c}] dollars.",
				"The others bring [{b} * {d}] dollars.",
				"The takings are [{1} + {2}] dollars.",
				"Each gets [{3} / {e}] dollars.",
			},
		},
	}},
}
