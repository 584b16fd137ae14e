package record

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"terrarium/internal/charset"
	"terrarium/internal/protocol"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

// Batch is the rows of a run of records. What a file holds as text is VARCHAR here, whatever its
// field's type, and the session converts it.
type Batch struct {
	protocol.Batch
	// Sources gives each row's index among the records.
	Sources []int
	// Rejects are the records that gave no row, in order.
	Rejects []Reject
	// HighBytes reports that an ASCII session took bytes above 127 for characters.
	HighBytes bool
}

// Reject is a record that does not fit the layout.
type Reject struct {
	// Source is its index among the records.
	Source int
	Err    *Error
}

// Decode turns records into rows. The layout must pass Check. Several goroutines may call it at once.
func (l Layout) Decode(records Records) Batch {
	batch := Batch{Sources: make([]int, 0, records.Len())}
	columns := make([]*column, len(l.Fields))
	ascii := records.Len() > 0 && charset.IsASCII(records.bytes())
	for i := range columns {
		columns[i] = l.newColumn(&l.Fields[i], records, ascii)
	}
	split := l.fieldSplitter()
	var cells [][]byte
	for i := range records.Len() {
		var err error
		if cells, err = split(cells[:0], records.Raw(i)); err == nil {
			err = l.addRow(columns, cells, len(batch.Sources))
		}
		if err != nil {
			batch.Rejects = append(batch.Rejects, Reject{i, &Error{records.File, records.Number(i), err}})
		} else {
			batch.Sources = append(batch.Sources, i)
		}
	}
	arrays := make([]arrow.Array, len(columns))
	for i, c := range columns {
		arrays[i] = c.array(len(batch.Sources))
		batch.Columns = append(batch.Columns, types.Column{Name: c.field.Name, Type: c.travelsAs})
		batch.HighBytes = batch.HighBytes || c.widened && l.charset() == charset.ASCII
	}
	batch.Rows = array.NewRecordBatch(columnar.Schema(batch.Columns), arrays, int64(len(batch.Sources)))
	return batch
}

// addRow adds a cell to each column, or to none.
func (l *Layout) addRow(columns []*column, cells [][]byte, row int) error {
	if len(cells) < len(columns) && !l.MissingFields || len(cells) > len(columns) && !l.ExtraFields {
		return fmt.Errorf("it has %d fields, but %d are defined", len(cells), len(columns))
	}
	for i, c := range columns {
		var cell []byte
		if i < len(cells) {
			cell = cells[i]
		}
		if err := c.add(cell, row); err != nil {
			for _, c := range columns[:i+1] {
				c.truncate(row)
			}
			return fmt.Errorf("field %s %w", c.field.Name, err)
		}
	}
	return nil
}
