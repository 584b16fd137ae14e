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

// HostPrinter makes a primitive that prints a number by a layout, which must be valid, in Go.
func HostPrinter(name string, format func(layout string) *types.Format, standIn func(plan.Expr, types.Type, *types.Numeric) plan.Expr) func(plan.Expr, types.Type, string) plan.Expr {
	text := types.Of(types.VarChar)
	signature := plan.Signature{Name: "terrarium_" + name, Params: []types.Type{{}, text}, Result: text, Format: format}
	signature.StandIn = func(args []plan.Expr) plan.Expr {
		layout, _ := ValueOf(args[1])
		return standIn(args[0], args[0].(*plan.Call).Type, format(layout.(string)).Numeric)
	}
	printer := hosted(signature, func(args []types.Value) (types.Value, error) {
		return string(format(args[1].(string)).Append(nil, args[0])), nil
	})
	return func(number plan.Expr, t types.Type, layout string) plan.Expr {
		return printer(Cast(number, t), Text(layout))
	}
}

// Plain returns a call without the Go function that only quickens it, or nil if it has none.
func Plain(call *plan.Call) plan.Expr {
	switch {
	case call.Op == coalesce && isScan(call.Args[0]):
		return Coalesce(call.Args[1:]...)
	case call.Op.Hosted != nil && call.Op.Hosted.StandIn != nil:
		return call.Op.Hosted.StandIn(call.Args)
	}
	return nil
}
