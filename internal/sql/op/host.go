package op

import (
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Host makes a primitive of a Go function that belongs to another package. It gives null for any
// null, and must be defined before an engine opens.
func Host(name string, params []types.Type, result types.Type, eval func(args []types.Value) (types.Value, error)) func(args ...plan.Expr) plan.Expr {
	return hosted(plan.Signature{Name: "terrarium_" + name, Params: params, Result: result}, eval)
}

// HostPrinter makes a primitive that prints a number by a layout, which must be valid. The format of
// that serves DuckDB and Go, and lowered gives the same text on Trino.
func HostPrinter(name string, format func(layout string) *types.Format, lowered func(plan.Expr, types.Type, *types.Numeric) plan.Expr) func(number plan.Expr, t types.Type, layout string) plan.Expr {
	text := types.Of(types.VarChar)
	o := hostedOp(plan.Signature{Name: "terrarium_" + name, Params: []types.Type{{}, text}, Result: text, Format: format},
		func(args []types.Value) (types.Value, error) {
			return string(format(args[1].(string)).Append(nil, args[0])), nil
		})
	o.Trino = func(u *plan.Use) string {
		layout, _ := constant[string](u, 1)
		return u.With(lowered(u.Args[0], u.Shapes[0].Type, format(layout).Numeric))
	}
	return func(number plan.Expr, t types.Type, layout string) plan.Expr {
		return Apply(o, text, Cast(number, t), Text(layout))
	}
}
