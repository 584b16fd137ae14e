package op

import (
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// exact has room for any product of stored decimals.
var exact = apd.Context{Precision: 160, MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Traps: apd.DefaultTraps}

// Arithmetic on any two numbers. An engine computes in the wider of their types and fails if that
// overflows; Go knows that type only from a Typed or a Cast around the result. A float overflows to
// infinity. The caller keeps a divisor from being zero.
var (
	Add = arithmetic("($1 + $2)", addInts, exact.Add, func(a, b float64) float64 { return a + b })
	Sub = arithmetic("($1 - $2)", subInts, exact.Sub, func(a, b float64) float64 { return a - b })
	Mul = arithmetic("($1 * $2)", mulInts, exact.Mul, func(a, b float64) float64 { return a * b })
	// Mod has the sign of the dividend.
	Mod = arithmetic("($1 % $2)", modInts, exact.Rem, math.Mod)
	// Quo divides integers, toward zero.
	Quo = arithmetic(both("($1 // $2)", "(CAST($1 AS BIGINT) / $2)"), quoInts, nil, nil)
	// Div divides as floats.
	Div = binary(both("($1 / $2)", "(CAST($1 AS DOUBLE) / CAST($2 AS DOUBLE))"), func(a, b any) float64 { return toFloat(a) / toFloat(b) })
	// Pow raises as floats.
	Pow = binary("pow($1, $2)", func(a, b any) float64 { return math.Pow(toFloat(a), toFloat(b)) })

	// IsFinite tests a float for being neither infinite nor NaN.
	IsFinite = unary(both("isfinite($1)", "is_finite($1)"), func(f float64) bool { return !math.IsInf(f, 0) && !math.IsNaN(f) })
	// Sign is -1, 0 or 1.
	Sign = unary(both("sign($1)", "CAST(sign($1) AS INTEGER)"), func(n any) int64 { return int64(compare(n, int64(0))) })

	Neg = signed("(- $1)", subInts, (*apd.Decimal).Neg, func(f float64) float64 { return -f })
	Abs = signed("abs($1)", absInt, (*apd.Decimal).Abs, math.Abs)
)

type (
	// intFunc reports false where the result does not fit.
	intFunc     func(a, b int64) (int64, bool)
	decimalFunc func(result, a, b *apd.Decimal) (apd.Condition, error)
	decimalSign func(result, x *apd.Decimal) *apd.Decimal
)

func arithmetic[W written](sql W, ints intFunc, decimals decimalFunc, floats func(a, b float64) float64) func(a, b plan.Expr) plan.Expr {
	o := opOf(sql)
	o.Eval = func(v []types.Value, _ types.Type) (types.Value, error) {
		a, aWhole := v[0].(int64)
		b, bWhole := v[1].(int64)
		switch {
		case aWhole && bWhole:
			return checked(ints(a, b))
		case isFloat(v[0]) || isFloat(v[1]):
			return floats(toFloat(v[0]), toFloat(v[1])), nil
		}
		result := new(apd.Decimal)
		_, err := decimals(result, toDecimal(v[0]), toDecimal(v[1]))
		return unsignedZero(result), err
	}
	return func(a, b plan.Expr) plan.Expr { return keepWide(Apply(o, types.Type{}, a, b), a, b) }
}

func signed(sql string, ints intFunc, decimals decimalSign, floats func(float64) float64) func(x plan.Expr) plan.Expr {
	o := &plan.Op{SQL: sql, Eval: func(v []types.Value, _ types.Type) (types.Value, error) {
		switch x := v[0].(type) {
		case int64:
			return checked(ints(0, x))
		case float64:
			return floats(x), nil
		}
		return decimals(new(apd.Decimal), toDecimal(v[0])), nil
	}}
	return func(x plan.Expr) plan.Expr { return keepWide(Apply(o, types.Type{}, x), x) }
}

// keepWide leaves an integer folded from a 64-bit operand 64 bits wide, as an engine would.
func keepWide(result plan.Expr, operands ...plan.Expr) plan.Expr {
	value, _ := ValueOf(result)
	if _, whole := value.(int64); !whole {
		return result
	}
	for _, operand := range operands {
		if kind := operand.(*plan.Const).Type.Kind; kind == types.BigInt || kind == types.Interval {
			return Const(value, types.Type{Kind: types.BigInt})
		}
	}
	return result
}

func checked(n int64, fits bool) (types.Value, error) {
	if !fits {
		return nil, sqlerr.NumericOverflow.New()
	}
	return n, nil
}

func addInts(a, b int64) (int64, bool) { return a + b, (a+b > a) == (b > 0) }
func subInts(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) }
func absInt(_, n int64) (int64, bool)  { return max(n, -n), n != math.MinInt64 }

func mulInts(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	signedHigh := int64(high) - (a>>63)&b - (b>>63)&a
	return int64(low), signedHigh == int64(low)>>63
}

func quoInts(a, b int64) (int64, bool) {
	if b == 0 || a == math.MinInt64 && b == -1 {
		return 0, false
	}
	return a / b, true
}

func modInts(a, b int64) (int64, bool) {
	quotient, fits := quoInts(a, b)
	return a - quotient*b, fits
}

// Rounding of a decimal to a constant count of fraction digits, which is not negative.
var (
	// RoundEven sends ties to the even digit.
	RoundEven = rounding(both("round_even($1, $2)", roundEvenOnTrino), apd.RoundHalfEven)
	// Truncate rounds toward zero.
	Truncate = rounding(both("trunc($1, $2)", cutOnTrino), apd.RoundDown)
)

func rounding(sql *plan.Op, mode apd.Rounder) func(x plan.Expr, scale int) plan.Expr {
	call := binary(sql, func(x any, scale int64) *apd.Decimal {
		d := toDecimal(x)
		return rescale(d, min(int(scale), max(0, -int(d.Exponent))), mode)
	})
	return func(x plan.Expr, scale int) plan.Expr { return call(x, Int(scale)) }
}

// Rounding of a float to a whole one.
var (
	RoundFloatEven = unary(both("round_even($1, 0)", evenFloat("$1")), math.RoundToEven)
	TruncateFloat  = unary(both("trunc($1)", "truncate($1)"), math.Trunc)
)

var divideDecimals = function(&plan.Op{SQL: "decimal_division($1, $2, $3)", Trino: divideOnTrino,
	Eval: func(v []types.Value, _ types.Type) (types.Value, error) {
		return quotient(toDecimal(v[0]), toDecimal(v[1]), int(v[2].(int64)))
	}})

// DivideDecimals is the exact quotient, rounded half to even at scale. The whole digits of a's type,
// the scale of b's and scale itself may add up to 38 at most.
func DivideDecimals(a, b plan.Expr, scale int) plan.Expr { return divideDecimals(a, b, Int(scale)) }

var (
	textType   = types.Of(types.VarChar)
	divideText = hosted(plan.Signature{
		Name:   "terrarium_divide",
		Params: []types.Type{textType, textType, types.Of(types.BigInt)},
		Result: textType,
	}, evalDivideText)
)

// evalDivideText works on text, so that one function serves decimals of every type.
func evalDivideText(v []types.Value) (types.Value, error) {
	a, _, errA := apd.NewFromString(v[0].(string))
	b, _, errB := apd.NewFromString(v[1].(string))
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	result, err := quotient(a, b, int(v[2].(int64)))
	if err != nil {
		return nil, err
	}
	return result.Text('f'), nil
}

// DivideWide is DivideDecimals for operands of any size, into the type t. It is slow.
func DivideWide(a, b plan.Expr, t types.Type) plan.Expr {
	return Cast(divideText(Cast(a, textType), Cast(b, textType), Int(t.Scale)), t)
}

func quotient(a, b *apd.Decimal, scale int) (*apd.Decimal, error) {
	if b.IsZero() {
		return nil, sqlerr.DivisionByZero.New()
	}
	return divide(a, b, scale, apd.RoundHalfEven), nil
}

var random = function(&plan.Op{SQL: "random()", Result: yields(types.Float), Unrepeatable: true,
	Eval: func([]types.Value, types.Type) (types.Value, error) { return rand.Float64(), nil }})

// Random is a new float from 0 up to 1 for each row.
func Random() plan.Expr { return random() }
