package op

import (
	"bytes"
	"cmp"
	"slices"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Least and Greatest pick from two values, neither of which may be null: engines differ on that.
var (
	Least    = extreme("least($1, $2)", slices.MinFunc)
	Greatest = extreme("greatest($1, $2)", slices.MaxFunc)
)

func extreme(sql string, pick func([]any, func(a, b any) int) any) func(a, b plan.Expr) plan.Expr {
	return binary(sql, func(a, b any) any { return pick([]any{a, b}, compare) })
}

func same(a, b types.Value) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return compare(a, b) == 0
}

// compare orders two values, neither null, as an engine does.
func compare(a, b types.Value) int {
	switch a := a.(type) {
	case int64:
		if b, ok := b.(int64); ok {
			return cmp.Compare(a, b)
		}
	case string:
		return cmp.Compare(a, b.(string))
	case []byte:
		return bytes.Compare(a, b.([]byte))
	case bool:
		return cmp.Compare(bit(a), bit(b.(bool)))
	case types.Days, types.Clock, types.Instant:
		return cmp.Compare(micros(a), micros(b))
	case types.Pair:
		b := b.(types.Pair)
		return cmp.Or(compare(a.A, b.A), compare(a.B, b.B))
	}
	if isFloat(a) || isFloat(b) {
		return cmp.Compare(toFloat(a), toFloat(b))
	}
	return toDecimal(a).Cmp(toDecimal(b))
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
