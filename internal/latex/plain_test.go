package latex

import "testing"

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		`So $\frac{x+1}{2} \le 3$.`:               "So (x+1)/2 ≤ 3.",
		`\dfrac{1}{2} \times 66 = 33`:             "1/2 × 66 = 33",
		`6 \div \frac{1}{2} = 12`:                 "6 ÷ (1/2) = 12",
		`2\frac{1}{2} + \frac{1}{2}x`:             "2(1/2) + (1/2)x",
		`\frac{\sqrt{x^{10}+1}}{\frac{1}{3}}`:     "(√(x^10+1))/(1/3)",
		`\sqrt{2}x + \sqrt{3}`:                    "√(2)x + √3",
		`\[\left(2\pi\right)^{n-1}\text{ cm}\]`:   "(2π)^(n-1) cm",
		`\(90^\circ\) is 25\% of \boxed{360}`:     "90° is 25% of 360",
		`It costs $5, and $10 is {"paid": true}.`: `It costs $5, and $10 is {"paid": true}.`,
		`Write \n or \\times, not \unknown{x}.`:   `Write \n or \\times, not \unknown{x}.`,
	} {
		if got := Plain(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
