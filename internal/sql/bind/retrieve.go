package bind

import (
	"terrarium/internal/protocol"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

func (b *binder) retrieve(x *syntax.Retrieve) {
	if x.Into != nil && !b.params.bare {
		panic(sqlerr.Syntax.New("SELECT INTO is allowed only in a stored procedure"))
	}
	b.does(protocol.Select)
	b.returns(b.query(x.Query, nil))
}

// returns makes a query's rows the statement's result.
func (b *binder) returns(q *query) {
	b.program.Result.Columns, b.program.Result.Summaries = mapped(q.columns, b.describe), q.summaries
	if row, ok := constantRow(q.plan); ok {
		b.add(Answer{[][]types.Value{row}})
	} else {
		b.add(Return{q.plan})
	}
}

// answers gives the statement a result whose rows are known.
func (b *binder) answers(columns []types.Column, rows ...[]types.Value) {
	b.program.Result.Columns = columns
	b.add(Answer{rows})
}

func (b *binder) describe(v expr.Value) types.Column {
	v.Format = b.Rules.Format(v)
	return v.Column
}

// constantRow returns the one row of a query that needs no engine.
func constantRow(q plan.Query) ([]types.Value, bool) {
	block, ok := q.(*plan.Select)
	if !ok || block.From != nil || block.Where != nil || block.GroupBy != nil || block.Limit != nil {
		return nil, false
	}
	return constants(mapped(block.Items, func(item plan.Item) plan.Expr { return item.Expr }))
}

func constants(exprs []plan.Expr) ([]types.Value, bool) {
	values := make([]types.Value, len(exprs))
	for i, e := range exprs {
		var ok bool
		if values[i], ok = op.ValueOf(e); !ok {
			return nil, false
		}
	}
	return values, true
}

func (b *binder) abort(x *syntax.Abort) {
	b.does(protocol.Abort)
	s := b.scope(nil, x)
	s.fromClause(x.From)
	s.bindJoins()
	// The condition may be on aggregates of the whole table.
	condition := s.condition(x.Where)
	l := &layers{from: s.from}
	l.keep(&condition)
	if len(s.aggregates) > 0 {
		l.group(nil, nil, s.aggregates)
	}
	b.refuse(l.from, condition, abortError(x))
}

func abortError(x *syntax.Abort) *sqlerr.Error {
	if x.Message != nil {
		return sqlerr.AbortedWithText.New(*x.Message)
	}
	return sqlerr.Aborted.New()
}

// refuse fails the statement if any row of the source meets the condition.
func (b *binder) refuse(from plan.Source, where plan.Expr, err *sqlerr.Error) {
	b.add(refusal(from, where, err))
}

func refusal(from plan.Source, where plan.Expr, err *sqlerr.Error) Check {
	return Check{Query: &plan.Select{From: from, Where: where, Limit: new(int64(1))}, Err: err}
}
