package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
)

func (e *emitter) expr(x plan.Expr) string {
	switch x := x.(type) {
	case nil:
		return ""
	case *plan.Const:
		return e.constant(x)
	case *plan.Column:
		reference, ok := e.references[x]
		if !ok {
			panic(fmt.Sprintf("column %q is used outside its source", x.Name))
		}
		return reference
	case *plan.Call:
		if e.Plain {
			if plain := op.Plain(x); plain != nil {
				return e.expr(plain)
			}
		}
		if x.Op.Group != "" {
			return e.chain(x.Op, appendOperands(nil, x.Op, x))
		}
		return e.call(x.Op, x.Args, gaps{target: x.Type})
	case *plan.Case:
		when := func(w plan.When) string { return " WHEN " + e.expr(w.If) + " THEN " + e.expr(w.Then) }
		return "CASE" + join(x.Whens, "", when) + clause("ELSE", e.expr(x.Else)) + " END"
	case *plan.Let:
		return e.let(x)
	case *plan.Fail:
		if x.Type.Kind != "" { // or DuckDB would take what is computed from it for null, and raise nothing
			return "CAST(" + e.fail(x.Err) + " AS " + e.Type(x.Type) + ")"
		}
		return e.fail(x.Err)
	case *plan.Notice:
		return e.notice(x)
	case *plan.Aggregate:
		return e.aggregate(x, "")
	case *plan.Window:
		return e.window(x)
	case *plan.Subquery:
		return e.subquery(x)
	}
	panic(fmt.Sprintf("cannot emit %T", x))
}

func (e *emitter) subquery(s *plan.Subquery) string {
	if e.trino {
		e.shapes.Learn(s.Query)
		return "(" + e.query(s.Query) + ")"
	}
	within := e.correlated
	defer func() { e.correlated = within }()
	e.correlated = within || plan.Contains(s, func(x plan.Expr) bool {
		column, ok := x.(*plan.Column)
		return ok && e.references[column] != ""
	})
	return "(" + e.query(s.Query) + ")"
}

// chain spells an associative operation, in groups if it is so long that an engine would refuse its depth.
func (e *emitter) chain(op *plan.Op, operands []plan.Expr) string {
	const longestChain, groupSize = 400, 50
	spell := func(operands []plan.Expr) string { return e.call(op, operands, gaps{}) }
	if len(operands) <= longestChain {
		return spell(operands)
	}
	groups := slices.Collect(slices.Chunk(operands, groupSize))
	return "(" + join(groups, op.Separator, func(group []plan.Expr) string { return fmt.Sprintf(op.Group, spell(group)) }) + ")"
}

// appendOperands flattens nested calls of one operation.
func appendOperands(operands []plan.Expr, op *plan.Op, x plan.Expr) []plan.Expr {
	call, ok := x.(*plan.Call)
	if !ok || call.Op != op {
		return append(operands, x)
	}
	for _, arg := range call.Args {
		operands = appendOperands(operands, op, arg)
	}
	return operands
}

func (e *emitter) window(w *plan.Window) string {
	over := clause("PARTITION BY", list(w.PartitionBy, e.expr)) + e.orderBy(w.OrderBy) + frame(w.Frame)
	return e.aggregate(w.Func.(*plan.Aggregate), " OVER ("+strings.TrimSpace(over)+")")
}

func (e *emitter) aggregate(a *plan.Aggregate, window string) string {
	g := gaps{order: e.orderBy(a.OrderBy), window: window, aggregates: true}
	if a.Distinct {
		g.distinct = "DISTINCT "
	}
	if a.IgnoreNulls && e.trino {
		g.window = " IGNORE NULLS" + window
	} else if a.IgnoreNulls {
		g.order += " IGNORE NULLS"
	}
	return e.call(a.Op, a.Args, g)
}

// let binds the value through a lambda. That can't hold a subquery, nor on Trino an aggregate, so
// there the value is written out at each use.
func (e *emitter) let(l *plan.Let) string {
	value := e.expr(l.Value)
	if e.trino {
		e.shapes.Define(l.Var, l.Value)
	}
	unfit := func(x plan.Expr) bool {
		column, _ := x.(*plan.Column)
		return plan.Is[*plan.Subquery](x) || e.trino && column != l.Var && !fitsLambda(x, e.references[column])
	}
	if e.trino && isRepeatable(value) || plan.Contains(l.Body, unfit) {
		e.references[l.Var] = value
		return e.expr(l.Body)
	}
	name := e.columnAlias(l.Var)
	if e.references[l.Var] = name; e.trino {
		return op.Named(name, value, e.expr(l.Body))
	}
	return "invoke(lambda " + name + ": " + e.expr(l.Body) + ", " + value + ")"
}

func (e *emitter) orderBy(keys []plan.SortKey) string {
	return clause("ORDER BY", list(keys, func(key plan.SortKey) string {
		text := e.key(key.Expr)
		if key.Descending {
			text += " DESC"
		}
		if key.NullsFirst {
			return text + " NULLS FIRST"
		}
		return text + " NULLS LAST"
	}))
}

// key spells a sorting or grouping key, where a bare constant would be taken for a position.
func (e *emitter) key(x plan.Expr) string {
	if _, isConst := x.(*plan.Const); isConst {
		return "coalesce(" + e.expr(x) + ", NULL)"
	}
	return e.expr(x)
}

func frame(f *plan.Frame) string {
	if f == nil {
		return ""
	}
	return " ROWS BETWEEN " + frameBound(f.Start) + " AND " + frameBound(f.End)
}

func frameBound(offset int64) string {
	side := " FOLLOWING"
	if offset < 0 {
		side, offset = " PRECEDING", -offset
	}
	switch offset {
	case 0:
		return "CURRENT ROW"
	case plan.Unbounded:
		return "UNBOUNDED" + side
	}
	return strconv.FormatInt(offset, 10) + side
}
