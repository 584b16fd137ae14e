package plan

import "slices"

// Rewriter returns what replaces an expression, or nil to keep it and look inside it.
type Rewriter func(Expr) Expr

// Expr rewrites e from the top down, subqueries included. It leaves e itself as it was.
func (r Rewriter) Expr(e Expr) Expr {
	if e == nil {
		return nil
	}
	if replacement := r(e); replacement != nil {
		return replacement
	}
	return r.Children(e)
}

// Children rewrites what is inside e, but not e.
func (r Rewriter) Children(e Expr) Expr {
	switch e := e.(type) {
	case *Call:
		if args := changed(e.Args, r.Expr); args != nil {
			return &Call{e.Op, args, e.Type}
		}
	case *Case:
		whens := changed(e.Whens, func(w When) When { return When{r.Expr(w.If), r.Expr(w.Then)} })
		if otherwise := r.Expr(e.Else); whens != nil {
			return &Case{whens, otherwise}
		} else if otherwise != e.Else {
			return &Case{e.Whens, otherwise}
		}
	case *Let:
		return &Let{e.Var, r.Expr(e.Value), r.Expr(e.Body)}
	case *Notice:
		return &Notice{e.Text, r.Expr(e.Value)}
	case *Aggregate:
		return &Aggregate{e.Op, each(e.Args, r.Expr), e.Distinct, e.IgnoreNulls, each(e.OrderBy, r.key)}
	case *Window:
		return &Window{r.Children(e.Func), each(e.PartitionBy, r.Expr), each(e.OrderBy, r.key), e.Frame}
	case *Subquery:
		return &Subquery{r.query(e.Query)}
	}
	return e
}

// Source rewrites every expression in s.
func (r Rewriter) Source(s Source) Source {
	switch s := s.(type) {
	case *Select:
		items := each(s.Items, func(i Item) Item { return Item{i.Column, r.Expr(i.Expr)} })
		return &Select{items, r.Source(s.From), r.Expr(s.Where), each(s.GroupBy, r.Expr), s.Sets, s.Distinct, each(s.OrderBy, r.key), s.Limit}
	case *Union:
		return &Union{each(s.Branches, r.query), s.Columns}
	case *Values:
		return &Values{each(s.Rows, func(row []Expr) []Expr { return each(row, r.Expr) }), s.Columns}
	case *With:
		return &With{s.Name, r.query(s.Query), s.Recursive, r.query(s.Body), s.Types}
	case *Join:
		return &Join{s.Kind, r.Source(s.Left), r.Source(s.Right), r.Expr(s.On)}
	case *Unnest:
		return &Unnest{r.Expr(s.List), s.Element, s.Position}
	}
	return s
}

func (r Rewriter) query(q Query) Query { return r.Source(q).(Query) }

func (r Rewriter) key(k SortKey) SortKey { return SortKey{r.Expr(k.Expr), k.Descending, k.NullsFirst} }

// Contains reports whether e, or anything in it, matches. It stops at the first match.
func Contains(e Expr, match func(Expr) bool) bool {
	found := false
	Rewriter(func(e Expr) Expr {
		if found = found || match(e); found {
			return e
		}
		return nil
	}).Expr(e)
	return found
}

// Is reports whether e is a node of the type T.
func Is[T Expr](e Expr) bool {
	_, ok := e.(T)
	return ok
}

// Uses reports whether e holds any of the columns.
func Uses(e Expr, columns ...*Column) bool {
	return Contains(e, func(e Expr) bool {
		column, ok := e.(*Column)
		return ok && slices.Contains(columns, column)
	})
}

func each[T any](items []T, f func(T) T) []T {
	if items == nil {
		return nil
	}
	mapped := make([]T, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

// changed is each, but is nil if f changes no item. So a search of the commonest nodes copies nothing.
func changed[T comparable](items []T, f func(T) T) (mapped []T) {
	for i, item := range items {
		if result := f(item); result != item {
			if mapped == nil {
				mapped = slices.Clone(items)
			}
			mapped[i] = result
		}
	}
	return mapped
}

// IsUnrepeatable reports whether e is a call whose result the same rows do not determine.
func IsUnrepeatable(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Op.Unrepeatable
}

// FreeColumns lists the columns that e uses and that no source or Let within it provides.
func FreeColumns(e Expr) (free []*Column) {
	bound := map[*Column]bool{}
	Contains(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Let:
			bound[e.Var] = true
		case *Subquery:
			noteProvided(bound, e.Query)
		case *Column:
			if !bound[e] {
				bound[e], free = true, append(free, e)
			}
		}
		return false
	})
	return free
}

func noteProvided(set map[*Column]bool, source Source) {
	switch s := source.(type) {
	case *Select:
		noteProvided(set, s.From)
		for _, item := range s.Items {
			set[item.Column] = set[item.Column] || item.Expr != Expr(item.Column)
		}
		return
	case *Union:
		for _, branch := range s.Branches {
			noteProvided(set, branch)
		}
	case *With:
		noteProvided(set, s.Query)
		noteProvided(set, s.Body)
	case *Join:
		noteProvided(set, s.Left)
		noteProvided(set, s.Right)
	}
	for _, column := range ColumnsOf(source) {
		set[column] = true
	}
}
