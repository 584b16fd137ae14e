package protocol

import (
	"reflect"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sql/types"
)

func TestMessageKeepsItsBatchesInOrder(t *testing.T) {
	columns := []types.Column{{Name: "s", Type: types.VarCharOf(9)}}
	batch := func(text string) *Batch {
		return &Batch{Columns: columns, Rows: columnar.BatchOf(columns, []types.Value{nil}, []types.Value{text}).NewSlice(1, 2)}
	}
	sent := Message{Kind: KindRun, Requests: []Request{{Params: batch("a")}, {SQL: "é"}, {Params: batch("bc")}}}
	pieces, err := sent.Encode()
	if err != nil {
		t.Fatal(err)
	}
	frame := slices.Concat(pieces...)
	got, err := DecodeMessage(frame)
	if err != nil {
		t.Fatal(err)
	}
	for i, batch := range got.batches() {
		if !array.RecordEqual(batch.Rows, sent.batches()[i].Rows) || !reflect.DeepEqual(batch.Columns, columns) {
			t.Errorf("batch %d is %v", i, batch)
		}
	}
	for size := range len(frame) {
		if _, err := DecodeMessage(frame[:size]); err == nil {
			t.Errorf("a frame cut to %d bytes was accepted", size)
		}
	}
}

func FuzzDecodeAnswer(f *testing.F) {
	frame, _ := (&Answer{Pages: []Page{{Data: []byte("rows"), Cursor: 1}, {}}}).Encode()
	f.Add(slices.Concat(frame...))
	f.Fuzz(func(t *testing.T, frame []byte) {
		answer, err := DecodeAnswer(frame)
		if err != nil {
			return
		}
		again, _ := answer.Encode()
		if decoded, err := DecodeAnswer(slices.Concat(again...)); err != nil || len(decoded.Pages) != len(answer.Pages) {
			t.Errorf("got %v, %v", decoded, err)
		}
	})
}
