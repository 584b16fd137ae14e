// Package op defines the primitive operations that Teradata's rules are built from. Each has a
// spelling for each engine and a Go twin that gives the same answer, and none knows anything of Teradata.
//
// A primitive is used as a plain function: op.Upper(x). Given only constants it computes its result
// at once, so a rule is written once and still costs the engine nothing on a literal.
package op

import (
	"slices"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// Apply calls a primitive, with target as its $T and as the type of a folded result. An error in
// folding becomes a Fail, which is raised only if the result is used.
func Apply(o *plan.Op, target types.Type, args ...plan.Expr) plan.Expr {
	if i := slices.IndexFunc(args, IsFail); i >= 0 {
		return &plan.Fail{Err: args[i].(*plan.Fail).Err, Type: target}
	}
	if i := slices.IndexFunc(args, IsVoid); i >= 0 && !o.SeesNulls {
		if target.Kind == "" {
			return args[i]
		}
		return &plan.Call{Op: cast, Args: args[i : i+1], Type: target}
	}
	values, constant := valuesOf(args)
	if !constant || o.Eval == nil || o.Unrepeatable {
		return &plan.Call{Op: o, Args: args, Type: target}
	}
	value, err := evaluate(o, values, &target)
	if err != nil {
		return Fail(sqlerr.From(err))
	}
	return Const(value, target)
}

func evaluate(o *plan.Op, args []types.Value, target *types.Type) (types.Value, error) {
	if !o.SeesNulls {
		for _, arg := range args {
			if arg == nil {
				return nil, nil
			}
		}
	}
	return o.Eval(args, *target)
}

func valuesOf(args []plan.Expr) (values []types.Value, constant bool) {
	values = make([]types.Value, len(args))
	for i, arg := range args {
		if values[i], constant = ValueOf(arg); !constant {
			return nil, false
		}
	}
	return values, true
}

// function makes a Go function of a primitive that has no target type.
func function(o *plan.Op) func(args ...plan.Expr) plan.Expr {
	return func(args ...plan.Expr) plan.Expr { return Apply(o, types.Type{}, args...) }
}

// total defines a primitive that cannot fail and gives null for null. R tells its shape, unless it is any.
func total[R any, W written](sql W, f func(v []types.Value) R) func(args ...plan.Expr) plan.Expr {
	o := opOf(sql)
	o.Eval = func(v []types.Value, _ types.Type) (types.Value, error) { return f(v), nil }
	if kind := types.KindOf(*new(R)); kind != "" {
		o.Result = yields(kind)
	}
	return function(o)
}

func unary[W written, A, R any](sql W, f func(A) R) func(a plan.Expr) plan.Expr {
	call := total(sql, func(v []types.Value) R { return f(v[0].(A)) })
	return func(a plan.Expr) plan.Expr { return call(a) }
}

func binary[W written, A, B, R any](sql W, f func(A, B) R) func(a, b plan.Expr) plan.Expr {
	call := total(sql, func(v []types.Value) R { return f(v[0].(A), v[1].(B)) })
	return func(a, b plan.Expr) plan.Expr { return call(a, b) }
}

func ternary[W written, A, B, C, R any](sql W, f func(A, B, C) R) func(a, b, c plan.Expr) plan.Expr {
	call := total(sql, func(v []types.Value) R { return f(v[0].(A), v[1].(B), v[2].(C)) })
	return func(a, b, c plan.Expr) plan.Expr { return call(a, b, c) }
}

var hostedOps []*plan.Op

// hostedOp defines a primitive that no engine has, so that DuckDB calls eval for each row.
func hostedOp(signature plan.Signature, eval func(args []types.Value) (types.Value, error)) *plan.Op {
	o := &plan.Op{
		SQL:    signature.Name + "($1*)",
		Trino:  spellHosted(signature.Name),
		Hosted: &signature,
		Eval:   func(args []types.Value, _ types.Type) (types.Value, error) { return eval(args) },
	}
	hostedOps = append(hostedOps, o)
	return o
}

func hosted(signature plan.Signature, eval func(args []types.Value) (types.Value, error)) func(args ...plan.Expr) plan.Expr {
	o := hostedOp(signature, eval)
	return func(args ...plan.Expr) plan.Expr { return Apply(o, signature.Result, args...) }
}

// Hosted lists the primitives that DuckDB must call in Go.
func Hosted() []*plan.Op { return hostedOps }
