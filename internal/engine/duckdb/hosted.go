package duckdb

/*
#include <stdint.h>
#include <stdlib.h>

void callHosted(void *info, void *input, void *output);
void releaseHosted(void *handle);
*/
import "C"

import (
	"fmt"
	"runtime/cgo"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	duck "github.com/duckdb/duckdb-go-bindings"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/emit"
	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
	"terrarium/internal/sqlerr"
)

// hosted is an operation that DuckDB calls in Go.
type hosted struct {
	*plan.Op
	conn *conn
}

func (db *database) hostFunctions() error {
	for _, operation := range append(slices.Clone(op.Hosted()), db.noticeOp()) {
		if err := db.own.host(operation); err != nil {
			return err
		}
	}
	return nil
}

func (db *database) noticeOp() *plan.Op {
	return &plan.Op{
		Unrepeatable: true,
		Hosted: &plan.Signature{
			Name:   emit.NoticeFunction,
			Params: []types.Type{{Kind: types.BigInt}, {Kind: types.VarChar}},
			Result: types.Type{Kind: types.Boolean},
		},
		Eval: func(args []types.Value, _ types.Type) (types.Value, error) {
			if c, ok := db.conns.Load(args[0]); ok {
				c.(*conn).notice(args[1].(string))
			}
			return true, nil
		},
	}
}

func (c *conn) host(operation *plan.Op) error {
	function := duck.CreateScalarFunction()
	defer duck.DestroyScalarFunction(&function)
	duck.ScalarFunctionSetName(function, operation.Hosted.Name)
	for _, param := range operation.Hosted.Params {
		withLogicalType(param, func(t duck.LogicalType) { duck.ScalarFunctionAddParameter(function, t) })
	}
	withLogicalType(operation.Hosted.Result, func(t duck.LogicalType) { duck.ScalarFunctionSetReturnType(function, t) })
	duck.ScalarFunctionSetSpecialHandling(function)
	if operation.Unrepeatable {
		duck.ScalarFunctionSetVolatile(function)
	}
	handle := (*cgo.Handle)(C.malloc(C.sizeof_uintptr_t))
	*handle = cgo.NewHandle(hosted{operation, c})
	duck.ScalarFunctionSetExtraInfo(function, unsafe.Pointer(handle), C.releaseHosted)
	duck.ScalarFunctionSetFunction(function, C.callHosted)
	if duck.RegisterScalarFunction(c.handle, function) == duck.StateError {
		return fmt.Errorf("the engine refused the function %s", operation.Hosted.Name)
	}
	return nil
}

var logicalTypes = map[string]duck.Type{
	"BOOLEAN": duck.TypeBoolean, "TINYINT": duck.TypeTinyInt, "SMALLINT": duck.TypeSmallInt,
	"INTEGER": duck.TypeInteger, "BIGINT": duck.TypeBigInt, "DOUBLE": duck.TypeDouble,
	"VARCHAR": duck.TypeVarchar, "BLOB": duck.TypeBlob,
	"":     duck.TypeAny,
	"DATE": duck.TypeDate, "TIME": duck.TypeTime, "TIMESTAMP": duck.TypeTimestamp,
}

func withLogicalType(t types.Type, use func(duck.LogicalType)) {
	var logical duck.LogicalType
	if t.Kind == types.Decimal || t.Kind == types.Number {
		logical = duck.CreateDecimalType(uint8(t.Precision), uint8(t.Scale))
	} else {
		logical = duck.CreateLogicalType(logicalTypes[emit.DuckDB.Type(t)])
	}
	defer duck.DestroyLogicalType(&logical)
	use(logical)
}

//export releaseHosted
func releaseHosted(handle unsafe.Pointer) {
	(*cgo.Handle)(handle).Delete()
	C.free(handle)
}

//export callHosted
func callHosted(infoPointer, input, output unsafe.Pointer) {
	info := duck.FunctionInfo{Ptr: infoPointer}
	fail := func(err error) {
		duck.ScalarFunctionSetError(info, emit.Failure(sqlerr.From(err)))
	}
	// A panic must not unwind through the engine's threads.
	defer func() {
		if r := recover(); r != nil {
			fail(fmt.Errorf("%v", r))
		}
	}()
	function := (*cgo.Handle)(duck.ScalarFunctionGetExtraInfo(info)).Value().(hosted)
	if err := function.call(duck.DataChunk{Ptr: input}, duck.Vector{Ptr: output}); err != nil {
		fail(err)
	}
}

func (h hosted) call(input duck.DataChunk, output duck.Vector) error {
	if h.Hosted.Scan != nil {
		scan(h.Hosted, input, output)
		return nil
	}
	schema, err := h.conn.schema(duck.DataChunkGetColumnCount(input), func(i duck.IdxT) duck.LogicalType {
		return duck.VectorGetColumnType(duck.DataChunkGetVector(input, i))
	})
	if err != nil {
		return err
	}
	return h.conn.withBatch(input, schema, func(args arrow.RecordBatch) error {
		results, err := h.evaluate(args)
		if err != nil {
			return err
		}
		defer results.Release()
		return h.conn.eachChunk(results, func(chunk duck.DataChunk) error {
			duck.VectorReferenceVector(output, duck.DataChunkGetVector(chunk, 0))
			return nil
		})
	})
}

func (h hosted) evaluate(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
	if h.Hosted.Format != nil && rows.NumRows() > 0 {
		return printed(h.Hosted.Format(rows.Column(1).ValueStr(0)), rows.Column(0)), nil
	}
	results := columnar.NewBuilder([]types.Column{{Type: h.Hosted.Result}})
	args := make([]types.Value, rows.NumCols())
	for row := range int(rows.NumRows()) {
		for i := range args {
			args[i] = columnar.ValueAt(rows.Column(i), row)
		}
		var result types.Value
		if h.SeesNulls || !slices.ContainsFunc(args, func(v types.Value) bool { return v == nil }) {
			var err error
			if result, err = h.Eval(args, h.Hosted.Result); err != nil {
				return nil, err
			}
		}
		results.Append(result)
	}
	return results.Batch(), nil
}

var oneText = columnar.Schema([]types.Column{{Type: types.Of(types.VarChar)}})

func printed(format *types.Format, values arrow.Array) arrow.RecordBatch {
	texts, printer := array.NewStringBuilder(memory.DefaultAllocator), columnar.NewUnpaddedPrinter(format, values)
	texts.Reserve(values.Len())
	texts.ReserveData(values.Len() * format.Width())
	var text []byte
	for row := range values.Len() {
		if values.IsNull(row) {
			texts.AppendNull()
		} else {
			text = printer(text[:0], row)
			texts.BinaryBuilder.Append(text)
		}
	}
	return array.NewRecordBatch(oneText, []arrow.Array{texts.NewArray()}, int64(values.Len()))
}
