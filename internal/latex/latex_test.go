package latex

import (
	"strings"
	"testing"
)

func TestFormulasAreToldFromMoney(t *testing.T) {
	for text, want := range map[string]string{
		`$5 and $10`:                              "",
		`from $5-$10, or $3/$4`:                   "",
		`5$ and 10$, or 5$+10$=15$`:               "",
		`$ 5 and $ 10`:                            "",
		`$2*3=$<<2*3=6>>6`:                        "",
		`$20 - $5 = $<<20-5=15>>15`:               "",
		`$5 \times 3 = $ 15`:                      "",
		`175*$.10 =$<<175*.10=17.5>>17.5`:         "",
		`$.75*2=$ 1.5`:                            "",
		`$ 280 * 2 ^ 2 = $ 1120`:                  "",
		`\begin{eqnarray}a&=&1\end{eqnarray}`:     `\begin{eqnarray}a&=&1\end{eqnarray}`,
		`$5 each (in US$)`:                        "",
		`$5 each; US$ 3`:                          "",
		`$5/hour in US$`:                          "",
		`cheap is $$ and very dear is $$$`:        "",
		"$5\nthen x$":                             "",
		`\$x\$ and \\(y\\)`:                       "",
		"\\[ open\n\nclosed \\]":                  "",
		`$`:                                       "",
		`$x$, $5$, $2x + 1 = 7$ and the $n$th`:    `x|5|2x + 1 = 7|n`,
		`It costs $5, so $\frac{1}{2}$ is left`:   `\frac{1}{2}`,
		`$5 and \frac{1}{2} of it is $x$`:         `x`,
		`$ x^2 $ and $\$5$ and $3,$ and $0^+$`:    ` x^2 |\$5|3,|0^+`,
		`$3 \text{ red buns} + 2$`:                `3 \text{ red buns} + 2`,
		"$$\n1 + 1\n$$ \\(a\\) \\[b\\\\[2pt]c\\]": "\n1 + 1\n|a|b\\\\[2pt]c",
		`\begin{align*} a &= 1 \end{align*}`:      `\begin{align*} a &= 1 \end{align*}`,
	} {
		var bodies []string
		for _, f := range Formulas(text) {
			bodies = append(bodies, text[f.BodyStart:f.BodyEnd])
		}
		if got := strings.Join(bodies, "|"); got != want {
			t.Errorf("%q has the formulas %q, want %q", text, got, want)
		}
	}
}
