package protocol

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc/mem"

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

func TestAFrameTravelsAsFlightData(t *testing.T) {
	wire, err := Codec.Marshal(Frame{[]byte("ab"), nil, bytes.Repeat([]byte("c"), 300)})
	var sent flight.FlightData
	if err := errors.Join(err, Codec.Unmarshal(wire, &sent)); err != nil || len(sent.AppMetadata) != 302 {
		t.Fatalf("got %q, %v", sent.AppMetadata, err)
	}
	sent.FlightDescriptor, sent.DataBody = &flight.FlightDescriptor{Cmd: []byte("x")}, []byte("body")
	wire, err = Codec.Marshal(&sent)
	var frame []byte
	if err := errors.Join(err, Codec.Unmarshal(wire, &frame)); err != nil || !bytes.Equal(frame, sent.AppMetadata) {
		t.Errorf("got %q, %v", frame, err)
	}
	whole := wire.Materialize()
	if err := Codec.Unmarshal(mem.BufferSlice{mem.SliceBuffer(whole[:len(whole)/2])}, &frame); err == nil {
		t.Error("half a message was accepted")
	}
}

func FuzzCodec(f *testing.F) {
	seed, _ := Codec.Marshal(&flight.FlightData{DataHeader: []byte("header"), AppMetadata: []byte("frame")})
	f.Add(seed.Materialize())
	f.Fuzz(func(t *testing.T, message []byte) {
		var frame []byte
		var data flight.FlightData
		wire := mem.BufferSlice{mem.SliceBuffer(message)}
		if Codec.Unmarshal(wire, &frame) == nil && Codec.Unmarshal(wire, &data) == nil && !bytes.Equal(frame, data.AppMetadata) {
			t.Errorf("got %q, and protobuf %q", frame, data.AppMetadata)
		}
	})
}
