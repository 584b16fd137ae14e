package spl

import (
	"slices"
	"strconv"

	"terrarium/internal/catalog"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// jump is the error by which a statement is left. Jumps differ by their addresses, so one has a size.
type jump struct{ _ byte }

func (*jump) Error() string { return "a jump has left its procedure" }

// landed returns nil for this very jump, and any other error as it is.
func (j *jump) landed(err error) error {
	if other, ok := err.(*jump); ok && other == j { //nolint:errorlint // jumps are never wrapped
		return nil
	}
	return err
}

func (s *scope) leave(x *syntax.Leave) step {
	to := nearest(s, func(s *scope) *jump {
		switch {
		case !catalog.SameName(s.label, x.Label):
			return nil
		case x.Iterate:
			return s.again
		}
		return s.exit
	})
	return func(*frame) error { return to }
}

func (s *scope) block(x *syntax.Block) step {
	declared := s.inner(x.Label)
	var steps []step
	for _, definition := range x.Variables {
		steps = append(steps, declared.define(definition))
	}
	for _, condition := range x.Conditions {
		add(s, &declared.conditions, condition, condition.Name, &condition)
	}
	var cursors []*cursorDef
	for _, cursor := range x.Cursors {
		cursors = append(cursors, declared.declareCursor(cursor))
	}
	// A handler is not in scope in itself or in its siblings.
	guarded := declared.inner("")
	for _, h := range x.Handlers {
		guarded.addHandler(h)
	}
	body := sequence(append(steps, guarded.statements(x.Body)))
	return func(f *frame) error {
		return f.closeAfter(declared.exit.landed(body(f)), cursors...)
	}
}

// define declares a variable, and returns the step that gives it its first value.
func (s *scope) define(x syntax.ColumnDef) step {
	column, err := s.embedded(s.env, (*variable).specimen).Declare(x)
	if err != nil {
		s.report(x, badDeclaration, "%s", describe(sqlerr.From(err)))
		column = catalog.Column{Name: x.Name, Type: x.Type}
	}
	v := s.declare(x, column)
	if x.Default != nil {
		return s.assign(v, x.Default)
	}
	return func(f *frame) error {
		f.values[v.slot] = nil
		return nil
	}
}

func (s *scope) branch(x *syntax.If) step {
	var tests []syntax.Expr
	var bodies []step
	for _, branch := range x.Branches {
		tests, bodies = append(tests, branch.Test), append(bodies, s.statements(branch.Body))
	}
	otherwise := s.statements(x.Else)
	if x.Case && x.Else == nil {
		otherwise = func(*frame) error { return sqlerr.CaseNotFound.New() }
	}
	if x.Operand != nil {
		return choose(s.choice(x.Operand, tests...), slices.Insert(bodies, 0, otherwise)...)
	}
	// Each condition is a formula of its own, so that one that needs the engine costs only if it is reached.
	for i, test := range slices.Backward(tests) {
		otherwise = choose(s.choice(nil, test), otherwise, bodies[i])
	}
	return otherwise
}

// choose runs the body that a choice picks.
func choose(choice *formula, bodies ...step) step {
	return func(f *frame) error {
		if index, ok := choice.integer(f); ok {
			return bodies[index](f)
		}
		index, err := choice.value(f)
		if err != nil {
			return err
		}
		return bodies[index.(int64)](f)
	}
}

func (s *scope) loop(x *syntax.Loop) step {
	inner := s.inner(x.Label)
	exit, stay := func(*frame) error { return inner.exit }, sequence(nil)
	body := inner.round(inner.statements(x.Body))
	switch {
	case x.While != nil:
		body = choose(s.choice(nil, x.While), exit, body)
	case x.Until != nil:
		body = sequence([]step{body, choose(s.choice(nil, x.Until), stay, exit)})
	}
	return func(f *frame) error { return inner.exit.landed(f.repeat(body)) }
}

// round is one pass of a loop's body, which ITERATE ends.
func (s *scope) round(body step) step {
	if s.label == "" {
		return body
	}
	return func(f *frame) error { return s.again.landed(body(f)) }
}

// forLoop compiles its body when the columns of the query are known.
func (s *scope) forLoop(x *syntax.For) step {
	inner := s.inner(x.Label)
	def := inner.declareCursor(x.Cursor)
	var known []types.Column
	var body step
	compileFor := func(columns []types.Column) {
		row, firstSlot := inner.rowScope(x, columns, func(i int) string {
			if columns[i].Name == "" || slices.IndexFunc(columns, func(c types.Column) bool { return c.Name == columns[i].Name }) < i {
				return strconv.Itoa(i)
			}
			return x.Row + "." + columns[i].Name
		})
		row.vague = columns == nil
		statements := inner.round(row.statements(x.Body))
		known, body = columns, func(f *frame) error {
			values, err := f.advance(def)
			if err != nil {
				return err
			}
			if values == nil {
				return inner.exit
			}
			f.put(firstSlot, values[:len(columns)])
			return statements(f)
		}
	}
	if s.checking {
		compileFor(def.expected)
	}
	return func(f *frame) error {
		// Like any control statement, FOR leaves the status alone.
		status, area := [firstParameter]types.Value(f.values), f.area
		if err := f.open(def, nil); err != nil {
			return err
		}
		f.put(0, status[:])
		f.area = area
		if columns := f.cursors[def].columns; !slices.Equal(columns, known) {
			compileFor(columns)
		}
		f.grow(len(s.slots))
		return f.closeAfter(inner.exit.landed(f.repeat(body)), def)
	}
}
