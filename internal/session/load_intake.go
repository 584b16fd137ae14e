package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"terrarium/internal/charset"
	"terrarium/internal/protocol"
	"terrarium/internal/record"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// intake is an import in progress.
type intake struct {
	*bind.Intake
	protocol.Import
	schema *arrow.Schema
	stage  stage
	// written counts all the rows, and staged those that are not yet converted.
	written, staged int64
}

func (l *bulkLoad) Import(ctx context.Context, in protocol.Import) error {
	return l.guard(func() error {
		if err := l.flush(ctx); err != nil {
			return err
		}
		l.report.Applied, l.report.Rejects, l.report.Notices = 0, nil, nil
		bound, program, err := l.loader.Import(in)
		if _, err := l.perform(ctx, program, err); err != nil {
			return err
		}
		columns := append(slices.Clip(in.Columns), types.Column{Type: types.Of(types.BigInt)})
		l.intake = &intake{Intake: bound, Import: in, schema: columnar.Schema(columns)}
		return nil
	})
}

func (l *bulkLoad) Write(ctx context.Context, rows arrow.RecordBatch, numbers []int64) error {
	return l.guard(func() error {
		in := l.intake
		if in == nil {
			return sqlerr.InvalidLoad.New("rows came before their import")
		}
		numbered, err := in.numbered(rows, numbers)
		for start := int64(0); err == nil && start < rows.NumRows(); {
			if err := l.makeRoom(ctx); err != nil {
				return err
			}
			count := min(in.stage.room(), rows.NumRows()-start)
			err = in.stage.add(numbered.NewSlice(start, start+count))
			start, in.written, in.staged, l.report.Rows = start+count, in.written+count, in.staged+count, l.report.Rows+count
		}
		return err
	})
}

// numbered returns the rows with a further column of their numbers.
func (in *intake) numbered(rows arrow.RecordBatch, numbers []int64) (arrow.RecordBatch, error) {
	if numbers == nil {
		numbers = make([]int64, rows.NumRows())
		for i := range numbers {
			numbers[i] = in.written + int64(i) + 1
		}
	}
	columns := append(slices.Clip(rows.Columns()), columnar.BigInts(numbers))
	fits := func(values arrow.Array, field arrow.Field) bool {
		return arrow.TypeEqual(values.DataType(), field.Type) && int64(values.Len()) == rows.NumRows()
	}
	if !slices.EqualFunc(columns, in.schema.Fields(), fits) {
		return nil, sqlerr.InvalidLoad.New("the rows do not have the columns of their import")
	}
	return array.NewRecordBatch(in.schema, columns, rows.NumRows()), nil
}

// makeRoom empties a full stage. A cluster only gathers its rows, and converts a whole import at once.
func (l *bulkLoad) makeRoom(ctx context.Context) error {
	switch in := l.intake; {
	case !in.stage.isFull(l.warehouse.options.Memory):
		return nil
	case l.cluster != nil:
		return l.write(ctx, func(context.Context) error { return l.cluster.Gather(in.Stage, in.stage.take()) })
	}
	return l.convert(ctx)
}

// lendStage makes the stage of some rows, or drops it. A load that is alone is never replayed, so its rows
// need not be logged.
func (l *bulkLoad) lendStage(ctx context.Context, rows []arrow.RecordBatch) error {
	if l.alone || l.cluster != nil {
		l.tx.unrepeatable = true
		return l.conn.Lend(l.intake.Stage, rows)
	}
	return l.lend(ctx, l.intake.Stage, rows)
}

func (l *bulkLoad) Flush(ctx context.Context) error {
	return l.guard(func() error { return l.flush(ctx) })
}

func (l *bulkLoad) flush(ctx context.Context) (err error) {
	if l.intake != nil && l.intake.staged > 0 {
		err = l.convert(ctx)
	}
	l.intake = nil
	return err
}

// convert empties the stage. It looks for rejects only if an action has left out some rows.
func (l *bulkLoad) convert(ctx context.Context) error {
	in := l.intake
	if err := l.lendStage(ctx, in.stage.take()); err != nil {
		return err
	}
	for _, action := range in.Actions {
		accepted, err := l.perform(ctx, action.Accept, nil)
		if err == nil && accepted.Count < in.staged {
			err = l.reject(ctx, action)
		}
		if err != nil {
			return err
		}
		target := &l.report.Targets[action.Target]
		if l.atLimit(target) {
			return cmp.Or[error](l.fail(ctx), sqlerr.ErrorLimit.New(in.ErrorLimit, target.ErrorTable1))
		}
		if l.report.Applied += accepted.Count; action.Direct {
			target.Inserted += accepted.Count
		}
	}
	in.staged = 0
	return l.lendStage(ctx, nil)
}

func (l *bulkLoad) atLimit(target *protocol.TargetReport) bool {
	return l.intake.ErrorLimit > 0 && target.Errors1 >= l.intake.ErrorLimit
}

// reject puts the stage's bad rows in the first error table, each with its record in binary form.
func (l *bulkLoad) reject(ctx context.Context, action *bind.Action) error {
	result, err := l.perform(ctx, action.Rejects, nil)
	if err != nil {
		return err
	}
	for batch, err := range protocol.Drain(result.Rows) {
		if err == nil {
			err = l.rejectBatch(ctx, action, batch)
		}
		if err != nil || l.atLimit(&l.report.Targets[action.Target]) {
			return err
		}
	}
	return nil
}

func (l *bulkLoad) rejectBatch(ctx context.Context, action *bind.Action, batch arrow.RecordBatch) error {
	in, target, table := l.intake, &l.report.Targets[action.Target], l.loader.ErrorTable(action.Target)
	set, _ := charset.Lookup(cmp.Or(in.Charset, charset.UTF8.Name))
	encode := record.Layout{Fields: record.FieldsOf(in.Columns), Charset: set, Indicators: true}.Encoder(batch)
	numbers, faults := batch.Column(len(in.Columns)).(*array.Int64), batch.Column(len(in.Columns)+1).(*array.Int32)
	var rows [][]types.Value
	for row := 0; row < numbers.Len() && !l.atLimit(target); row++ {
		reject := action.Reject(numbers.Value(row), int64(faults.Value(row)))
		if table == nil || reject.Code == sqlerr.RightTruncation && !l.info.Lossy {
			return in.refusal(reject, target)
		}
		parcel, _ := encode(nil, row) // A record too long for the binary form is listed without it.
		rows = append(rows, action.ErrorRow(reject, parcel))
		if target.Errors1++; len(l.report.Rejects) < protocol.MostRejects {
			l.report.Rejects = append(l.report.Rejects, reject)
		}
	}
	if rows == nil {
		return nil
	}
	errorRows := columnar.BatchOf(table.Described(), rows...)
	if err := l.rejects[action.Target].Add(errorRows); err != nil {
		return err
	}
	return l.load(ctx, table.Stored(), errorRows)
}

// refusal is the error of a row that ends the whole load.
func (in *intake) refusal(reject protocol.Reject, target *protocol.TargetReport) error {
	place, column := fmt.Sprintf("Row %d", reject.Row), target.Table.String()+"."+reject.Column
	if in.Source != "" {
		place = fmt.Sprintf("%s, record %d", in.Source, reject.Row)
	}
	if reject.Code != sqlerr.RightTruncation {
		return sqlerr.RowRefused.New(place, fmt.Sprintf("it has error %d in %s", reject.Code, column))
	}
	if i := slices.IndexFunc(target.Columns, func(c types.Column) bool { return c.Name == reject.Column }); i >= 0 {
		column += ", which is " + target.Columns[i].Type.String()
	}
	return sqlerr.RowRefused.New(place, "a value is too long for column "+column)
}
