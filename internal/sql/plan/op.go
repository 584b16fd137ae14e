package plan

import (
	"strconv"

	"terrarium/internal/sql/types"
)

// Op is a primitive operation, which knows nothing of Teradata. Package op defines them all.
type Op struct {
	// SQL spells the operation, with its own parentheses. $1 and so on stand for arguments, $2* for the
	// second and all later ones with Separator between them, and $T for the call's type. An aggregate
	// has $< where DISTINCT goes, $> where ORDER BY goes, and $@ where OVER goes if not at the end.
	SQL string
	// DuckDB, if set, may give a quicker template for some arguments, or else an empty one.
	DuckDB func(args []Expr) string
	// Trino, where SQL does not serve there, gives the template for one use. It may repeat an argument.
	Trino func(*Use) string
	// Result is the shape of a call that has no type. If nil, it is the Widest of a call's arguments,
	// or an aggregate's first.
	Result func(args []Shape) Shape
	// Separator is a comma if empty.
	Separator string
	// Group marks an associative operation. It is the format of one part of a chain too long to spell whole.
	Group string
	// Eval computes in Go what the engine would. It is nil where only an engine can.
	Eval func(args []types.Value, target types.Type) (types.Value, error)
	// SeesNulls lets Eval have null arguments. Otherwise any null makes the result null.
	SeesNulls bool
	// Unrepeatable marks an operation whose result the same rows do not determine.
	Unrepeatable bool
	// Hosted is set where no engine has the operation, so that DuckDB must call Eval for each row.
	Hosted *Signature
}

// Use is a call of an operation that is being spelt.
type Use struct {
	Args   []Expr
	Shapes []Shape
	Type   types.Type
	// InPlace asks that a repeated argument be written out each time, for the engine's planner to see.
	InPlace bool
}

// With adds an argument, and returns what stands for it in a template.
func (u *Use) With(e Expr) string {
	u.Args = append(u.Args, e)
	return "$" + strconv.Itoa(len(u.Args))
}

// Signature declares a Go function to an engine.
type Signature struct {
	Name string
	// Params has the zero type for one that takes any.
	Params []types.Type
	Result types.Type
	// Scan, if set, is the function without boxes. It reads a text by a constant layout, as the word that
	// stores a Result.
	Scan func(text, layout string) (word int64, ok bool)
	// Format, if set, gives the format of a constant second argument, by which the first is to be printed.
	Format func(layout string) *types.Format
	// StandIn, if set, computes the same more slowly and with no Go.
	StandIn func(args []Expr) Expr
}
