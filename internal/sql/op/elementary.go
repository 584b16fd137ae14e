package op

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sql/plan"
)

// Functions of a float. The caller keeps it within their domain, and they overflow to infinity.
// Go and an engine may differ in the last bit.
var (
	Sqrt  = unary("sqrt($1)", math.Sqrt)
	Exp   = unary("exp($1)", math.Exp)
	Ln    = unary("ln($1)", math.Log)
	Log10 = unary("log10($1)", log10)
	Sin   = unary("sin($1)", math.Sin)
	Cos   = unary("cos($1)", math.Cos)
	Tan   = unary("tan($1)", math.Tan)
	Asin  = unary("asin($1)", math.Asin)
	Acos  = unary("acos($1)", math.Acos)
	Atan  = unary("atan($1)", math.Atan)
	Sinh  = unary("sinh($1)", math.Sinh)
	Cosh  = unary("cosh($1)", math.Cosh)
	Tanh  = unary("tanh($1)", math.Tanh)
	Asinh = unary(both("asinh($1)", asinhOnTrino), math.Asinh)
	Acosh = unary(both("acosh($1)", "IF($1 > 1e9, ln($1) + ln(2), ln($1 + sqrt(($1 - 1) * ($1 + 1))))"), math.Acosh)
	Atanh = unary(both("atanh($1)", "IF(abs($1) < 1e-3, $1 + power($1, 3) / 3 + power($1, 5) / 5, ln((1 + $1) / (1 - $1)) / 2)"), math.Atanh)
	// Atan2 takes y, then x.
	Atan2 = binary("atan2($1, $2)", math.Atan2)
)

const asinhOnTrino = "CASE WHEN abs($1) < 1e-3 THEN $1 - power($1, 3) / 6 + power($1, 5) * 3 / 40 " +
	"ELSE sign($1) * IF(abs($1) > 1e9, ln(abs($1)) + ln(2), ln(abs($1) + sqrt($1 * $1 + 1))) END"

// log10 is exact on powers of ten, as an engine's is. Go's own gives just under 3 for 1000.
func log10(f float64) float64 {
	log := math.Log10(f)
	if whole := math.Round(log); math.Pow10(int(whole)) == f {
		return whole
	}
	return log
}

// Rounding of a decimal or a float to a whole number of the same kind.
var (
	RoundUp   = whole("ceil($1)", math.Ceil, apd.RoundCeiling)
	RoundDown = whole("floor($1)", math.Floor, apd.RoundFloor)
)

func whole(sql string, floats func(float64) float64, mode apd.Rounder) func(x plan.Expr) plan.Expr {
	return unary(sql, func(x any) any {
		if f, ok := x.(float64); ok {
			return floats(f)
		}
		return toPlaces(toDecimal(x), 0, mode)
	})
}

// Rounding of a decimal to a constant count of places, which is negative for tens and above.
var (
	// RoundPlaces sends ties away from zero.
	RoundPlaces = places(both("round($1, $2)", roundOnTrino), apd.RoundHalfUp)
	// CutPlaces rounds toward zero.
	CutPlaces = places(both("trunc($1, $2)", cutOnTrino), apd.RoundDown)
)

func places(sql *plan.Op, mode apd.Rounder) func(x, places plan.Expr) plan.Expr {
	return binary(sql, func(x any, n int64) *apd.Decimal { return toPlaces(toDecimal(x), int(n), mode) })
}

func toPlaces(d *apd.Decimal, places int, mode apd.Rounder) *apd.Decimal {
	if places >= -int(d.Exponent) {
		return d
	}
	return rescale(rescale(d, places, mode), max(0, places), mode)
}

// RoundFloat is the whole float that is nearest, with ties away from zero.
var RoundFloat = unary("round($1)", math.Round)
