package spl

import (
	"strconv"
	"time"

	"terrarium/internal/catalog"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/expr"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sql/types"
)

var longText = types.Type{Kind: types.CLOB, Length: 1 << 29, Unicode: true}

// formula computes values. If it can, it is bound once with symbols for the variables and runs in Go.
// Otherwise it is bound each time with their values, and what Go can't compute goes to the engine.
type formula struct {
	scope *scope
	bind  func(bind.Embedded) (*bind.Formula, error)

	// The binding holds for this epoch and, if it read the clock or the settings, for this moment.
	epoch  int
	moment time.Time
	// bound is the latest binding, and programs its compiled form if that may be used again.
	bound    *bind.Formula
	programs []op.Program
	results  []types.Value
	// quick is nil unless the first value is an integer.
	quick *op.IntegerProgram
}

func (s *scope) formula(terms ...bind.Term) *formula {
	for _, term := range terms {
		s.check(term.X, func(e bind.Embedded) error {
			_, err := e.Values([]bind.Term{term})
			return err
		})
	}
	return &formula{scope: s, bind: func(e bind.Embedded) (*bind.Formula, error) { return e.Values(terms) }}
}

// values returns a slice that the formula's next use overwrites.
func (m *formula) values(f *frame) ([]types.Value, error) {
	if values, done, err := m.inGo(f); done || err != nil {
		return values, err
	}
	results, err := f.request(Host.Try, func(env bind.Env) ([]*bind.Program, error) {
		bound, err := m.bind(m.scope.embedded(env, f.constant))
		if err != nil {
			return nil, err
		}
		return []*bind.Program{bound.Program}, nil
	})
	if err != nil {
		return nil, err
	}
	return firstRow(results[0])
}

func (m *formula) value(f *frame) (types.Value, error) {
	values, err := m.values(f)
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

// integer is a shortcut for value, which has the answer if this has none.
func (m *formula) integer(f *frame) (int64, bool) {
	if m.epoch != f.epoch {
		return 0, false
	}
	return m.quick.Run(f.values)
}

func (m *formula) bindWith(f *frame, meaning func(*variable) expr.Value) (err error) {
	env := f.host.Env()
	env.Rules.Now = f.clock()
	m.bound, err = m.bind(m.scope.embedded(env, meaning))
	return err
}

// prepare binds the formula with symbols. A failure may only mean that it needs constants.
func (m *formula) prepare(f *frame) {
	m.epoch, m.programs, m.quick, m.moment = f.epoch, nil, nil, time.Time{}
	if m.bindWith(f, (*variable).symbolic) != nil || m.bound == nil {
		return
	}
	m.programs = m.compile(f.run, m.scope.slots)
	if first := m.bound.Values[0]; m.bound.Momentary {
		m.moment = f.now
	} else if first.Type.IsInteger() {
		m.quick = op.CompileInteger(first.Expr, m.scope.slots)
	}
}

// inGo computes the values unless that needs the engine.
func (m *formula) inGo(f *frame) (_ []types.Value, done bool, err error) {
	if m.epoch != f.epoch || m.programs != nil && !m.moment.IsZero() && !m.moment.Equal(f.clock()) {
		m.prepare(f)
	}
	programs := m.programs
	if programs == nil {
		if err = m.bindWith(f, f.constant); err != nil || m.bound == nil {
			return nil, false, err
		}
		if programs = m.compile(f.run, nil); programs == nil {
			return nil, false, nil
		}
	}
	for i, program := range programs {
		if m.results[i], err = program(f.values); err != nil {
			return nil, false, err
		}
	}
	return m.results, true, nil
}

func (m *formula) compile(r *run, symbols []*plan.Column) (programs []op.Program) {
	for _, v := range m.bound.Values {
		program, ok := op.Compile(v.Expr, symbols, func(text string) { r.notify(text) })
		if !ok {
			return nil
		}
		programs = append(programs, program)
	}
	r.notify(m.bound.Program.Result.Notices...)
	m.results = make([]types.Value, len(programs))
	return programs
}

// as computes an expression as a value of a type.
func (s *scope) as(x syntax.Expr, t types.Type) *formula {
	return s.formula(bind.Term{X: x, To: &catalog.Column{Type: t}})
}

// choice computes the number of the first test that holds, from 1, or else 0.
// With an operand the tests are values.
func (s *scope) choice(operand syntax.Expr, tests ...syntax.Expr) *formula {
	choice := &syntax.Case{Span: tests[0].Place(), Operand: operand, Else: literal(0)}
	for i, test := range tests {
		choice.Whens = append(choice.Whens, syntax.When{Test: test, Then: literal(i + 1)})
	}
	return s.formula(bind.Term{X: choice})
}

func literal(n int) syntax.Expr {
	return &syntax.Literal{Kind: syntax.IntegerLiteral, Text: strconv.Itoa(n)}
}

func (s *scope) set(x *syntax.Set) step { return s.assign(s.target(x, x.Variable), x.Value) }

func (s *scope) assign(v *variable, x syntax.Expr) step {
	m := s.formula(bind.Term{X: x, To: &v.Column})
	return func(f *frame) error {
		if n, ok := m.integer(f); ok {
			f.setInteger(v.slot, n)
			return nil
		}
		value, err := m.value(f)
		if err == nil {
			f.values[v.slot] = value
		}
		return err
	}
}
