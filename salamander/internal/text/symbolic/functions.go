package symbolic

import (
	"math"
	"math/cmplx"
	"slices"
)

var (
	pi       = constant(number{z: math.Pi})
	euler    = constant(number{z: math.E})
	infinity = constant(number{z: complex(math.Inf(1), 0)})

	constants = map[string]Value{"π": pi, "e": euler, "i": constant(number{z: 1i}), "∞": infinity}
)

var (
	sine    = ofAngle(cmplx.Sin)
	cosine  = ofAngle(cmplx.Cos)
	natural = analytic(cmplx.Log)

	circular = map[string]func(number) number{
		"sin": sine,
		"cos": cosine,
		"tan": func(x number) number { return divide(sine(x), cosine(x)) },
		"cot": func(x number) number { return divide(cosine(x), sine(x)) },
		"sec": func(x number) number { return divide(whole(1), cosine(x)) },
		"csc": func(x number) number { return divide(whole(1), sine(x)) },
	}
	otherFunctions = map[string]func(number) number{
		"arcsin": analytic(cmplx.Asin),
		"arccos": analytic(cmplx.Acos),
		"arctan": analytic(cmplx.Atan),
		"sinh":   analytic(cmplx.Sinh),
		"cosh":   analytic(cmplx.Cosh),
		"tanh":   analytic(cmplx.Tanh),
		"exp":    func(x number) number { return raise(euler.at[0], x) },
		"ln":     natural,
		"log":    commonLog,
		"abs":    absolute,
	}
)

func functionNamed(name string) func(number) number {
	if f := circular[name]; f != nil {
		return f
	}
	return otherFunctions[name]
}

func analytic(f func(complex128) complex128) func(number) number {
	return func(x number) number {
		z := x.complex()
		if cmplx.IsNaN(z) || cmplx.IsInf(z) {
			return undefined
		}
		y := roughly(f(z))
		y.strayed = imag(z) == 0 && imag(y.z) != 0
		return y
	}
}

// ofAngle makes sin π exactly 0.
func ofAngle(f func(complex128) complex128) func(number) number {
	return func(x number) number {
		y := analytic(f)(x)
		if cmplx.Abs(y.z) < 1e-14*min(1e4, cmplx.Abs(x.complex())) {
			return number{}
		}
		return y
	}
}

// commonLog is "log" with no base, which is 10 at school and e elsewhere. It is taken as 10.
func commonLog(x number) number { return logarithm(x, whole(10)) }

func logarithm(x, base number) number {
	top := natural(x)
	y := divide(top, natural(base))
	y.strayed = top.strayed
	return y
}

// unknownFunction stands for f in f(x). It has no symmetry, so f(x + y) is not f(x) + f(y).
var unknownFunction = analytic(func(z complex128) complex128 { return cmplx.Sin(1.37*z+0.61) + 0.29*z + 1.83 })

// call reads what follows a function's name, as in "\sin^2 x", "\log_2 8" and "\tan^{-1}(x)".
func (p *parser) call(name string) Value {
	var base, exponent Value
	if name == "log" && p.take("_") {
		base = p.atom()
	}
	if p.take("^") {
		exponent = p.signed(p.atom)
	}
	if exponent.Real() == -1 {
		name, exponent = "arc"+name, Value{}
	}
	f := functionNamed(name)
	if f == nil {
		return p.fail()
	}
	v := p.argument()
	if circular[name] != nil && slices.Equal(v.unit, degrees) {
		v = p.combine(divide, p.combine(multiply, v, pi), constant(whole(180)))
		v.unit = nil
	}
	if base.form == scalar {
		v = p.combine(logarithm, v, base)
	} else {
		v = p.apply(f, v)
	}
	if exponent.form == scalar {
		return p.combine(raise, v, exponent)
	}
	return v
}

// argument is in brackets, or else runs to the next operator or function: "\sin 2x \cos x".
func (p *parser) argument() Value {
	if p.is("(", "{", "[") {
		return p.atom()
	}
	v := p.signed(p.power)
	for p.startsFactor() && !p.is("(") && functionNamed(p.peek(0).text) == nil {
		v = p.combine(multiply, v, p.power())
	}
	return v
}
