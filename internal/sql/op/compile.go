package op

import (
	"cmp"
	"slices"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// Program computes an expression in Go from the values of its variables. It keeps scratch space,
// so only one goroutine may run it at a time.
type Program func(values []types.Value) (types.Value, error)

// Compile makes a Program of e, whose values match variables by position. The program passes each
// notice that it meets to notify. Compile reports false if only an engine can evaluate e.
func Compile(e plan.Expr, variables []*plan.Column, notify func(text string)) (Program, bool) {
	c := &compiler{variables: variables, locals: map[*plan.Column]*types.Value{}, notify: notify, repeated: repeatedIn(e)}
	program := c.expr(e)
	return func(values []types.Value) (types.Value, error) {
		c.round++
		return program(values)
	}, !c.needsEngine
}

type compiler struct {
	variables   []*plan.Column
	locals      map[*plan.Column]*types.Value
	notify      func(string)
	needsEngine bool
	// repeated has the parts that occur more than once, with their programs once they are compiled.
	repeated map[plan.Expr]Program
	// round rises whenever a variable or a local may have changed.
	round uint64
}

// repeatedIn finds what Let has repeated, which an engine computes only once too.
func repeatedIn(e plan.Expr) map[plan.Expr]Program {
	seen, repeated := map[plan.Expr]bool{}, map[plan.Expr]Program{}
	plan.Rewriter(func(e plan.Expr) plan.Expr {
		if !seen[e] {
			seen[e] = plan.Is[*plan.Call](e) || plan.Is[*plan.Case](e)
			return nil
		}
		if isCheap(e) {
			repeated[e] = nil
		}
		return e
	}).Expr(e)
	return repeated
}

func (c *compiler) expr(e plan.Expr) Program {
	program, repeated := c.repeated[e]
	if !repeated {
		return c.node(e)
	}
	if program == nil {
		program = c.oncePerRound(c.node(e))
		c.repeated[e] = program
	}
	return program
}

func (c *compiler) oncePerRound(program Program) Program {
	var value types.Value
	var err error
	var round uint64
	return func(values []types.Value) (types.Value, error) {
		if round != c.round {
			value, err = program(values)
			round = c.round
		}
		return value, err
	}
}

func (c *compiler) node(e plan.Expr) Program {
	switch e := e.(type) {
	case *plan.Const:
		return func([]types.Value) (types.Value, error) { return e.Value, nil }
	case *plan.Fail:
		return func([]types.Value) (types.Value, error) { return nil, e.Err }
	case *plan.Column:
		return c.column(e)
	case *plan.Call:
		return c.onIntegers(e, c.call(e))
	case *plan.Case:
		return c.branches(e)
	case *plan.Let:
		return c.let(e)
	case *plan.Notice:
		value := c.expr(e.Value)
		return func(values []types.Value) (types.Value, error) {
			c.notify(e.Text)
			return value(values)
		}
	}
	c.needsEngine = true
	return nil
}

func (c *compiler) column(column *plan.Column) Program {
	if local := c.locals[column]; local != nil {
		return func([]types.Value) (types.Value, error) { return *local, nil }
	}
	i := slices.Index(c.variables, column)
	c.needsEngine = c.needsEngine || i < 0
	return func(values []types.Value) (types.Value, error) { return Content(values[i]), nil }
}

func (c *compiler) let(let *plan.Let) Program {
	value, local := c.expr(let.Value), cmp.Or(c.locals[let.Var], new(types.Value))
	c.locals[let.Var] = local
	body := c.expr(let.Body)
	return func(values []types.Value) (_ types.Value, err error) {
		if *local, err = value(values); err != nil {
			return nil, err
		}
		c.round++
		return body(values)
	}
}

func (c *compiler) branches(e *plan.Case) Program {
	var conditions, results []Program
	for _, when := range e.Whens {
		conditions, results = append(conditions, c.expr(when.If)), append(results, c.expr(when.Then))
	}
	otherwise := c.expr(Case(nil, e.Else))
	return func(values []types.Value) (types.Value, error) {
		for i, condition := range conditions {
			met, err := condition(values)
			if err != nil {
				return nil, err
			}
			if met == true {
				return results[i](values)
			}
		}
		return otherwise(values)
	}
}

// onIntegers tries an IntegerProgram first, which boxes no value on the way.
func (c *compiler) onIntegers(call *plan.Call, program Program) Program {
	isTest := binarySteps[call.Op] >= eqStep
	if !isTest && !isIntegerCast(call) || !isCheap(call) {
		return program
	}
	quick := CompileInteger(call, c.variables)
	if quick == nil {
		return program
	}
	return func(values []types.Value) (types.Value, error) {
		switch n, ok := quick.Run(values); {
		case !ok:
			return program(values)
		case isTest:
			return n != 0, nil
		default:
			return n, nil
		}
	}
}

func (c *compiler) call(call *plan.Call) Program {
	args := make([]Program, len(call.Args))
	for i, arg := range call.Args {
		args[i] = c.expr(arg)
	}
	switch call.Op {
	case and:
		return connective(args, false)
	case or:
		return connective(args, true)
	case coalesce:
		return firstValue(args)
	}
	c.needsEngine = c.needsEngine || call.Op.Eval == nil
	scratch := make([]types.Value, len(args))
	return func(values []types.Value) (_ types.Value, err error) {
		for i, arg := range args {
			if scratch[i], err = arg(values); err != nil {
				return nil, err
			}
		}
		return evaluate(call.Op, scratch, &call.Type)
	}
}

func connective(conditions []Program, decisive bool) Program {
	return func(values []types.Value) (types.Value, error) {
		var result types.Value = !decisive
		for _, condition := range conditions {
			value, err := condition(values)
			if err != nil || value == decisive {
				return value, err
			}
			if value == nil {
				result = nil
			}
		}
		return result, nil
	}
}

func firstValue(args []Program) Program {
	return func(values []types.Value) (types.Value, error) {
		for _, arg := range args {
			if value, err := arg(values); err != nil || value != nil {
				return value, err
			}
		}
		return nil, nil
	}
}
