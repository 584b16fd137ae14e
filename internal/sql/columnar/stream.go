package columnar

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// An Arrow IPC stream is the message of a schema, and then one for each batch. Those can be stored
// apart, and strung together again without being decoded.

// AppendToStream appends a batch to a stream, and starts that if it is empty.
func AppendToStream(stream []byte, batch arrow.RecordBatch) ([]byte, error) {
	return AppendBatch(StartStream(stream, batch.Schema()), batch)
}

// StartStream gives an empty stream its schema.
func StartStream(stream []byte, schema *arrow.Schema) []byte {
	if len(stream) > 0 {
		return stream
	}
	return appendPayload(stream, ipc.GetSchemaPayload(schema, memory.DefaultAllocator))
}

// AppendBatch appends the message of a batch.
func AppendBatch(dst []byte, batch arrow.RecordBatch) ([]byte, error) {
	payload, err := ipc.GetRecordBatchPayload(batch)
	if err != nil {
		return dst, err
	}
	return appendPayload(dst, payload), nil
}

func appendPayload(dst []byte, payload ipc.Payload) []byte {
	defer payload.Release()
	stream := bytes.NewBuffer(dst)
	_, _ = payload.WritePayload(stream) // A Buffer does not fail.
	return stream.Bytes()
}

// ReadStream returns a reader of batches that lie within stream.
func ReadStream(stream []byte) (*ipc.Reader, error) {
	return ipc.NewReaderFromMessageReader(&messages{stream})
}

// ReadBatch returns the first batch of a stream, within which it lies.
func ReadBatch(stream []byte) (arrow.RecordBatch, error) {
	reader, err := ReadStream(stream)
	if err != nil {
		return nil, err
	}
	return reader.Read()
}

// messages cuts up a stream, which Arrow's own reader would copy.
type messages struct{ rest []byte }

func (m *messages) Message() (*ipc.Message, error) {
	const prefixSize = 8 // A marker, and the length of the metadata.
	if len(m.rest) == 0 {
		return nil, io.EOF
	}
	prefix, ok := m.take(prefixSize)
	if !ok {
		return nil, io.ErrUnexpectedEOF
	}
	metadata, ok := m.take(int64(binary.LittleEndian.Uint32(prefix.Bytes()[4:])))
	if !ok {
		return nil, io.ErrUnexpectedEOF
	} else if metadata.Len() == 0 {
		return nil, io.EOF
	}
	body, ok := m.take(ipc.NewMessage(metadata, prefix).BodyLen())
	if !ok {
		return nil, io.ErrUnexpectedEOF
	}
	return ipc.NewMessage(metadata, body), nil
}

func (m *messages) take(size int64) (*memory.Buffer, bool) {
	if size < 0 || size > int64(len(m.rest)) {
		return nil, false
	}
	taken := m.rest[:size:size]
	m.rest = m.rest[size:]
	return memory.NewBufferBytes(taken), true
}

func (*messages) Retain()  {}
func (*messages) Release() {}
