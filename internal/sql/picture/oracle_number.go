package picture

import (
	"fmt"
	"regexp"
	"strings"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

var (
	oracleStyle = style{round: roundAway, float: roundFloatAway, overflow: "#"}

	hexPicture    = regexp.MustCompile(`^0*X+$`)
	numberPicture = regexp.MustCompile(`^(?P<sign>S?)(?P<lead>[$LCUB]*)(?P<whole>(?:[09][09,G]*)?)` +
		`(?P<point>[.DV]?)(?P<fraction>[09]*)(?P<exponent>(?:EEEE)?)(?P<currency>[$LCU]?)(?P<trail>MI|PR|S|)$`)

	// signs holds what stands before and after the digits for each way of ending a picture.
	signs = map[string]struct{ before, after types.Affix }{
		"":   {before: types.AffixOf("-")},
		"S":  {after: types.AffixOf("+")},
		"MI": {after: types.AffixOf("-")},
		"PR": {types.Affix{Positive: " ", Negative: "<"}, types.Affix{Positive: " ", Negative: ">"}},
	}
)

func roundAway(e plan.Expr, scale int) plan.Expr {
	return op.Cast(e, types.DecimalOf(types.MaxPrecision, scale))
}

func roundFloatAway(e plan.Expr, scale int) plan.Expr {
	return spellFloat(e, strings.Repeat("0", scale), func(n plan.Expr) plan.Expr {
		return style{round: roundAway}.unscaled(n, number, scale)
	})
}

// oracleLayout reads a picture of digits. The places of its fraction after its last 0 are spare.
func oracleLayout(picture string) (n *types.Numeric, spare int) {
	match := numberPicture.FindStringSubmatch(picture)
	if match == nil {
		panic(invalidPicture(picture))
	}
	part := func(name string) string { return match[numberPicture.SubexpIndex(name)] }
	currency := func(name string) types.Affix {
		return types.AffixOf(strings.NewReplacer("B", "", "U", "$").Replace(part(name)))
	}
	sign := signs[part("trail")]
	if part("sign") != "" {
		sign.before = plusOrMinus
	}
	n = &types.Numeric{
		Floating:  sign.before.Plus(currency("lead")),
		Whole:     wholeMask(part("whole"), part("fraction") == ""),
		Implied:   part("point") == "V",
		Fraction:  strings.Repeat("9", len(part("fraction"))),
		Suffix:    currency("currency").Plus(sign.after),
		BlankZero: strings.Contains(part("lead"), "B"),
	}
	if part("point") != "" && !n.Implied {
		n.Point = "."
		spare = len(part("fraction")) - strings.LastIndex(part("fraction"), "0") - 1
	}
	if part("exponent") != "" {
		n.Whole, n.Exponent = "9", &types.Exponent{Sign: plusOrMinus, Digits: 2}
	}
	if n.WholeDigits()+n.Scale() == 0 || n.Scale() > types.MaxPrecision || part("sign") != "" && part("trail") != "" {
		panic(invalidPicture(picture))
	}
	return n, spare
}

// wholeMask turns Oracle's places, which print leading zeros from the first 0 on, into Teradata's.
func wholeMask(places string, lastForced bool) string {
	places = strings.ReplaceAll(places, "G", ",")
	forced := strings.Index(places+"0", "0")
	if lastForced {
		forced = min(forced, max(strings.LastIndex(places, "9"), 0))
	}
	return strings.ReplaceAll(places[:forced], "9", "Z") + strings.ReplaceAll(places[forced:], "0", "9")
}

func numberToChar(e plan.Expr, t types.Type, picture string) plan.Expr {
	upper, minimal := strings.CutPrefix(strings.ToUpper(picture), "FM")
	var text plan.Expr
	switch {
	case upper == "" || upper == "TM" || upper == "TM9":
		return shortest(e, t)
	case upper == "TME":
		return numberToChar(e, t, "FM9.99999999999999EEEE")
	case upper == "RN":
		text = lettersLike(picture[len(picture)-2:], roman(op.Cast(e, bigInt)))
	case hexPicture.MatchString(upper):
		text = lettersLike(picture[len(picture)-1:], hexadecimal(op.Cast(e, bigInt), upper))
	default:
		n, spare := oracleLayout(upper)
		if text = printOracle(e, t, upper, n); minimal && spare > 0 {
			text = withoutSpareZeros(text, n.Scale()-spare)
		}
	}
	if minimal {
		return op.Trim(text, blank)
	}
	return text
}

var printByPicture = op.HostPrinter("to_char", func(picture string) *types.Format {
	return types.PictureFormat(picture, func(picture string) *types.Numeric {
		n, _ := oracleLayout(picture)
		return n
	})
}, teradataStyle.print)

// printOracle leaves to Go what differs from a FORMAT only in its rounding and its overflow.
func printOracle(e plan.Expr, t types.Type, picture string, n *types.Numeric) plan.Expr {
	if t.Kind == types.Float || n.Exponent != nil {
		return oracleStyle.print(e, t, n)
	}
	if t.Scale > n.Scale() {
		t = types.DecimalOf(types.MaxPrecision, n.Scale())
	}
	return op.Replace(printByPicture(e, t, picture), op.Text(teradataStyle.overflow), op.Text(oracleStyle.overflow))
}

// withoutSpareZeros drops the zeros that end a fraction, but for its first few digits.
func withoutSpareZeros(text plan.Expr, kept int) plan.Expr {
	shorter := op.Reduce(text, fmt.Sprintf(`(\.\d{%d}(?:\d*[1-9])?)0*`, kept))
	return op.Once(shorter, func(text plan.Expr) plan.Expr {
		return op.If(op.Matches(text, `\d`), text, op.Replace(text, point, op.Text("0.")))
	})
}

func roman(n plan.Expr) plan.Expr {
	const width = len("MMMDCCCLXXXVIII")
	return op.Let(n, func(n plan.Expr) plan.Expr {
		var pieces []plan.Expr
		for i, letters := range []string{"M??", "CDM", "XLC", "IVX"} {
			digit := op.Mod(op.Quo(op.Abs(n), op.Int(types.Pow10(3-i))), op.Int(10))
			numerals := strings.NewReplacer("I", letters[:1], "V", letters[1:2], "X", letters[2:]).Replace(",I,II,III,IV,V,VI,VII,VIII,IX")
			pieces = append(pieces, choose(digit, strings.Split(numerals, ",")...))
		}
		outside := op.Or(op.Lt(n, op.Int(1)), op.Gt(n, op.Int(3999)))
		return op.If(outside, op.Text(strings.Repeat("#", width)), padLeft(join(pieces...), width))
	})
}

func hexadecimal(n plan.Expr, picture string) plan.Expr {
	width := len(picture) + 1
	return op.Let(n, func(n plan.Expr) plan.Expr {
		digits := op.IntegerToHex(n)
		outside := op.Or(isNegative(n), op.Gt(op.Length(digits), op.Int(len(picture))))
		if picture[0] == '0' {
			digits = padZeros(digits, len(picture))
		}
		return op.If(outside, op.Text(strings.Repeat("#", width)), padLeft(digits, width))
	})
}

const exponentPattern = `(?:[Ee][-+]?\d{1,3})?`

// ToNumber converts text to a NUMBER by one of Oracle's pictures, or to null if it does not match.
// With no picture the text must be a plain number.
func ToNumber(text plan.Expr, picture string) plan.Expr {
	picture = strings.TrimPrefix(strings.ToUpper(picture), "FM")
	return typed(op.Once(text, func(text plan.Expr) plan.Expr {
		switch {
		case picture == "":
			return op.If(op.Matches(text, `^ *[-+]?(?:\d+\.?\d*|\.\d+)`+exponentPattern+` *$`), readNumber(text, number), nil)
		case hexPicture.MatchString(picture):
			digits := op.Extract(text, fmt.Sprintf(`^ *([[:xdigit:]]{1,%d}) *$`, len(picture)), 1)
			return op.Cast(op.HexToInteger(digits), number)
		}
		n, _ := oracleLayout(picture)
		sign := affix(minus, op.Matches(text, `^ *[-<]|- *$`))
		plain := join(sign, op.Extract(op.Replace(text, op.Text(","), empty), `[\d.]+`+exponentPattern, 0))
		matches := op.And(op.Matches(text, layoutPattern(n)), op.Matches(text, `\d`))
		return op.If(matches, op.Once(plain, func(plain plan.Expr) plan.Expr { return readNumber(plain, number) }), nil)
	}), number)
}

// layoutPattern matches the text of a number that has no more digits than a layout has places.
func layoutPattern(n *types.Numeric) string {
	either := func(a types.Affix) string {
		return "(?:" + regexp.QuoteMeta(strings.TrimSpace(a.Positive)) + "|" + regexp.QuoteMeta(a.Negative) + ")"
	}
	digits := strings.NewReplacer("Z", `\d?`, "9", `\d?`, ",", `,?`).Replace(n.Whole)
	if n.Implied {
		digits += fmt.Sprintf(`\d{0,%d}`, n.Scale())
	} else if n.Point != "" {
		digits += fmt.Sprintf(`(?:\.\d{0,%d})?`, n.Scale())
	}
	if n.Exponent != nil {
		digits += exponentPattern
	}
	return "^ *" + either(n.Floating) + digits + either(n.Suffix) + " *$"
}
