package picture

import (
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// PrintAsOnTrino is Print for a number, with no function of Go's.
func PrintAsOnTrino(e plan.Expr, t types.Type, n *types.Numeric) plan.Expr {
	return teradataStyle.print(e, t, n)
}
