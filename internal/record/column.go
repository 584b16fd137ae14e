package record

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"terrarium/internal/charset"
	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

// column gathers one field of many records straight into the buffers of an Arrow array. Unlike
// Arrow's builders, it can take back the start of a row that turns out bad.
type column struct {
	layout    *Layout
	field     *Field
	charset   *charset.Set
	convert   func(cell []byte) error
	travelsAs types.Type
	// verbatim is the length up to which a cell needs no converting.
	verbatim int
	// widened is set once text has grown on its way to UTF-8.
	widened bool

	valid []byte
	data  []byte
	// size is the bytes of each value in data. If they vary it is 0, and offsets parts them.
	size    int
	offsets []int32
	// values stands in for data in the rare types that are read one value at a time.
	values []types.Value
}

// newColumn is told whether the records are all ASCII, which is quicker to find out than for each cell.
func (l *Layout) newColumn(field *Field, records Records, ascii bool) *column {
	c := &column{layout: l, field: field, charset: l.charset(), valid: make([]byte, (records.Len()+7)/8)}
	if l.isLines() {
		c.charset = c.charset.Narrow()
	}
	c.convert, c.travelsAs = l.converter(c)
	if ascii && c.charset != charset.UTF16 && field.Type.Kind == types.VarChar && !field.Deferred {
		c.verbatim = field.Type.Length
	}
	if fixed, ok := columnar.ArrowType(c.travelsAs).(arrow.FixedWidthDataType); ok {
		c.size = fixed.Bytes()
		c.data = make([]byte, 0, c.size*records.Len())
	} else if records.Len() > 0 {
		c.offsets = make([]int32, 1, records.Len()+1)
		c.data = make([]byte, 0, min(2*len(records.bytes())/len(l.Fields), field.Type.Length*records.Len()))
	}
	return c
}

func (c *column) add(cell []byte, row int) error {
	bitutil.SetBitTo(c.valid, row, cell != nil)
	switch {
	case cell == nil:
		c.data = append(c.data, make([]byte, c.size)...)
	case 0 < len(cell) && len(cell) <= c.verbatim:
		c.data = append(c.data, cell...)
	default:
		if err := c.convert(cell); err != nil {
			return err
		}
	}
	if c.size == 0 {
		c.offsets = append(c.offsets, int32(len(c.data)))
	}
	return nil
}

// valueAdder converts cells by way of types.Value.
func (c *column) valueAdder(decode func([]byte, types.Type) (types.Value, bool)) func([]byte) error {
	c.values = []types.Value{}
	return func(cell []byte) error {
		value, ok := decode(cell, c.field.Type)
		if !ok {
			return fmt.Errorf("holds no %s", c.field.Type)
		}
		c.values = append(c.values, value)
		return nil
	}
}

func (c *column) truncate(rows int) {
	switch {
	case c.values != nil:
		c.values = c.values[:bitutil.CountSetBits(c.valid, 0, rows)]
	case c.size > 0:
		c.data = c.data[:rows*c.size]
	default:
		c.offsets = c.offsets[:rows+1]
		c.data = c.data[:c.offsets[rows]]
	}
}

func (c *column) array(rows int) arrow.Array {
	dataType := columnar.ArrowType(c.travelsAs)
	if c.values != nil || rows == 0 {
		return c.build(dataType, rows)
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(c.valid)}
	if c.size == 0 {
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(c.offsets)))
	}
	buffers = append(buffers, memory.NewBufferBytes(c.data))
	nulls := rows - bitutil.CountSetBits(c.valid, 0, rows)
	return array.MakeFromData(array.NewData(dataType, rows, buffers, nil, nulls, 0))
}

func (c *column) build(dataType arrow.DataType, rows int) arrow.Array {
	builder, values := array.NewBuilder(memory.DefaultAllocator, dataType), c.values
	for row := range rows {
		if bitutil.BitIsSet(c.valid, row) {
			columnar.AppendValue(builder, values[0])
			values = values[1:]
		} else {
			builder.AppendNull()
		}
	}
	return builder.NewArray()
}
