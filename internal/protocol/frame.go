package protocol

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"

	"terrarium/internal/sql/columnar"
	"terrarium/internal/sqlerr"
)

// Flight allows a stream one schema, so messages and answers travel as frames in app_metadata. A frame is
// a run of parts: a header in JSON, and then an Arrow IPC stream for each batch or page that it
// mentions. A part is a 64-bit little-endian length and that many bytes, padded to a multiple of 8.

const (
	// MaxFrame is the size of the largest frame, which is gRPC's limit.
	MaxFrame = math.MaxInt32
	// Window is how many bytes either side may send before the other has read them.
	Window = 16 << 20
	// Buffer is how many of them go to or from a socket at a time.
	Buffer = 256 << 10

	wordSize = 8
)

var errBadFrame = errors.New("malformed protocol frame")

// Frame is the pieces of one that is to be sent.
type Frame [][]byte

// Encode returns the message's frame.
func (m *Message) Encode() (Frame, error) {
	var parts [][]byte
	for _, batch := range m.batches() {
		part, err := encodeRows(batch.Rows)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return frameOf(m, parts)
}

// DecodeLogon reads the frame of a first message, and refuses a client of another version. It decodes
// no rows, so a peer that has not logged on can ask for no memory beyond the frame's size.
func DecodeLogon(frame []byte) (*Message, error) {
	var peer struct{ Version int }
	if _, err := splitFrame(frame, &peer); err != nil {
		return nil, err
	}
	if peer.Version != Version {
		return nil, sqlerr.WrongProtocol.New(peer.Version, Version)
	}
	var first struct {
		Kind   Kind
		Logon  Logon
		Driver *DriverSettings
	}
	if _, err := splitFrame(frame, &first); err != nil || first.Kind != KindLogon {
		return nil, errBadFrame
	}
	return &Message{Kind: first.Kind, Version: Version, Logon: first.Logon, Driver: first.Driver}, nil
}

// DecodeMessage reads a message's frame.
func DecodeMessage(frame []byte) (*Message, error) {
	message := new(Message)
	parts, err := splitFrame(frame, message)
	if err != nil {
		return nil, err
	}
	batches := message.batches()
	if len(parts) != len(batches) {
		return nil, errBadFrame
	}
	for i, batch := range batches {
		if batch.Rows, err = decodeRows(parts[i]); err != nil {
			return nil, err
		}
		if int(batch.Rows.NumCols()) != len(batch.Columns) {
			return nil, errBadFrame
		}
	}
	return message, nil
}

// Validate checks the message's rows for offsets that lead out of their buffers. The engine would
// follow those, and a fault there ends every session.
func (m *Message) Validate() error {
	for _, batch := range m.batches() {
		if err := columnar.Validate(batch.Rows); err != nil {
			return fmt.Errorf("%w: %w", errBadFrame, err)
		}
	}
	return nil
}

// Encode returns the answer's frame.
func (a *Answer) Encode() (Frame, error) {
	parts := make([][]byte, len(a.Pages))
	for i, page := range a.Pages {
		parts[i] = page.Data
	}
	if a.Part != nil && a.Part.Rows != nil {
		rows, err := encodeRows(a.Part.Rows.Rows)
		if err != nil {
			return nil, err
		}
		parts = append(parts, rows)
	}
	return frameOf(a, parts)
}

// DecodeAnswer reads an answer's frame.
func DecodeAnswer(frame []byte) (*Answer, error) {
	answer := new(Answer)
	parts, err := splitFrame(frame, answer)
	if err != nil {
		return nil, err
	}
	if answer.Part != nil && answer.Part.Rows != nil && len(parts) == 1 {
		answer.Part.Rows.Rows, err = decodeRows(parts[0])
		return answer, err
	}
	if len(parts) != len(answer.Pages) {
		return nil, errBadFrame
	}
	for i, part := range parts {
		answer.Pages[i].Data = part
	}
	return answer, nil
}

func frameOf(header any, parts [][]byte) (frame Frame, err error) {
	text, err := json.Marshal(header)
	for _, part := range append([][]byte{text}, parts...) {
		frame = append(frame, binary.LittleEndian.AppendUint64(nil, uint64(len(part))), part, make([]byte, padding(len(part))))
	}
	return frame, err
}

func padding(size int) int { return -size & (wordSize - 1) }

// splitFrame fills in the header and returns the parts that follow it.
func splitFrame(frame []byte, header any) ([][]byte, error) {
	if len(frame) == 0 || padding(len(frame)) != 0 {
		return nil, errBadFrame
	}
	var parts [][]byte
	for len(frame) > 0 {
		size, rest := binary.LittleEndian.Uint64(frame), frame[wordSize:]
		if size > uint64(len(rest)) {
			return nil, errBadFrame
		}
		parts = append(parts, rest[:size])
		frame = rest[int(size)+padding(int(size)):]
	}
	if err := json.Unmarshal(parts[0], header); err != nil {
		return nil, fmt.Errorf("%w: %w", errBadFrame, err)
	}
	return parts[1:], nil
}

func encodeRows(rows arrow.RecordBatch) ([]byte, error) {
	stream := make([]byte, 0, columnar.Size(rows)+256*int(rows.NumCols())) // A column also takes metadata and padding.
	return columnar.AppendToStream(stream, rows)
}

func decodeRows(part []byte) (arrow.RecordBatch, error) {
	rows, err := columnar.ReadBatch(part)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errBadFrame, err)
	}
	return rows, nil
}
