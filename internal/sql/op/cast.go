package op

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

var (
	cast    = &plan.Op{SQL: "CAST($1 AS $T)", Trino: castOnTrino("CAST"), Eval: evalCast}
	typed   = &plan.Op{SQL: "$1", Trino: spelt("CAST($1 AS $T)"), Eval: evalCast}
	tryCast = &plan.Op{SQL: "TRY_CAST($1 AS $T)", Trino: castOnTrino("TRY_CAST"), Eval: func(v []types.Value, t types.Type) (types.Value, error) {
		converted, _ := convert(v[0], t)
		return converted, nil
	}}
)

// Cast converts between storage types as an engine does: it heeds no length, rounds decimals half
// away from zero, and fails with a numeric overflow. Text must be a plain number or an ISO date or
// time. A DECIMAL with no whole digits must not become text, where engines differ on the leading zero.
func Cast(e plan.Expr, t types.Type) plan.Expr { return Apply(cast, t, e) }

// TryCast is Cast with null for a value that does not convert.
func TryCast(e plan.Expr, t types.Type) plan.Expr { return Apply(tryCast, t, e) }

// Typed is Cast for an e that DuckDB already computes in t's storage type, and so spells nothing there.
func Typed(e plan.Expr, t types.Type) plan.Expr { return Apply(typed, t, e) }

// Untyped returns e without any Typed around it.
func Untyped(e plan.Expr) plan.Expr {
	if call, ok := e.(*plan.Call); ok && call.Op == typed {
		return Untyped(call.Args[0])
	}
	return e
}

func evalCast(v []types.Value, t types.Type) (types.Value, error) {
	converted, ok := convert(v[0], t)
	if !ok {
		return nil, sqlerr.NumericOverflow.New()
	}
	return converted, nil
}

// convert returns nil and false for a value that does not fit.
func convert(v types.Value, t types.Type) (types.Value, bool) {
	switch t.Kind {
	case types.ByteInt:
		return toInteger(v, math.MaxInt8)
	case types.SmallInt:
		return toInteger(v, math.MaxInt16)
	case types.Integer:
		return toInteger(v, math.MaxInt32)
	case types.BigInt, types.Interval:
		return toInteger(v, math.MaxInt64)
	case types.Decimal, types.Number:
		return toFixed(v, t.Precision, t.Scale)
	case types.Float:
		return toDouble(v)
	case types.Char, types.VarChar, types.CLOB, types.JSON, types.XML:
		return toText(v), true
	case types.Date, types.Time, types.Timestamp:
		return toDateTime(v, t.Kind)
	}
	return v, true
}

func toInteger(v types.Value, limit int64) (types.Value, bool) {
	n, whole := v.(int64)
	if !whole {
		if f, ok := v.(float64); ok {
			v = math.RoundToEven(f)
		}
		rounded, ok := toFixed(v, 19, 0)
		if !ok {
			return nil, false
		}
		var err error
		if n, err = rounded.(*apd.Decimal).Int64(); err != nil {
			return nil, false
		}
		v = n
	}
	if n > limit || n < -limit-1 {
		return nil, false
	}
	return v, true
}

func toFixed(v types.Value, precision, scale int) (types.Value, bool) {
	var d *apd.Decimal
	ok := true
	switch v := v.(type) {
	case string:
		var err error
		d, _, err = apd.NewFromString(strings.TrimSpace(v))
		ok = err == nil && d.Form == apd.Finite
	case float64:
		d, ok = floatToDecimal(v, scale)
	case bool:
		d = apd.New(bit(v), 0)
	default:
		d = toDecimal(v)
	}
	if !ok {
		return nil, false
	}
	if d = rescale(d, scale, apd.RoundHalfUp); int(d.NumDigits()) > precision {
		return nil, false
	}
	return d, true
}

func toDouble(v types.Value) (types.Value, bool) {
	text, ok := v.(string)
	if !ok {
		return toFloat(v), true
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil && !math.IsInf(f, 0) {
		return nil, false
	}
	return f, true
}

// The layouts in which engines read and write dates and times.
const (
	dateLayout      = time.DateOnly
	timeLayout      = time.TimeOnly + ".999999"
	timestampLayout = dateLayout + " " + timeLayout
)

func toText(v types.Value) string {
	switch v := v.(type) {
	case int64:
		return strconv.FormatInt(v, 10)
	case *apd.Decimal:
		return v.Text('f')
	case float64:
		return floatText(v)
	case types.Days:
		return civil(v).Format(dateLayout)
	case types.Clock:
		return civil(v).Format(timeLayout)
	case types.Instant:
		return civil(v).Format(timestampLayout)
	}
	return v.(string)
}

// floatText is the shortest text that reads back as f.
func floatText(f float64) string {
	if size := math.Abs(f); size >= 1e16 || size < 1e-4 && size != 0 {
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	if f == math.Trunc(f) {
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func toDateTime(v types.Value, kind types.Kind) (types.Value, bool) {
	if text, ok := v.(string); ok {
		if v, ok = parseDateTime(text, kind); !ok {
			return nil, false
		}
	}
	switch n := micros(v); kind {
	case types.Date:
		return dayAt(n), true
	case types.Time:
		return clockAt(n), true
	default:
		return types.Instant(n), true
	}
}

func parseDateTime(text string, kind types.Kind) (types.Instant, bool) {
	layout := timestampLayout
	switch {
	case kind == types.Time:
		layout = timeLayout
	case len(text) == len(dateLayout):
		layout = dateLayout
	}
	t, err := time.Parse(layout, strings.Replace(text, "T", " ", 1))
	return types.Instant(t.UnixMicro()), err == nil
}
