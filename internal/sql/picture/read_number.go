package picture

import (
	"fmt"
	"regexp"
	"strings"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Teradata skips commas, inner dashes and the other insertions, and takes a sign at either end.
const (
	mantissaPattern = `[,/:%]*(?:\d(?:[-,/:%]*\d)*[,/:%]*)?(?:\.[\d,]*)?`
	unsignedPattern = ` *(?:` + mantissaPattern + `%?|[\d,]*(?:\d\.?|\.\d)\d*[Ee][-+ ]?\d{1,3}) *`
	numberPattern   = `^ *(?:(?:[-+] *\$?|\$ *[-+]?)` + unsignedPattern + `|` + unsignedPattern + `\$?|` +
		`\$?` + unsignedPattern + `[-+]) *$`
)

func readNumber(text plan.Expr, t types.Type) plan.Expr {
	return op.Once(text, func(text plan.Expr) plan.Expr {
		return failing(op.ScanNumber(text, t), func() plan.Expr {
			return orElse(isClean(text, t), op.TryCast(text, t), func() plan.Expr {
				return onlyIf(op.Matches(text, numberPattern), func() plan.Expr { return readLenient(text, t) })
			})
		})
	})
}

// isClean tests for text that an engine's own cast reads as Teradata does.
func isClean(text plan.Expr, t types.Type) plan.Expr {
	switch {
	case t.Kind == types.Float:
		return op.Matches(text, `^ *-?\d{1,40}(?:\.\d*)?(?:[Ee][-+]?\d\d?)? *$`)
	case t.IsInteger():
		return op.Matches(text, `^ *-?\d+ *$`)
	}
	return op.Matches(text, fmt.Sprintf(`^ *-?\d+(?:\.\d{0,%d})? *$`, t.Scale))
}

// readLenient reads text that matches numberPattern.
func readLenient(text plan.Expr, t types.Type) plan.Expr {
	sign := op.If(op.Matches(text, `^[ $]*-|- *$`), op.Text("-0"), op.Text("0"))
	plain := join(sign, op.Reduce(text, `([Ee][-+]?)|[^\d.]`))
	if t.Kind == types.Float {
		return op.Once(op.TryCast(plain, t), func(f plan.Expr) plan.Expr { return op.If(op.IsFinite(f), f, nil) })
	}
	// An exponent is applied first, in a type with room for the digits that it moves.
	roomy := types.DecimalOf(types.MaxPrecision, max(t.Scale, min(types.NumberScale, types.MaxPrecision-t.Digits())))
	fixed := op.If(op.Matches(text, `[Ee]`), op.Cast(op.TryCast(plain, roomy), textType), plain)
	return op.TryCast(op.Reduce(fixed, excessPattern(t)), t)
}

// excessPattern matches the digits that must go, after a group that stays, so that a cast which
// rounds ties away from zero cuts the fraction for an integer and rounds ties to even for a decimal.
func excessPattern(t types.Type) string {
	switch {
	case t.IsInteger():
		return `(\d)\..*`
	case t.Scale == 0:
		return `([02468])\.50*$`
	}
	return fmt.Sprintf(`(\.\d{%d}[02468])50*$`, t.Scale-1)
}

var currencyNames = regexp.MustCompile(`US Dollars|USD|[£¥¤€]`)

// undecorated rewrites what only a format of its own explains into the forms that any text may have.
func undecorated(text plan.Expr, t types.Type, format string) plan.Expr {
	if format == "" {
		return text
	}
	n := parse(format, t).Numeric
	if n == nil {
		return text
	}
	for _, name := range currencyNames.FindAllString(n.Prefix.Plus(n.Floating).Plus(n.Suffix).Positive, -1) {
		text = op.Replace(text, op.Text(name), empty)
	}
	if strings.Contains(n.Whole+n.Fraction, " ") || strings.TrimSpace(n.Blank()) != "" {
		text = op.Replace(text, blank, empty)
	}
	if n.Overpunched {
		text = op.Once(text, unpunched)
	}
	if n.Implied && n.Scale() > 0 {
		text = op.Once(text, func(text plan.Expr) plan.Expr { return withImpliedPoint(text, n.Scale()) })
	}
	return text
}

func unpunched(text plan.Expr) plan.Expr {
	digits := op.Translate(text, op.Text(types.PositiveOverpunch+types.NegativeOverpunch), op.Text("01234567890123456789"))
	return op.If(op.Matches(text, `^ *\d*[{}A-R] *$`), join(affix(minus, op.Matches(text, `[}J-R]`)), digits), text)
}

func withImpliedPoint(text plan.Expr, scale int) plan.Expr {
	const pattern = `^([^.Ee]*\d)([-+ $]*)$`
	scaled := join(op.Extract(text, pattern, 1), op.Text(fmt.Sprintf("E-%d", scale)), op.Extract(text, pattern, 2))
	return op.If(op.Matches(text, pattern), scaled, text)
}
