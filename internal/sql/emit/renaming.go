package emit

import (
	"slices"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
)

// Most of the time of a small statement is DuckDB's reading and planning it, block by block. So a block
// that only picks columns and adds constants is left out where it can be.

func onlyPicks(s *plan.Select) bool {
	return s.Where == nil && len(s.GroupBy)+len(s.Sets)+len(s.OrderBy) == 0 && !s.Distinct && s.Limit == nil
}

// merged returns such a block as one with the block beneath it.
func merged(s *plan.Select) *plan.Select {
	inner, ok := s.From.(*plan.Select)
	if !ok || !onlyPicks(s) || inner.Distinct {
		return s
	}
	unpicked := map[plan.Expr]plan.Expr{}
	for _, item := range inner.Items {
		unpicked[item.Column] = item.Expr
	}
	both := *inner
	both.Items = slices.Clone(s.Items)
	for i, item := range both.Items {
		if picked := op.Untyped(item.Expr); unpicked[picked] != nil {
			both.Items[i].Expr, unpicked[picked] = unpicked[picked], nil
		} else if !op.IsConst(picked) {
			return s
		}
	}
	if both.IsTotal() != inner.IsTotal() {
		return s
	}
	return merged(&both)
}

// renamedSource spells such a block as its own source, if that has all its columns.
func (e *emitter) renamedSource(s *plan.Select) (string, bool) {
	if _, joins := s.From.(*plan.Join); e.trino || joins || s.From == nil || !onlyPicks(s) {
		return "", false
	}
	offered := map[plan.Expr]bool{}
	for _, column := range plan.ColumnsOf(s.From) {
		offered[column] = true
	}
	if slices.ContainsFunc(s.Items, func(item plan.Item) bool { return !offered[op.Untyped(item.Expr)] }) {
		return "", false
	}
	from := e.source(s.From)
	for _, item := range s.Items {
		e.references[item.Column] = e.expr(item.Expr)
	}
	return from, true
}
