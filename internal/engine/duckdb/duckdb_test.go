package duckdb_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/cockroachdb/apd/v3"

	"terrarium/internal/engine"
	"terrarium/internal/engine/duckdb"
	"terrarium/internal/engine/enginetest"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

var integer = []types.Type{types.Of(types.Integer)}

func TestValuesComeBackUnchanged(t *testing.T) {
	tiny, _, _ := apd.NewFromString("-0.12345678901234567890123456789012345678")
	conn := enginetest.Connect(t)
	for _, c := range []struct {
		t types.Type
		v types.Value
	}{
		{types.Of(types.BigInt), int64(-1 << 63)},
		{types.Of(types.ByteInt), int64(-128)},
		{types.DecimalOf(38, 38), tiny},
		{types.DecimalOf(4, 2), apd.New(1250, -2)},
		{types.Of(types.Float), 1e-300},
		{types.VarCharOf(30), "it's\x00; -- \\ $1 żółw\u00a0"},
		{types.VarByteOf(3), []byte{0, '\'', 0xff}},
		{types.Of(types.Date), types.MinDate},
		{types.TimeOf(6), types.Clock(86399999999)},
		{types.TimestampOf(6), types.Instant(-1)},
		{types.TimestampOf(6).Zoned(), types.Pair{A: types.Instant(5), B: int64(-330)}},
		{types.PeriodOf(types.Of(types.Date)), types.Pair{A: types.Days(1), B: types.Days(2)}},
	} {
		// More rows than one chunk holds, so that slices of a batch are met.
		rows := slices.Repeat([][]types.Value{{c.v}, {nil}, {c.v}}, 1500)
		stored, err := conn.Evaluate([]types.Type{c.t}, rows, func(x []plan.Expr) plan.Expr { return x[0] })
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range rows {
			if fmt.Sprint(stored[i]) != fmt.Sprint(row[0]) {
				t.Fatalf("%v stored in row %d: got %v, want %v", c.t, i, stored[i], row[0])
			}
		}
		spelt, err := conn.Evaluate(integer, [][]types.Value{{nil}}, func([]plan.Expr) plan.Expr { return op.Const(c.v, c.t) })
		if err != nil || fmt.Sprint(spelt[0]) != fmt.Sprint(c.v) {
			t.Errorf("%v as a constant: %v, %v", c.t, spelt, err)
		}
	}
}

func TestFailuresHaveTeradataNumbers(t *testing.T) {
	conn := enginetest.Connect(t)
	raised := sqlerr.BadCharacterInColumn.New("it's\nt.c")
	for want, build := range map[*sqlerr.Error]func(x plan.Expr) plan.Expr{
		sqlerr.NumericOverflow.New(): func(x plan.Expr) plan.Expr { return op.Mul(x, x) },
		sqlerr.NumericOverflow.New(): func(x plan.Expr) plan.Expr { return op.Cast(x, types.Of(types.ByteInt)) },
		raised:                       func(x plan.Expr) plan.Expr { return op.If(op.IsNull(x), x, op.Fail(raised)) },
	} {
		// The bad row comes late, when the result is already streaming.
		rows := append(slices.Repeat([][]types.Value{{nil}}, 400_000), []types.Value{int64(1 << 20)})
		_, err := conn.Evaluate(integer, rows, func(x []plan.Expr) plan.Expr { return build(x[0]) })
		if !reflect.DeepEqual(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestOnlyNoticesThatAreReachedAreReported(t *testing.T) {
	conn := enginetest.Connect(t)
	values, err := conn.Evaluate(integer, [][]types.Value{{int64(1)}, {int64(1)}}, func(x []plan.Expr) plan.Expr {
		return op.If(op.Eq(x[0], op.Int(1)), &plan.Notice{Text: "one", Value: x[0]}, &plan.Notice{Text: "other", Value: x[0]})
	})
	if notices := conn.Notices(); err != nil || values[1] != int64(1) || !slices.Equal(notices, []string{"one"}) {
		t.Errorf("got %v with notices %q, %v", values, notices, err)
	}
}

func TestCancellingStopsAQueryAndKeepsTheConnection(t *testing.T) {
	conn := enginetest.Connect(t)
	numbers := func() plan.Source {
		return &plan.Unnest{List: op.Range(op.Int(0), op.Int(100_000)), Element: &plan.Column{}, Position: &plan.Column{}}
	}
	endless := &plan.Select{From: &plan.Join{Kind: plan.Cross, Left: numbers(), Right: &plan.Join{Kind: plan.Cross, Left: numbers(), Right: numbers()}}}
	endless.Add("total", op.Sum(op.Random()))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := conn.Query(ctx, endless, func(arrow.RecordBatch) error { return nil }); !sqlerr.Is(err, sqlerr.Cancelled) {
		t.Errorf("got %v", err)
	}
	if rows, err := conn.Rows(&plan.Select{}); err != nil || len(rows) != 1 {
		t.Errorf("afterwards: %v, %v", rows, err)
	}
}

func TestCatalogRecordsLast(t *testing.T) {
	path := filepath.Join(t.TempDir(), "warehouse.duckdb")
	var stored engine.Records
	for _, changes := range []engine.Records{{"a": "1", "b": "2", "it's": "3"}, {"a": "", "b": "4"}, nil} {
		db := must(duckdb.Open(path))
		stored = must(db.Records(t.Context()))
		conn := must(db.Connect())
		if err := conn.Begin(); err != nil {
			t.Fatal(err)
		}
		if err := conn.Commit(changes); err != nil {
			t.Fatal(err)
		}
		conn.Close()
		db.Close()
	}
	if want := (engine.Records{"b": "4", "it's": "3"}); !maps.Equal(stored, want) {
		t.Errorf("got %v, want %v", stored, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The emitter never writes such SQL, but if it did the engine would still refuse.
func TestTheEngineReachesNoFile(t *testing.T) {
	conn := enginetest.Connect(t)
	ask := func(sql string) error {
		block := &plan.Select{}
		block.Add("n", &plan.Call{Op: &plan.Op{SQL: sql}})
		return conn.Query(t.Context(), block, func(arrow.RecordBatch) error { return nil })
	}
	if err := ask("CASE WHEN current_setting('lock_configuration') THEN 1 ELSE error('unlocked') END"); err != nil {
		t.Error(err)
	}
	for _, function := range []string{"read_text('duckdb.go')", "read_csv('duckdb.go')", "glob('*')"} {
		if ask("(SELECT count(*) FROM "+function+")") == nil {
			t.Errorf("%s was run", function)
		}
	}
}

func TestOutdatedRecordsStayGoneWhenTheLogIsTidied(t *testing.T) {
	db := enginetest.Open(t)
	conn, want := must(db.Connect()), engine.Records{}
	defer conn.Close()
	for round := range 5 {
		changes := engine.Records{}
		for key := round; key < 900; key++ {
			changes[fmt.Sprint(key)] = strings.Repeat("x", (key+round)%3)
		}
		if err := errors.Join(conn.Begin(), conn.Commit(changes)); err != nil {
			t.Fatal(err)
		}
		maps.Copy(want, changes)
		maps.DeleteFunc(want, func(_, record string) bool { return record == "" })
		if got := must(db.Records(t.Context())); !maps.Equal(got, want) {
			t.Fatalf("round %d left %d records, not %d", round, len(got), len(want))
		}
	}
}
