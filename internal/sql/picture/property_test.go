package picture_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"terrarium/internal/engine/enginetest"
	"terrarium/internal/sql/picture"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// formats lists, for each type, phrases that lose nothing of a value and phrases that may.
var formats = []struct {
	typ          types.Type
	exact, lossy []string
}{
	{integer, []string{"", "+9(10)", "G-(10)9", "Z(I)-", "9(10)S"}, []string{"ZZ9", "999-9999", "--Z/ZZ", "9.9E+9", "FN9"}},
	{bigInt, []string{""}, []string{"ZZ,ZZ9.99"}},
	{money, []string{"", "-$$,$$$,$$9.99", "9(7)V99-", "GLLZ(I)D9(F)B+", "--€€Z(7).999"}, []string{"ZZZ.ZZ", "-9", "+++.9%", "FN9"}},
	{types.DecimalOf(4, 0), []string{""}, []string{"FN9"}},
	{types.DecimalOf(3, 3), []string{""}, []string{"-9.9", "-.99"}},
	{types.DecimalOf(38, 6), []string{"", "G-(I)9D9(F)"}, []string{"-(38)9"}},
	{number, []string{""}, []string{"-(20)9.99"}},
	{float, []string{"-9.9(16)E+999"}, []string{"", "-ZZ,ZZ9.99", "-(10)9", "99.9E9", "-.99E-99"}},
	{date, []string{"YYYY-MM-DD", "DDMMMYYYY", "E4,BM4BDD,BY4", "YYYYDDD", "-9(8)"}, []string{"", "E3"}},
	{types.TimeOf(2), []string{"", "HH:MI:SS.S(F)BT", "HHMISSS(2)"}, []string{"HHhMImSSs"}},
	{types.TimeOf(0).Zoned(), []string{""}, []string{"HH", "Z"}},
	{types.TimestampOf(6), []string{"", "DD.MM.YYYYBHHMISSS(6)"}, []string{"YY/MM/DD"}},
	{timestamp.Zoned(), []string{"", "ZBM3BDDBY4BHH:MI:SSDS(F)T"}, nil},
	{types.IntervalOf(types.Day, types.Second, 4, 3), []string{""}, nil},
	{types.IntervalOf(types.Hour, types.Minute, 1, 0), []string{""}, nil},
	{types.IntervalOf(types.Second, types.Second, 2, 6), []string{""}, nil},
	{types.IntervalOf(types.Year, types.Month, 2, 0), []string{""}, nil},
	{types.PeriodOf(date), []string{"YYYY-MM-DD", "M3BDD,BY4"}, []string{""}},
	{types.PeriodOf(timestamp.Zoned()), []string{""}, nil},
	{types.VarCharOf(8), nil, []string{"", "X(3)"}},
	{types.VarByteOf(8), nil, []string{"", "X(3)"}},
}

func draw(t *rapid.T, typ types.Type) types.Value {
	between := func(least, greatest int64) int64 { return rapid.Int64Range(least, greatest).Draw(t, "n") }
	tick := types.Pow10(max(0, types.MaxSecondScale-typ.Scale))
	day := func() types.Days { return types.Days(between(int64(types.MinDate)+2, int64(types.MaxDate)-3)) }
	clock := func() types.Clock { return types.Clock(between(0, types.MicrosPerDay/tick-1) * tick) }
	switch {
	case typ.IsInteger():
		return between(typ.Range())
	case typ.IsDecimal():
		digits := rapid.StringMatching(fmt.Sprintf(`-?[0-9]{1,%d}`, typ.Precision)).Draw(t, "digits")
		d, _, _ := apd.NewFromString(fmt.Sprintf("%sE-%d", digits, typ.Scale))
		d.Negative = d.Negative && !d.IsZero()
		return d
	case typ.Kind == types.Float:
		return rapid.OneOf(rapid.Float64Range(-1e5, 1e5), rapid.Float64Range(-1e300, 1e300)).Draw(t, "float")
	case typ.IsZoned():
		return types.Pair{A: draw(t, typ.Unzoned()), B: between(-12*60, 14*60)}
	case typ.Kind == types.Date:
		return day()
	case typ.Kind == types.Time:
		return clock()
	case typ.Kind == types.Timestamp:
		return day().At(clock())
	case typ.Kind == types.Interval:
		step := typ.To.Unit() / types.Pow10(typ.Scale)
		return between(typ.Range()) / step * step
	case typ.Element == types.Date:
		begin := day()
		return types.Pair{A: begin, B: begin + 1}
	case typ.Kind == types.Period:
		begin := draw(t, typ.Bound()).(types.Pair)
		return types.Pair{A: begin, B: types.Pair{A: begin.A.(types.Instant) + types.MicrosPerSecond, B: int64(-300)}}
	case typ.IsBytes():
		return rapid.SliceOfN(rapid.Byte(), 0, typ.Length).Draw(t, "bytes")
	}
	return rapid.StringOfN(rapid.RuneFrom([]rune("aé 語")), 0, typ.Length, -1).Draw(t, "text")
}

func drawMany(t *rapid.T, typ types.Type) []types.Value {
	values := make([]types.Value, 40)
	for i := range values {
		values[i] = draw(t, typ)
	}
	return values
}

func TestPrintAgreesWithFormat(t *testing.T) {
	conn := enginetest.Connect(t)
	for _, c := range formats {
		for _, phrase := range append(c.exact, c.lossy...) {
			f, err := types.ParseFormat(phrase, c.typ)
			if err != nil {
				t.Fatal(err)
			}
			rapid.Check(t, func(t *rapid.T) {
				values := drawMany(t, c.typ)
				texts := evaluate(t, conn, c.typ, varChar, values, func(e plan.Expr) plan.Expr { return picture.Print(e, c.typ, phrase) })
				lowered := texts
				if c.typ.IsNumeric() && f.Numeric != nil {
					lowered = evaluate(t, conn, c.typ, varChar, values, func(e plan.Expr) plan.Expr { return picture.PrintAsOnTrino(e, c.typ, f.Numeric) })
				}
				for i, v := range values {
					if want := string(f.Append(nil, v)); texts[i] != want || lowered[i] != want {
						t.Fatalf("%v as %s FORMAT '%s' = %q and %q, want %q", v, c.typ, phrase, texts[i], lowered[i], want)
					}
				}
			})
		}
	}
}

func TestValueSurvivesFormatAndBack(t *testing.T) {
	conn := enginetest.Connect(t)
	for _, c := range formats {
		for _, phrase := range c.exact {
			rapid.Check(t, func(t *rapid.T) {
				values := drawMany(t, c.typ)
				results := evaluate(t, conn, c.typ, c.typ, values, func(e plan.Expr) plan.Expr {
					return picture.Read(picture.PrintTrimmed(e, c.typ, phrase), c.typ, phrase, session(0))
				})
				for i, v := range values {
					if got, want := show(results[i], c.typ), show(v, c.typ); got != want {
						t.Fatalf("%s through %s FORMAT '%s' came back as %s", want, c.typ, phrase, got)
					}
				}
			})
		}
	}
}

// Text that is nearly a number is where an engine's casts and Go's are most likely to part.
func TestReadOfAnyTextNeverFails(t *testing.T) {
	conn := enginetest.Connect(t)
	pieces := rapid.SampledFrom([]string{"0", "1", "5", "25", "999", "-", "+", ".", ",", " ", "$", "e", "E-", "_"})
	for _, typ := range []types.Type{byteInt, bigInt, money, types.DecimalOf(3, 3), number, float} {
		rapid.Check(t, func(t *rapid.T) {
			texts := make([]types.Value, 300)
			for i := range texts {
				texts[i] = strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "")
			}
			evaluate(t, conn, varChar, typ, texts, func(text plan.Expr) plan.Expr { return picture.Read(text, typ, "", session(0)) })
		})
	}
}

// Plain text is scanned. The same with a plus, or a blank, before it is read by the full rules.
func TestPlainTextReadsAsAnyOther(t *testing.T) {
	conn := enginetest.Connect(t)
	const (
		digits = `\d{0,3}(\d{14,17})?(\.[0459]{0,8})? ?`
		day    = `(0000|1900|2000|202[34]|9999)[-/]?(0[0-9]|1[23])[-/]?(0[01]|2[89]|3[0-2])`
		clock  = `(0\d|2[34]):(00|59|60):(00|59|60)(\.\d{0,4})?`
	)
	for _, c := range []struct {
		typ                   types.Type
		format, texts, prefix string
	}{
		{byteInt, "", digits, "+"},
		{bigInt, "", digits, "+"},
		{money, "", digits, "+"},
		{types.DecimalOf(18, 18), "", digits, "+"},
		{types.DecimalOf(18, 0), "", `9{17,18}\.[45]0?1?`, "+"},
		{types.DecimalOf(20, 1), "", digits, "+"},
		{number, "", digits, "+"},
		{float, "", digits, "+"},
		{date, "YYYY-MM-DD", day, " "},
		{date, "YYYYMMDD", day, " "},
		{date, "YYYY/DD/MM", day, " "},
		{types.TimeOf(0), "", clock, " "},
		{types.TimeOf(3), "HH:MI:SS.S(2)", clock, " "},
		{timestamp, "", day + " " + clock, " "},
		{timestamp, "YYYYMMDDBHH:MI:SSDS(F)", day + " " + clock, " "},
	} {
		rapid.Check(t, func(t *rapid.T) {
			var texts []types.Value
			for _, text := range rapid.SliceOfN(rapid.StringMatching(c.texts), 200, 200).Draw(t, "texts") {
				texts = append(texts, text, c.prefix+text)
			}
			results := evaluate(t, conn, varChar, c.typ, texts, func(text plan.Expr) plan.Expr { return picture.Read(text, c.typ, c.format, session(0)) })
			for i := 0; i < len(texts); i += 2 {
				if plain, other := show(results[i], c.typ), show(results[i+1], c.typ); plain != other {
					t.Fatalf("as %s FORMAT '%s', %q is %s but %q is %s", c.typ, c.format, texts[i], plain, texts[i+1], other)
				}
			}
		})
	}
}
