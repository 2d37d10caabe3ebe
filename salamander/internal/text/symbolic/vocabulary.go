package symbolic

import "strings"

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

// tableOf reads groups between semicolons, and maps the other members of each to its first.
func tableOf(groups string) map[string]string {
	table := map[string]string{}
	for group := range strings.SplitSeq(groups, ";") {
		names := strings.Fields(group)
		for _, name := range names[1:] {
			table[name] = names[0]
		}
	}
	return table
}

var (
	spaces = map[string]bool{`\,`: true, `\;`: true, `\:`: true, `\ `: true, "\\\n": true, `\quad`: true, `\qquad`: true}
	// Within these, letters are words.
	textStyles = setOf(`\text \textbf \textit \textrm \textsf \texttt \textnormal \mathrm \mbox \hbox \operatorname`)
	// These change only how something looks.
	ignored = setOf(`\! \$ \( \) \[ \] \displaystyle \textstyle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl
		\biggr \middle \mathbf \mathit \mathsf \boldsymbol \bm \bf \rm \vec \boxed \fbox \underline \limits " “ ”`)

	synonyms = tableOf(`
		* \cdot \times \ast × · ⋅ ∙; / \div ÷; - − –; ^ **; ± \pm; ∓ \mp; % \%; ° \degree \textdegree; : \colon;
		< \lt; > \gt; ≤ \le \leq \leqslant <= ⩽; ≥ \ge \geq \geqslant >= ⩾; ≠ \ne \neq; ≈ \approx; ∈ \in; ∪ \cup;
		∖ \setminus \backslash; ∞ \infty infinity Infinity inf oo; ∅ \emptyset \varnothing;
		ℝ \mathbb{R} \mathbbR; frac \frac \dfrac \tfrac \cfrac; binom \binom \dbinom \tbinom; √ \sqrt sqrt;
		| \vert \lvert \rvert \mid; ⌊ \lfloor; ⌋ \rfloor; ⌈ \lceil; ⌉ \rceil; ⟨ \langle; ⟩ \rangle;
		\{ \lbrace; \} \rbrace; [ \lbrack; ] \rbrack; ∠ \angle; … \ldots \dots \cdots;
		\begin \begin{pmatrix} \begin{bmatrix} \begin{matrix} \begin{smallmatrix} \begin{array};
		\end \end{pmatrix} \end{bmatrix} \end{matrix} \end{smallmatrix} \end{array};
		π \pi pi; α \alpha alpha; β \beta beta; γ \gamma gamma; δ \delta; ε \epsilon \varepsilon; ζ \zeta; η \eta;
		θ \theta \vartheta theta; κ \kappa; λ \lambda lambda; μ \mu; ν \nu; ξ \xi; ρ \rho; σ \sigma sigma; τ \tau;
		φ \phi \varphi phi; χ \chi; ψ \psi; ω \omega omega; Γ \Gamma; Δ \Delta; Θ \Theta; Λ \Lambda; Σ \Sigma;
		Φ \Phi; Ψ \Psi; Ω \Omega; ħ \hbar; ℓ \ell`)

	// Symbols that are variables like any letter.
	otherLetters = setOf("ħ ℓ")

	// Words that would otherwise be taken for a product of variables.
	shortWords = setOf(`am an as at be by do go he if in is it me my no of ok on or so to up us we and the not for
		why dry fly try sky`)
	conjunctions = setOf("and or und oder et ou и или 或 和")
	// After a number, these say that it is not the answer as it stands.
	qualifiers = setOf(`not is are was if when unless than more less fewer least most plus minus times over divided
		squared cubed root factorial to half halves third thirds quarter fourths fifths`)

	scales = map[string]int64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}

	unitNames = tableOf(`
		° degree degrees deg; % percent; rad radian radians; 2 square sq; 3 cubic cu;
		mm mm millimeter millimeters millimetre millimetres; cm cm centimeter centimeters centimetre centimetres;
		m meter meters metre metres; km km kilometer kilometers kilometre kilometres; nm nm;
		in in inch inches; ft ft foot feet; yd yd yard yards; mi mi mile miles; mph mph; kph kph kmph;
		mg mg milligram milligrams; g gram grams; kg kg kilogram kilograms; lb lb lbs pound pounds; oz oz ounce ounces;
		ml ml milliliter milliliters millilitre millilitres; l liter liters litre litres;
		ms ms millisecond milliseconds; s secs second seconds; min min mins minute minutes; h hr hrs hour hours;
		yr yr yrs year years;
		am am; pm pm; hz hz; kw kw kilowatt kilowatts; kwh kwh; kj kj kilojoule kilojoules;
		ev ev; pa pa; mol mol; c celsius; f fahrenheit;
		usd usd dollar dollars; eur eur euro euros; cent cent cents; yen yen; rupee rupee rupees;
		day day days; wk week weeks; month month months; decade decade decades; century century centuries;
		ton ton tons tonne tonnes; gal gallon gallons; qt quart quarts; pint pint pints; cup cup cups;
		tsp tsp teaspoon teaspoons; tbsp tbsp tablespoon tablespoons; acre acre acres; hectare hectare hectares;
		n newton newtons; j joule joules; w watt watts; v volt volts; a amp amps ampere amperes; k kelvin; ohm ohm ohms;
		cal calorie calories; kcal kcal; kpa kpa; khz khz; mhz mhz; byte byte bytes; kb kb; mb mb; gb gb;
		ghz ghz; mpa mpa; mmol mmol; μg μg µg microgram micrograms; μm μm µm micron microns;
		ma milliamp milliamps; mv millivolt millivolts; kv kilovolt kilovolts; kn kilonewton kilonewtons`)
	unitLetters = setOf("m g s h l L N J W V A K mA mV kV kN MW")
)

// isName reports whether a run of letters is a function or a constant, written without a backslash.
func isName(run string) bool { return functionNamed(run) != nil || synonyms[run] != "" }

// IsUnit reports whether a word is a unit of measure or a scale, such as "cm" or "million".
func IsUnit(word string) bool {
	word = strings.ToLower(word)
	return unitNames[word] != "" && !shortWords[word] || scales[word] != 0
}

// UnitName returns the one spelling of a unit of measure, or "" for any other word.
func UnitName(word string) string {
	if unitLetters[word] || word == "%" || word == "°" {
		return strings.ToLower(word)
	}
	return unitNames[strings.ToLower(word)]
}

// IsConjunction reports whether a word joins two answers, as "and" and "or" do.
func IsConjunction(word string) bool { return conjunctions[word] }
