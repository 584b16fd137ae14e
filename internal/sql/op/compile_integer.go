package op

import (
	"math"
	"slices"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Register holds an integer variable, so that a loop can change it without allocating. A program takes
// a *Register for the value in it.
type Register int64

// Content returns the value of a variable, which may be in a Register.
func Content(variable types.Value) types.Value {
	if register, ok := variable.(*Register); ok {
		return int64(*register)
	}
	return variable
}

// IntegerProgram is a quicker Program for integers alone, in which a condition is 1 or 0.
// Calls take most of its time, so it is a tree and not closures, and a leaf or a cast needs none.
type IntegerProgram struct {
	step step
	// n is a constant, or the position of a variable.
	n int64
	// a and b are operands, or the results that test chooses between.
	a, b, test *IntegerProgram
	// The result, unless it is a leaf's, must lie in this range.
	least, greatest int64
}

type step uint8

const (
	constantStep step = iota + 1
	variableStep
	branchStep
	addStep
	subStep
	mulStep
	modStep
	quoStep
	eqStep // From here on they are conditions.
	neStep
	ltStep
	leStep
	gtStep
	geStep
	andStep
	orStep
)

var binarySteps = map[*plan.Op]step{
	primitive(Add): addStep, primitive(Sub): subStep, primitive(Mul): mulStep, primitive(Mod): modStep, primitive(Quo): quoStep,
	primitive(Eq): eqStep, primitive(Ne): neStep, primitive(Lt): ltStep, primitive(Le): leStep, primitive(Gt): gtStep, primitive(Ge): geStep,
	and: andStep, or: orStep,
}

func primitive(apply func(a, b plan.Expr) plan.Expr) *plan.Op {
	return apply(&plan.Column{}, &plan.Column{}).(*plan.Call).Op
}

// CompileInteger makes an IntegerProgram of e, whose values match variables by position.
// It returns nil if e always needs more than integers.
func CompileInteger(e plan.Expr, variables []*plan.Column) *IntegerProgram {
	compile := func(e plan.Expr) *IntegerProgram { return CompileInteger(e, variables) }
	switch e := e.(type) {
	case *plan.Const:
		if n, ok := e.Value.(int64); ok {
			return &IntegerProgram{step: constantStep, n: n}
		}
	case *plan.Column:
		if i := slices.Index(variables, e); i >= 0 {
			return &IntegerProgram{step: variableStep, n: int64(i)}
		}
	case *plan.Case:
		return branch(compile(e.Whens[0].If), compile(e.Whens[0].Then), compile(Case(e.Whens[1:], e.Else)))
	case *plan.Call:
		if isIntegerCast(e) {
			return compile(e.Args[0]).within(e.Type.Range())
		}
		if step := binarySteps[e.Op]; step != 0 && len(e.Args) == 2 {
			if a, b := compile(e.Args[0]), compile(e.Args[1]); a != nil && b != nil {
				return step.of(a, b)
			}
		}
	}
	return nil
}

func isIntegerCast(call *plan.Call) bool {
	return (call.Op == cast || call.Op == typed || call.Op == narrow) && call.Type.IsInteger()
}

func (s step) of(a, b *IntegerProgram) *IntegerProgram {
	return &IntegerProgram{step: s, a: a, b: b, least: math.MinInt64, greatest: math.MaxInt64}
}

func branch(test, then, otherwise *IntegerProgram) *IntegerProgram {
	if test == nil || then.is(1) && otherwise.is(0) {
		return test
	}
	p := branchStep.of(then, otherwise)
	p.test = test
	return p
}

func (p *IntegerProgram) is(n int64) bool { return p != nil && p.step == constantStep && p.n == n }

func (p *IntegerProgram) within(least, greatest int64) *IntegerProgram {
	if p == nil {
		return nil
	}
	if p.step <= variableStep {
		p = addStep.of(p, &IntegerProgram{step: constantStep})
	}
	p.least, p.greatest = max(p.least, least), min(p.greatest, greatest)
	return p
}

// Run reports false if p is nil, or meets a null, an overflow or any value but an integer.
// The Program then has the answer.
func (p *IntegerProgram) Run(values []types.Value) (n int64, ok bool) {
	switch {
	case p == nil:
		return 0, false
	case p.step <= variableStep:
		return p.leaf(values)
	case p.step == branchStep:
		return p.choose(values)
	}
	a, ok := p.a.leaf(values)
	if !ok {
		if a, ok = p.a.Run(values); !ok {
			return 0, false
		}
	}
	b, ok := p.b.leaf(values)
	if !ok {
		if b, ok = p.b.Run(values); !ok {
			return 0, false
		}
	}
	switch p.step {
	case addStep:
		n, ok = addInts(a, b)
	case subStep:
		n, ok = subInts(a, b)
	case mulStep:
		n, ok = mulInts(a, b)
	case modStep:
		n, ok = modInts(a, b)
	case quoStep:
		n, ok = quoInts(a, b)
	case eqStep:
		n = bit(a == b)
	case neStep:
		n = bit(a != b)
	case ltStep:
		n = bit(a < b)
	case leStep:
		n = bit(a <= b)
	case gtStep:
		n = bit(a > b)
	case geStep:
		n = bit(a >= b)
	case andStep:
		n = a & b
	case orStep:
		n = a | b
	}
	return n, ok && p.allows(n)
}

func (p *IntegerProgram) allows(n int64) bool { return p.least <= n && n <= p.greatest }

func (p *IntegerProgram) choose(values []types.Value) (int64, bool) {
	met, known := p.test.Run(values)
	chosen := p.a
	if met == 0 {
		chosen = p.b
	}
	n, ok := chosen.Run(values)
	return n, known && ok && p.allows(n)
}

func (p *IntegerProgram) leaf(values []types.Value) (int64, bool) {
	if p.step != variableStep {
		return p.n, p.step == constantStep
	}
	if register, ok := values[p.n].(*Register); ok {
		return int64(*register), true
	}
	n, ok := values[p.n].(int64)
	return n, ok
}
