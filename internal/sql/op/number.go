package op

import (
	"math"
	"math/big"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sql/types"
)

func isFloat(n types.Value) bool {
	_, ok := n.(float64)
	return ok
}

// toDecimal takes an integer or a decimal.
func toDecimal(n types.Value) *apd.Decimal {
	if whole, ok := n.(int64); ok {
		return apd.New(whole, 0)
	}
	return n.(*apd.Decimal)
}

func toFloat(n types.Value) float64 {
	switch n := n.(type) {
	case int64:
		return float64(n)
	case *apd.Decimal:
		f, _ := n.Float64() // no stored decimal is out of range
		return f
	}
	return n.(float64)
}

// floatToDecimal takes DuckDB's steps: it scales the float, then rounds it away from zero.
func floatToDecimal(f float64, scale int) (d *apd.Decimal, finite bool) {
	scaled := math.Round(f * math.Pow10(scale))
	if math.IsInf(scaled, 0) || math.IsNaN(scaled) {
		return nil, false
	}
	digits, _ := big.NewFloat(scaled).Int(nil)
	return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(digits), int32(-scale)), true
}

// rescale returns d with exactly scale fraction digits.
func rescale(d *apd.Decimal, scale int, mode apd.Rounder) *apd.Decimal {
	if int(d.Exponent) == -scale {
		return d
	}
	return divide(d, one, scale, mode)
}

var one = apd.New(1, 0)

// divide rounds a quotient to exactly scale fraction digits. apd would work out a count of digits, and then round again.
func divide(a, b *apd.Decimal, scale int, mode apd.Rounder) *apd.Decimal {
	var dividend, divisor, rest apd.BigInt
	shift := scale + int(a.Exponent-b.Exponent)
	dividend.Mul(&a.Coeff, powerOfTen(max(0, shift)))
	divisor.Mul(&b.Coeff, powerOfTen(max(0, -shift)))
	result := &apd.Decimal{Negative: a.Negative != b.Negative, Exponent: int32(-scale)}
	result.Coeff.QuoRem(&dividend, &divisor, &rest)
	if rest.Sign() != 0 && mode.ShouldAddOne(&result.Coeff, result.Negative, rest.Add(&rest, &rest).Cmp(&divisor)) {
		result.Coeff.Add(&result.Coeff, &one.Coeff)
	}
	return unsignedZero(result)
}

var powersOfTen = func() (powers [19]apd.BigInt) {
	for n := range powers {
		powers[n].SetInt64(types.Pow10(n))
	}
	return powers
}()

func powerOfTen(n int) *apd.BigInt {
	if n < len(powersOfTen) {
		return &powersOfTen[n]
	}
	return new(apd.BigInt).Exp(&powersOfTen[1], apd.NewBigInt(int64(n)), nil)
}

func unsignedZero(d *apd.Decimal) *apd.Decimal {
	d.Negative = d.Negative && !d.IsZero()
	return d
}
