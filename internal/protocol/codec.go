package protocol

import (
	"bytes"
	"encoding/binary"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

// appMetadata is the number of that field in a FlightData.
const appMetadata = 3

// Codec is gRPC's own, but also sends a Frame and receives a *[]byte, each as a FlightData's app_metadata.
// That saves three of the four copies which a frame would take.
var Codec encoding.CodecV2 = codec{encoding.GetCodecV2(proto.Name)}

type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	frame, ok := v.(Frame)
	if !ok {
		return c.CodecV2.Marshal(v)
	}
	data := make(mem.BufferSlice, 1, 1+len(frame))
	for _, piece := range frame {
		data = append(data, mem.SliceBuffer(piece))
	}
	field := protowire.AppendTag(nil, appMetadata, protowire.BytesType)
	data[0] = mem.SliceBuffer(protowire.AppendVarint(field, uint64(data[1:].Len())))
	return data, nil
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	frame, ok := v.(*[]byte)
	if !ok {
		return c.CodecV2.Unmarshal(data, v)
	}
	fields := data.Reader()
	defer fields.Close()
	for fields.Remaining() > 0 {
		tag, _ := binary.ReadUvarint(fields) // If that fails, so does what follows.
		number, kind := protowire.DecodeTag(tag)
		size, err := binary.ReadUvarint(fields)
		if err != nil || kind != protowire.BytesType || size > uint64(fields.Remaining()) {
			return errBadFrame
		}
		if number == appMetadata {
			pieces, _ := fields.Peek(int(size), nil) // So many remain.
			*frame = bytes.Join(pieces, nil)
		}
		_, _ = fields.Discard(int(size))
	}
	return nil
}
