package columnar

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"terrarium/internal/sql/types"
)

// GroupRows is how many rows DuckDB stores together. It compresses batches of just so many side by
// side, and any rest on one thread.
const GroupRows = 122_880

// Pile gathers small batches into a large one. Its zero value is empty.
type Pile struct {
	Rows    int64
	Bytes   int
	Batches []arrow.RecordBatch
}

// Add keeps a batch until Take or Release.
func (p *Pile) Add(batch arrow.RecordBatch) {
	batch.Retain()
	p.Batches, p.Rows = append(p.Batches, batch), p.Rows+batch.NumRows()
	p.Bytes += Size(batch)
}

// Take empties the pile into one batch, whose memory is the garbage collector's.
func (p *Pile) Take(schema *arrow.Schema) (_ arrow.RecordBatch, err error) {
	defer p.Release()
	columns, pieces := make([]arrow.Array, schema.NumFields()), make([]arrow.Array, len(p.Batches))
	for i := range columns {
		for at, batch := range p.Batches {
			pieces[at] = batch.Column(i)
		}
		if columns[i], err = array.Concatenate(pieces, memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return array.NewRecordBatch(schema, columns, p.Rows), nil
}

// Release empties the pile.
func (p *Pile) Release() {
	for _, batch := range p.Batches {
		batch.Release()
	}
	*p = Pile{}
}

// Fits reports whether a batch has the Arrow form of these columns.
func Fits(batch arrow.RecordBatch, columns []types.Column) bool {
	return slices.EqualFunc(batch.Columns(), columns, func(values arrow.Array, column types.Column) bool {
		return arrow.TypeEqual(values.DataType(), ArrowType(column.Type))
	})
}
