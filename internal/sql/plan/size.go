package plan

import "slices"

// HasAtMost reports whether a source's form alone keeps it to so many rows, at least one.
func HasAtMost(s Source, rows int64) bool {
	switch s := s.(type) {
	case nil:
		return true
	case *Values:
		return int64(len(s.Rows)) <= rows
	case *With:
		return HasAtMost(s.Body, rows)
	case *Union:
		share := rows / int64(len(s.Branches))
		return share > 0 && !slices.ContainsFunc(s.Branches, func(branch Query) bool { return !HasAtMost(branch, share) })
	case *Select:
		return s.Limit != nil && *s.Limit <= rows || s.Sets == nil && (s.IsTotal() || HasAtMost(s.From, rows))
	}
	return false
}

// IsTotal reports whether a block aggregates all its rows into one.
func (s *Select) IsTotal() bool {
	return len(s.GroupBy) == 0 && slices.ContainsFunc(s.Items, func(item Item) bool { return hasAggregate(item.Expr) })
}

// hasAggregate reports whether e aggregates the rows of the block that it is in.
func hasAggregate(e Expr) (found bool) {
	Rewriter(func(e Expr) Expr {
		if found = found || Is[*Aggregate](e); found || Is[*Subquery](e) {
			return e
		}
		return nil
	}).Expr(e)
	return found
}

// IsOrdered reports whether a query gives its rows an order.
func IsOrdered(q Query) bool {
	switch q := q.(type) {
	case *With:
		return IsOrdered(q.Body)
	case *Select:
		return len(q.OrderBy) > 0
	}
	return false
}
