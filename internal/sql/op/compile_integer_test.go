package op

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

func TestIntegerProgramsAgreeWithPrograms(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	variables := []*plan.Column{{}, {}}
	numbers := rapid.OneOf(rapid.Int64Range(-3, 3), rapid.SampledFrom([]int64{127, -128, math.MaxInt32, math.MaxInt64, math.MinInt64}))
	type binaryOp = func(a, b plan.Expr) plan.Expr
	var draw func(t *rapid.T, depth int) plan.Expr
	draw = func(t *rapid.T, depth int) plan.Expr {
		pair := func(ops ...binaryOp) plan.Expr {
			return rapid.SampledFrom(ops).Draw(t, "op")(draw(t, depth-1), draw(t, depth-1))
		}
		switch rapid.IntRange(0, min(1+depth*3, 4)).Draw(t, "form") {
		case 0:
			return Int(numbers.Draw(t, "constant"))
		case 1:
			return rapid.SampledFrom(variables).Draw(t, "variable")
		case 2:
			return pair(Add, Sub, Mul, Quo, Mod)
		case 3:
			return Cast(draw(t, depth-1), types.Of(rapid.SampledFrom([]types.Kind{types.ByteInt, types.Integer}).Draw(t, "type")))
		}
		return If(Or(pair(Eq, Lt, Gt), And(pair(Ne, Le), pair(Ge))), draw(t, depth-1), draw(t, depth-1))
	}
	rapid.Check(t, func(t *rapid.T) {
		e, values := draw(t, 3), []types.Value{new(Register(numbers.Draw(t, "a"))), nil}
		if rapid.Bool().Draw(t, "known") {
			values[1] = numbers.Draw(t, "b")
		}
		// An IntegerProgram reads no locals, so this Program does without one.
		local := e
		for i, variable := range variables {
			local = &plan.Let{Var: variable, Value: &plan.Const{Value: Content(values[i])}, Body: local}
		}
		program, _ := Compile(local, nil, nil)
		want, err := program(nil)
		if got, ok := CompileInteger(e, variables).Run(values); ok && (err != nil || want != got) {
			t.Fatalf("got %d, want %v and %v", got, want, err)
		}
		program, _ = Compile(e, variables, nil)
		if got, failure := program(values); got != want || (failure == nil) != (err == nil) {
			t.Fatalf("got %v and %v, want %v and %v", got, failure, want, err)
		}
	})
}

func TestARepeatedPartIsComputedOnceInEachRun(t *testing.T) {
	calls, variable := 0, &plan.Column{}
	counted := unary("", func(s string) string { calls++; return s })
	program, _ := Compile(Let(counted(variable), func(x plan.Expr) plan.Expr { return Concat(x, x) }), []*plan.Column{variable}, nil)
	for i, text := range []string{"a", "b"} {
		if got, err := program([]types.Value{text}); got != text+text || calls != i+1 {
			t.Errorf("got %v and %v after %d calls", got, err, calls)
		}
	}
}
