package symbolic

import (
	"math"
	"math/big"
	"math/cmplx"
)

// mostBits is the size of the largest exact number. It holds 3000!.
const mostBits = 1 << 15

// noise is the share of a floating-point number that is put down to rounding.
const noise = 1e-11

// A number is exact for as long as arithmetic can keep it so.
type number struct {
	exact *big.Rat
	z     complex128 // if it is not exact; NaN if it is undefined
	// strayed says that a real function was taken outside its domain, where identities need not hold.
	strayed bool
}

var undefined = number{z: cmplx.NaN()}

func whole(n int64) number { return number{exact: big.NewRat(n, 1)} }

func exactly(r *big.Rat) number {
	n := number{exact: r}
	if n.bits() > mostBits {
		return roughly(n.complex())
	}
	return n
}

// roughly takes an overflow to be undefined, so that two of them are not equal.
func roughly(z complex128) number {
	if cmplx.IsInf(z) || cmplx.IsNaN(z) {
		return undefined
	}
	if math.Abs(imag(z)) <= 1e-14*math.Abs(real(z)) { // also a negative zero, which would choose another root
		z = complex(real(z), 0)
	}
	return number{z: z}
}

func (n number) complex() complex128 {
	if n.exact == nil {
		return n.z
	}
	f, _ := n.exact.Float64()
	if math.IsInf(f, 0) || f == 0 && n.exact.Sign() != 0 {
		return cmplx.NaN()
	}
	return complex(f, 0)
}

func (n number) bits() int {
	if n.exact == nil {
		return 0
	}
	return n.exact.Num().BitLen() + n.exact.Denom().BitLen()
}

func (n number) isUndefined() bool { return n.exact == nil && cmplx.IsNaN(n.z) }

func (n number) isZero() bool {
	if n.exact != nil {
		return n.exact.Sign() == 0
	}
	return n.z == 0
}

// small returns a whole number of modest size.
func (n number) small() (int64, bool) {
	if n.exact == nil || !n.exact.IsInt() || n.exact.Num().BitLen() > 20 {
		return 0, false
	}
	return n.exact.Num().Int64(), true
}

func negate(a number) number {
	if a.exact != nil {
		return number{exact: new(big.Rat).Neg(a.exact)}
	}
	return number{z: 0 - a.z} // infinity stays, and 0 gets no sign
}

func add(a, b number) number {
	if a.exact != nil && b.exact != nil {
		return exactly(new(big.Rat).Add(a.exact, b.exact))
	}
	x, y := a.complex(), b.complex()
	if !cmplx.IsInf(x) && cmplx.Abs(x+y) <= 1e-13*cmplx.Abs(x) { // they cancel
		return number{}
	}
	return roughly(x + y)
}

func subtract(a, b number) number { return add(a, negate(b)) }

func multiply(a, b number) number {
	if a.exact != nil && b.exact != nil {
		return exactly(new(big.Rat).Mul(a.exact, b.exact))
	}
	return roughly(a.complex() * b.complex())
}

func divide(a, b number) number {
	switch {
	case b.isZero():
		return undefined
	case a.exact != nil && b.exact != nil:
		return exactly(new(big.Rat).Quo(a.exact, b.exact))
	}
	return roughly(a.complex() / b.complex())
}

func raise(a, b number) number {
	k, isWhole := b.small()
	if isWhole && a.exact != nil && int64(a.bits()-2)*max(k, -k) <= mostBits {
		times := big.NewInt(max(k, -k))
		top := new(big.Int).Exp(a.exact.Num(), times, nil)
		bottom := new(big.Int).Exp(a.exact.Denom(), times, nil)
		power := exactly(new(big.Rat).SetFrac(top, bottom))
		if k < 0 {
			return divide(whole(1), power)
		}
		return power
	}
	x, y := a.complex(), b.complex()
	if cmplx.IsNaN(x) || cmplx.IsNaN(y) {
		return undefined
	}
	isNegative := imag(x) == 0 && real(x) < 0
	if isNegative && !isWhole && isOddRoot(b) { // the cube root of -8 is -2
		size := raise(negate(a), b)
		if b.exact.Num().Bit(0) == 1 {
			return negate(size)
		}
		return size
	}
	z := cmplx.Pow(x, y)
	if imag(x) == 0 && imag(y) == 0 && (isWhole || !isNegative) {
		z = complex(math.Pow(real(x), real(y)), 0)
	}
	if z == 0 && x != 0 { // an underflow
		return undefined
	}
	power := roughly(z)
	power.strayed = isNegative && !isWhole
	return power
}

func isOddRoot(exponent number) bool {
	return exponent.exact != nil && exponent.exact.Denom().BitLen() < 7 && exponent.exact.Denom().Bit(0) == 1
}

func root(a, degree number) number { return raise(a, divide(whole(1), degree)) }

func factorial(a number) number {
	const largest = 3000
	n, isWhole := a.small()
	if isWhole && n >= 0 && n <= largest {
		return exactly(new(big.Rat).SetInt(new(big.Int).MulRange(1, n)))
	}
	if z := a.complex(); !isWhole && imag(z) == 0 {
		return roughly(complex(math.Gamma(real(z)+1), 0))
	}
	return undefined
}

func binomial(a, b number) number {
	n, nIsWhole := a.small()
	k, kIsWhole := b.small()
	if nIsWhole && kIsWhole && n >= 0 && (k < 0 || k > n) {
		return whole(0)
	}
	if !kIsWhole || k < 0 || k > 20 || a.bits() > 64 {
		return divide(factorial(a), multiply(factorial(b), factorial(subtract(a, b))))
	}
	product := whole(1)
	for i := range k {
		product = multiply(product, subtract(a, whole(i)))
	}
	return divide(product, factorial(b))
}

func absolute(a number) number {
	if a.exact != nil {
		return number{exact: new(big.Rat).Abs(a.exact)}
	}
	return roughly(complex(cmplx.Abs(a.z), 0))
}

func floor(a number) number {
	if a.exact != nil {
		return number{exact: new(big.Rat).SetInt(new(big.Int).Div(a.exact.Num(), a.exact.Denom()))}
	}
	x := real(a.z)
	if imag(a.z) != 0 || !(math.Abs(x) < 1e12) {
		return undefined
	}
	return whole(int64(math.Floor(x + 1e-14*math.Abs(x)))) // a logarithm may fall just short of 3
}

func ceiling(a number) number { return negate(floor(negate(a))) }
