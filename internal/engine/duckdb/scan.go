package duckdb

import (
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow/bitutil"
	duck "github.com/duckdb/duckdb-go-bindings"

	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// text is a duckdb_string_t. What it has no room for, it points at after four bytes.
type text struct {
	length uint32
	room   [12]byte
}

func (t *text) view() string {
	if int(t.length) <= len(t.room) {
		return unsafe.String(&t.room[0], t.length)
	}
	return unsafe.String(*(**byte)(unsafe.Pointer(&t.room[4])), t.length)
}

// scan calls a function on DuckDB's own vectors, as converting them would cost more than it does.
func scan(f *plan.Signature, input duck.DataChunk, output duck.Vector) {
	rows := int(duck.DataChunkGetSize(input))
	if rows == 0 {
		return
	}
	if f.Result.Kind == types.Date {
		scanInto(valuesOf[int32](output, rows), f, input, output)
	} else {
		scanInto(valuesOf[int64](output, rows), f, input, output)
	}
}

func scanInto[Word int32 | int64](words []Word, f *plan.Signature, input duck.DataChunk, output duck.Vector) {
	source, layout := duck.DataChunkGetVector(input, 0), valuesOf[text](duck.DataChunkGetVector(input, 1), 1)[0].view()
	duck.VectorEnsureValidityWritable(output)
	texts, given, read := valuesOf[text](source, len(words)), validityOf(source, len(words)), validityOf(output, len(words))
	for row := range words {
		var word int64
		ok := given == nil || bitutil.BitIsSet(given, row)
		if ok {
			word, ok = f.Scan(texts[row].view(), layout)
		}
		if words[row] = Word(word); !ok {
			bitutil.ClearBit(read, row)
		}
	}
}

func valuesOf[T any](vector duck.Vector, rows int) []T {
	return unsafe.Slice((*T)(duck.VectorGetData(vector)), rows)
}

// validityOf has a bit set for each row that is not null. It may be nil if all are.
func validityOf(vector duck.Vector, rows int) []byte {
	if bits := duck.VectorGetValidity(vector); bits != nil {
		return unsafe.Slice((*byte)(bits), bitutil.BytesForBits(int64(rows)))
	}
	return nil
}
