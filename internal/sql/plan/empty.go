package plan

// Emptiness tells whether a table is sure to have no rows.
type Emptiness func(*Table) bool

// Source reports whether s is sure to have none.
func (empty Emptiness) Source(s Source) bool {
	switch s := s.(type) {
	case *Scan:
		return empty(s.Table)
	case *Select:
		return s.Sets == nil && !s.IsTotal() && empty.Source(s.From)
	case *Join:
		switch s.Kind {
		case Cross, Inner, Semi:
			return empty.Source(s.Left) || empty.Source(s.Right)
		case Left, Anti:
			return empty.Source(s.Left)
		}
	}
	return false
}

// Simplified returns a query without the anti joins beneath it that can drop no row.
func (empty Emptiness) Simplified(q Query) Query {
	block, ok := q.(*Select)
	if !ok {
		return q
	}
	simpler := *block
	switch from := block.From.(type) {
	case Query:
		simpler.From = empty.Simplified(from)
	case *Join:
		if from.Kind == Anti && empty.Source(from.Right) {
			simpler.From = from.Left
		}
	}
	return &simpler
}
