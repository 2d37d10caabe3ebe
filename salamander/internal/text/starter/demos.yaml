# Model-written. Five demos each of 1 to 7 expressions, then one of 10.
- question: A jar holds 14 buttons. Noor drops in 9 more. How many buttons are in the jar?
  answer: |-
    The jar now holds 14 + 9 = 23 buttons.
    The answer is 23.
- question: A ferry has 40 seats, and 27 are taken. How many seats are free?
  answer: |-
    There are 40 - 27 = 13 free seats.
    The answer is 13.
- question: A gardener plants 6 rows of 7 leeks. How many leeks is that?
  answer: |-
    She plants 6 * 7 = 42 leeks.
    The answer is 42.
- question: Five friends share 35 cherries equally. How many does each get?
  answer: |-
    Each friend gets 35 / 5 = 7 cherries.
    The answer is 7.
- question: A kite costs $18 and its string costs $3. What do they cost together?
  answer: |-
    Together they cost 18 + 3 = 21 dollars.
    The answer is 21.
- question: Mia has 3 boxes with 4 pens in each. She gives away 5 pens. How many pens are left?
  answer: |-
    Mia starts with 3 * 4 = 12 pens.
    Then she has 12 - 5 = 7 pens.
    The answer is 7.
- question: A pond has 25 ducks. 8 fly away and 6 land. How many ducks are on the pond?
  answer: |-
    After some leave there are 25 - 8 = 17 ducks.
    With the new ones there are 17 + 6 = 23 ducks.
    The answer is 23.
- question: Omar picks 19 plums and 13 pears. He packs the fruit 4 to a bag. How many bags does he fill?
  answer: |-
    He picks 19 + 13 = 32 pieces of fruit.
    He fills 32 / 4 = 8 bags.
    The answer is 8.
- question: A ticket costs $6. Lena buys 5 and pays with $50. How much change does she get?
  answer: |-
    The tickets cost 5 * 6 = 30 dollars.
    Her change is 50 - 30 = 20 dollars.
    The answer is 20.
- question: A rope of 48 metres is cut in half, and 9 metres are cut from one half. How long is what remains of that half?
  answer: |-
    One half is 48 / 2 = 24 metres.
    What remains is 24 - 9 = 15 metres.
    The answer is 15.
- question: Sam buys 2 packs of 6 eggs and 3 packs of 4 eggs. How many eggs does he buy?
  answer: |-
    The big packs hold 2 * 6 = 12 eggs.
    The small packs hold 3 * 4 = 12 eggs.
    He buys 12 + 12 = 24 eggs.
    The answer is 24.
- question: A baker makes 4 trays of 8 buns. She sells 15 buns and then bakes 6 more. How many buns does she have?
  answer: |-
    She makes 4 * 8 = 32 buns.
    After the sale she has 32 - 15 = 17 buns.
    Then she has 17 + 6 = 23 buns.
    The answer is 23.
- question: Ivy is 9. Her brother is twice as old, and her cousin is 4 years younger than her brother. What is the sum of their ages?
  answer: |-
    Her brother is 2 * 9 = 18 years old.
    Her cousin is 18 - 4 = 14 years old.
    The sum is 9 + 18 + 14 = 41 years.
    The answer is 41.
- question: A class has 13 girls and 17 boys. They form teams of 5, and each team gets 2 balls. How many balls are needed?
  answer: |-
    The class has 13 + 17 = 30 pupils.
    They form 30 / 5 = 6 teams.
    They need 6 * 2 = 12 balls.
    The answer is 12.
- question: Theo earns $7 an hour for 6 hours. He spends $12 and saves half of the rest. How much does he save?
  answer: |-
    He earns 7 * 6 = 42 dollars.
    The rest is 42 - 12 = 30 dollars.
    He saves 30 / 2 = 15 dollars.
    The answer is 15.
- question: Zara buys 3 mugs at $4 each and 2 bowls at $7 each. She pays with $40. What is her change?
  answer: |-
    The mugs cost 3 * 4 = 12 dollars.
    The bowls cost 2 * 7 = 14 dollars.
    She spends 12 + 14 = 26 dollars.
    Her change is 40 - 26 = 14 dollars.
    The answer is 14.
- question: A tram leaves with 22 riders. 7 get off and 11 get on. Later half of them get off and 5 get on. How many riders are there now?
  answer: |-
    First there are 22 - 7 = 15 riders.
    Then there are 15 + 11 = 26 riders.
    Half of that is 26 / 2 = 13 riders.
    Now there are 13 + 5 = 18 riders.
    The answer is 18.
- question: A farm has 8 hens and 5 goats. Its 3 dogs join them in the yard. How many legs are in the yard?
  answer: |-
    The hens have 8 * 2 = 16 legs.
    The goats have 5 * 4 = 20 legs.
    The dogs have 3 * 4 = 12 legs.
    That makes 16 + 20 + 12 = 48 legs.
    The answer is 48.
- question: A book has 90 pages. Kofi reads 12 pages a day for 3 days, then 14 pages on Sunday. He reads the rest over 5 days. How many pages a day is that?
  answer: |-
    He first reads 12 * 3 = 36 pages.
    By Sunday night he has read 36 + 14 = 50 pages.
    There are 90 - 50 = 40 pages left.
    That is 40 / 5 = 8 pages a day.
    The answer is 8.
- question: A field is 9 metres long and 6 metres wide. A fence goes round it, except for a gate of 2 metres. Fence costs $3 a metre. What does it cost?
  answer: |-
    Two sides measure 9 + 6 = 15 metres.
    All four measure 15 * 2 = 30 metres.
    The fence is 30 - 2 = 28 metres long.
    It costs 28 * 3 = 84 dollars.
    The answer is 84.
- question: A stall sells 6 pies at $5 each and 8 tarts at $2 each. Rent is $10 and flour is $8. Two owners share the profit. How much does each get?
  answer: |-
    The pies bring 6 * 5 = 30 dollars.
    The tarts bring 8 * 2 = 16 dollars.
    The costs are 10 + 8 = 18 dollars.
    The profit is 30 + 16 - 18 = 28 dollars.
    Each gets 28 / 2 = 14 dollars.
    The answer is 14.
- question: Ada has 12 shells. Ben has 3 times as many, and Cy has 6 fewer than Ben. They pool their shells, lose 3, and share the rest equally. How many does each get?
  answer: |-
    Ben has 3 * 12 = 36 shells.
    Cy has 36 - 6 = 30 shells.
    The pool has 12 + 36 + 30 = 78 shells.
    After the loss it has 78 - 3 = 75 shells.
    Each gets 75 / 3 = 25 shells.
    The answer is 25.
- question: A tank of 100 litres holds 20. One tap adds 6 litres a minute and another adds 4, for 5 minutes. Then 15 litres leak out. How much room is left?
  answer: |-
    The taps add 6 + 4 = 10 litres a minute.
    In all they add 10 * 5 = 50 litres.
    The tank then holds 20 + 50 = 70 litres.
    After the leak it holds 70 - 15 = 55 litres.
    There is room for 100 - 55 = 45 litres.
    The answer is 45.
- question: Rosa runs 3 km on each of 4 days and 7 km on each of 2 days. Her friend runs half as far. How far do they run in all?
  answer: |-
    The short runs cover 3 * 4 = 12 km.
    The long runs cover 7 * 2 = 14 km.
    Rosa runs 12 + 14 = 26 km.
    Her friend runs 26 / 2 = 13 km.
    In all they run 26 + 13 = 39 km.
    The answer is 39.
- question: A hall has 7 rows of 8 chairs. 6 chairs are broken. 3 classes of 14 pupils and 4 teachers come in. How many good chairs stay empty?
  answer: |-
    The hall has 7 * 8 = 56 chairs.
    There are 56 - 6 = 50 good chairs.
    There are 3 * 14 = 42 pupils.
    That makes 42 + 4 = 46 people.
    So 50 - 46 = 4 chairs stay empty.
    The answer is 4.
- question: A club buys 4 bats at $9, 6 balls at $2 and 3 nets at $8. It has a coupon for $12. Its 5 members share the bill, and each has $20. How much has each left?
  answer: |-
    The bats cost 4 * 9 = 36 dollars.
    The balls cost 6 * 2 = 12 dollars.
    The nets cost 3 * 8 = 24 dollars.
    The bill is 36 + 12 + 24 - 12 = 60 dollars.
    Each pays 60 / 5 = 12 dollars.
    Each has 20 - 12 = 8 dollars left.
    The answer is 8.
- question: An orchard has 5 trees with 12 apples each and 4 trees with 9 each. 16 apples are rotten. The rest go in crates of 8, sold at $6 a crate. How much do they bring?
  answer: |-
    The first trees bear 5 * 12 = 60 apples.
    The others bear 4 * 9 = 36 apples.
    That is 60 + 36 = 96 apples.
    There are 96 - 16 = 80 good ones.
    They fill 80 / 8 = 10 crates.
    They bring 10 * 6 = 60 dollars.
    The answer is 60.
- question: Jun folds 8 cranes on Monday and twice as many on Tuesday. On Wednesday he folds 5 fewer than on Tuesday. He gives a fifth of them all away, and wants to own 50. How many more must he fold?
  answer: |-
    On Tuesday he folds 2 * 8 = 16 cranes.
    On Wednesday he folds 16 - 5 = 11 cranes.
    He has 8 + 16 + 11 = 35 cranes.
    He gives away 35 / 5 = 7 cranes.
    He keeps 35 - 7 = 28 cranes.
    He must fold 50 - 28 = 22 more.
    The answer is 22.
- question: A van goes 2 hours at 40 km an hour and 3 hours at 20. It uses a litre of fuel every 10 km, and fuel costs $2 a litre. The driver has $45. What is left after fuel?
  answer: |-
    The fast part is 2 * 40 = 80 km.
    The slow part is 3 * 20 = 60 km.
    The trip is 80 + 60 = 140 km.
    It takes 140 / 10 = 14 litres.
    The fuel costs 14 * 2 = 28 dollars.
    That leaves 45 - 28 = 17 dollars.
    The answer is 17.
- question: A library has 60 comics. It lends a third on Monday and a quarter of the rest on Tuesday. Then it buys 3 sets of 4. How many comics are on its shelves?
  answer: |-
    On Monday it lends 60 / 3 = 20 comics.
    That leaves 60 - 20 = 40 comics.
    On Tuesday it lends 40 / 4 = 10 comics.
    That leaves 40 - 10 = 30 comics.
    It buys 3 * 4 = 12 comics.
    The shelves hold 30 + 12 = 42 comics.
    The answer is 42.
- question: A cafe sells 9 teas at $2, 7 coffees at $3 and 5 cakes at $4. It pays 2 helpers $11 each. The owner adds what is left to her $30. How much does she have?
  answer: |-
    The teas bring 9 * 2 = 18 dollars.
    The coffees bring 7 * 3 = 21 dollars.
    The cakes bring 5 * 4 = 20 dollars.
    The takings are 18 + 21 + 20 = 59 dollars.
    The helpers get 2 * 11 = 22 dollars.
    That leaves 59 - 22 = 37 dollars.
    She has 30 + 37 = 67 dollars.
    The answer is 67.
- question: A school has 3 classes of 18 and 2 classes of 21. 6 pupils stay at home and 10 adults come on a trip. A bus takes 25 people and costs $30. The school has $150. What is left?
  answer: |-
    The small classes have 3 * 18 = 54 pupils.
    The big classes have 2 * 21 = 42 pupils.
    So 54 + 42 - 6 = 90 pupils go.
    With the adults there are 90 + 10 = 100 people.
    They need 100 / 25 = 4 buses.
    The buses cost 4 * 30 = 120 dollars.
    That leaves 150 - 120 = 30 dollars.
    The answer is 30.
- question: Two walls are 5 by 3 metres and 4 by 3 metres, with a window of 3 square metres. They get 2 coats. A tin covers 8 square metres and costs $7. What does the paint cost?
  answer: |-
    One wall is 5 * 3 = 15 square metres.
    The other is 4 * 3 = 12 square metres.
    Together they are 15 + 12 = 27 square metres.
    Without the window they are 27 - 3 = 24 square metres.
    Two coats cover 24 * 2 = 48 square metres.
    That takes 48 / 8 = 6 tins.
    They cost 6 * 7 = 42 dollars.
    The answer is 42.
- question: Eli has 10 stamps. Fay has 4 more than Eli, Gus has twice as many as Fay, and Hal has half as many as Eli. They get 7 more, and put them 8 to a page in an album of 12 pages. How many pages stay empty?
  answer: |-
    Fay has 10 + 4 = 14 stamps.
    Gus has 2 * 14 = 28 stamps.
    Hal has 10 / 2 = 5 stamps.
    They have 10 + 14 + 28 + 5 = 57 stamps.
    Then they have 57 + 7 = 64 stamps.
    These fill 64 / 8 = 8 pages.
    So 12 - 8 = 4 pages stay empty.
    The answer is 4.
- question: A beekeeper gets 6 jars from each of 7 hives and keeps 2 jars. She sells half of the rest at $5 and the other half at $3. She buys 4 frames at $9. How much money is left?
  answer: |-
    She gets 6 * 7 = 42 jars.
    She sells 42 - 2 = 40 jars.
    Half of them is 40 / 2 = 20 jars.
    The dear half brings 20 * 5 = 100 dollars.
    The cheap half brings 20 * 3 = 60 dollars.
    The frames cost 4 * 9 = 36 dollars.
    That leaves 100 + 60 - 36 = 124 dollars.
    The answer is 124.
- question: A fair sells 8 adult tickets at $5, 6 child tickets at $3 and 7 drinks at $2. It pays 3 helpers $4 each and $10 for the tent. A fifth of the profit is saved, and 4 clubs share the rest. What does each club get?
  answer: |-
    Adults pay 8 * 5 = 40 dollars.
    Children pay 6 * 3 = 18 dollars.
    Tickets bring 40 + 18 = 58 dollars.
    Drinks bring 7 * 2 = 14 dollars.
    The takings are 58 + 14 = 72 dollars.
    Helpers get 3 * 4 = 12 dollars.
    The profit is 72 - 12 - 10 = 50 dollars.
    The fair saves 50 / 5 = 10 dollars.
    That leaves 50 - 10 = 40 dollars.
    Each club gets 40 / 4 = 10 dollars.
    The answer is 10.
