package types

import (
	"strings"
	"sync"
)

// mostKnownFormats bounds the formats that are kept. A statement with one date has several read, and a
// procedure has one read for each number that it prints.
const mostKnownFormats = 1 << 12

type formatKey struct {
	phrase  string
	picture bool
	Type
}

var known = struct {
	sync.Mutex
	formats map[formatKey]*Format
}{formats: map[formatKey]*Format{}}

// remembered returns what read makes of a key's phrase, which is nil if that is invalid.
func remembered(key formatKey, read func(phrase string) *Format) *Format {
	known.Lock()
	defer known.Unlock()
	if f := known.formats[key]; f != nil {
		return f
	}
	key.phrase = strings.Clone(key.phrase) // It may be part of a long request.
	f := read(key.phrase)
	if f != nil {
		if len(known.formats) == mostKnownFormats {
			clear(known.formats)
		}
		known.formats[key] = f
	}
	return f
}
