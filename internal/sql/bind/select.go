package bind

import (
	"slices"

	"terrarium/internal/protocol"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sqlerr"
)

// query is a bound query. Each column's expression is an output of the plan.
type query struct {
	plan    plan.Query
	columns []expr.Value
	// distinctBy, if not nil, looks for columns in which no two rows are alike. Only an INSERT asks.
	distinctBy func() []int
	// summaries describes the outputs that follow the columns, in a query with WITH clauses.
	summaries []protocol.Summary
}

func (b *binder) query(x syntax.Query, parent *scope) *query {
	defer b.ascend(b.descend(queryLevels))
	switch x := x.(type) {
	case *syntax.With:
		return b.with(x, parent)
	case *syntax.SetOp:
		return b.ordered(b.setOperation(x, parent, nil), x.OrderBy)
	}
	return b.scope(parent, x).block(x.(*syntax.Select))
}

// subquery binds a query whose rows are not a report.
func (b *binder) subquery(x syntax.Query, parent *scope) *query {
	q := b.query(x, parent)
	if q.summaries != nil {
		panic(sqlerr.Syntax.New("WITH ... BY is not allowed in subqueries"))
	}
	return q
}

// block binds a SELECT. Each clause is bound first, since any may add a table, an aggregate or a
// window, and is then laid over the one before it in the order that Teradata evaluates them.
func (s *scope) block(x *syntax.Select) *query {
	checkTop(x)
	s.blocks++
	refuseOver(maxBlocks, s.blocks, "query blocks")
	if x.Sample != nil {
		s.sample = &plan.Column{Name: "sampleid"}
	}
	s.fromClause(x.From)
	s.selectList(x.Items)
	l := &layers{}
	expand := s.expand(x.Expand, l)
	values := mapped(s.items, s.item)
	s.bindJoins()
	l.filter(s.narrow(s.filter(x.Where)))
	having, qualify, order := s.condition(x.Having), s.condition(x.Qualify), s.orderBy(x.OrderBy)
	s.refuseLifted(having, 0, sqlerr.WindowInWhere)
	sample, summarize := s.sampling(x.Sample, l), s.summarizing(x.Summaries, values, l)
	keys, sets := s.groupBy(x.GroupBy)

	l.from = s.from
	l.keepValues(values)
	l.keepItems(s.windows)
	l.keepKeys(order)
	l.keep(&having, &qualify)
	ungrouped := slices.Clone(values)
	if s.isGrouped() {
		s.aggregate(l, keys, sets, values)
	}
	l.filter(take(&having))
	l.addWindows(s.windows)
	l.filter(take(&qualify))
	expand()
	if x.Normalize != nil {
		s.normalize(l, values, x.Normalize)
	} else if x.Distinct {
		l.group(slices.DeleteFunc(slices.Clone(values), s.usesSampleID), nil, nil)
	}
	sample()
	limit := s.top(l, x.Top, order)
	if summarize != nil {
		return summarize(order)
	}
	q := l.project(s.conform(values, s.like))
	block := q.plan.(*plan.Select)
	block.OrderBy, block.Limit = order, limit
	q.distinctBy = func() []int { return s.distinctBy(x, ungrouped, keys, sets) }
	return q
}

func (s *scope) isGrouped() bool {
	return len(s.aggregates) > 0 || s.clauses.(*syntax.Select).GroupBy != nil && !s.partitions
}

// distinctBy lists values in which no two rows of a block are alike, or is nil if it knows none.
func (s *scope) distinctBy(x *syntax.Select, values, groupKeys []expr.Value, sets [][]int) []int {
	switch {
	case x.Expand != nil || x.Normalize != nil || x.Sample != nil || sets != nil:
		return nil
	case x.Distinct:
		return indexes(len(values))
	case s.isGrouped():
		return positionsOf(groupKeys, values)
	}
	// A cluster may show a write that has yet to be checked.
	if _, stored := s.from.(*plan.Scan); !stored || s.Cluster || s.relations[0].table == nil || s.relations[0].table.Builtin {
		return nil
	}
	for _, key := range uniqueKeys(s.relations[0].table) {
		if positions := positionsOf(key.of(s.relations[0].columns), values); positions != nil {
			return positions
		}
	}
	return nil
}

// positionsOf finds each key among the values, or returns nil if one is missing.
func positionsOf(keys, values []expr.Value) []int {
	positions := mapped(keys, func(key expr.Value) int {
		return slices.IndexFunc(values, func(v expr.Value) bool { return v.Type == key.Type && plan.Equal(v.Expr, key.Expr) })
	})
	if slices.Contains(positions, -1) {
		return nil
	}
	return positions
}

func (s *scope) aggregate(l *layers, keys []expr.Value, sets [][]int, values []expr.Value) {
	for _, v := range s.grouped {
		if !slices.ContainsFunc(keys, func(key expr.Value) bool { return plan.Equal(key.Expr, v.Expr) }) {
			panic(sqlerr.NotGrouped.New())
		}
	}
	for i := range values {
		values[i].NotNull = values[i].NotNull && sets == nil
	}
	l.group(keys, sets, s.aggregates)
}
