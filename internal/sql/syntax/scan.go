package syntax

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// TokenKind is the class of a token.
type TokenKind uint8

const (
	EndToken     TokenKind = iota
	WordToken              // a keyword or a bare name
	QuotedToken            // a name in double quotes
	StringToken            // text in single quotes
	NumberToken            // an unsigned number
	SymbolToken            // an operator, a punctuation mark or any stray character
	CommentToken           // without the line end, if it is a -- comment
	// UnterminatedToken is a string, a quoted name or a comment that runs to the end of the text.
	UnterminatedToken
)

// Token is one word or sign of SQL text.
type Token struct {
	Span
	// Key is a word in upper case, or a symbol. Synonyms share one: SEL has SELECT, and NE has <>.
	// It is empty for the other kinds.
	Key  string
	Kind TokenKind

	initial byte  // of the key, or 0
	role    role  // of a reserved word, or 0
	closer  int32 // for an opening parenthesis, the parser's position of its partner
}

// Tokens yields the tokens of text, comments included. Any text can be scanned.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for s := newScanner(text); ; {
			var t Token
			if s.scan(&t); t.Kind == EndToken || !yield(t) {
				return
			}
		}
	}
}

// SameWords reports whether two texts differ only in spacing, comments and the spelling of words.
func SameWords(a, b string) bool { return slices.Equal(wordsOf(a), wordsOf(b)) }

func wordsOf(text string) (words []string) {
	for t := range Tokens(text) {
		if t.Kind != CommentToken {
			words = append(words, cmp.Or(t.Key, text[t.Start:t.End]))
		}
	}
	return words
}

// scanner reads an upper-case copy of the text, so that a token's key is a slice of it.
type scanner struct {
	upper string
	pos   int
}

// byteClass is what a byte may be part of. Tables of bytes spare the scanner branches that no processor can predict.
type byteClass uint8

const (
	otherByte byteClass = iota
	spaceByte
	wordByte
	markByte // a token by itself, whatever follows
	wideByte // of a character beyond ASCII
)

var classes, capitals = func() (classes [256]byteClass, capitals [256]byte) {
	for i := range classes {
		c := byte(i)
		switch capitals[c] = c; {
		case 'a' <= c && c <= 'z':
			capitals[c] = c - 'a' + 'A'
		case 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '#' || c == '$':
			classes[c] = wordByte
		case c == ' ' || '\t' <= c && c <= '\r':
			classes[c] = spaceByte
		case strings.IndexByte("(),;=", c) >= 0:
			classes[c] = markByte
		case c >= utf8.RuneSelf:
			classes[c] = wideByte
		}
	}
	return classes, capitals
}()

func newScanner(text string) scanner {
	// Only ASCII letters change, which keeps the offsets of the original.
	upper := []byte(text)
	for i, c := range upper {
		upper[i] = capitals[c]
	}
	return scanner{upper: unsafe.String(unsafe.SliceData(upper), len(upper))} // saves a second copy
}

// scan fills in an empty token.
func (s *scanner) scan(t *Token) {
	if s.skip(spaceByte) {
		s.skipWide(spaceByte, isSpace)
	}
	t.Start = s.pos
	switch c := s.byteAt(s.pos); {
	case classes[c] == markByte:
		s.pos++
		t.Kind, t.Key, t.initial = SymbolToken, s.upper[t.Start:s.pos], c
	case !isDigit(c) && s.skipWord():
		t.Kind, t.Key, t.initial = WordToken, s.upper[t.Start:s.pos], c
		if word := reserved.find(t.Key); word != nil {
			t.Key, t.initial, t.role = word.key, word.key[0], word.role
		}
	default:
		if t.Kind = s.skipOther(); t.Kind == SymbolToken {
			t.Key = symbolKey(s.upper[t.Start:s.pos])
			t.initial = t.Key[0]
		}
	}
	t.End = s.pos
}

func symbolKey(symbol string) string {
	switch symbol {
	case "^=":
		return "<>"
	case "!!", "¦¦":
		return "||"
	}
	return symbol
}

// skip passes the bytes of a class, and reports whether it stopped at a character beyond ASCII.
func (s *scanner) skip(class byteClass) (wide bool) {
	rest := s.upper[s.pos:]
	for i := range len(rest) {
		if found := classes[rest[i]]; found != class {
			s.pos += i
			return found == wideByte
		}
	}
	s.pos = len(s.upper)
	return false
}

// skipWide goes on from where skip stopped, which alone is small enough to inline.
func (s *scanner) skipWide(class byteClass, has func(rune) bool) {
	for s.skip(class) {
		r, size := utf8.DecodeRuneInString(s.upper[s.pos:])
		if !has(r) {
			return
		}
		s.pos += size
	}
}

func isSpace(r rune) bool {
	const byteOrderMark = '\ufeff'
	return unicode.IsSpace(r) || r == byteOrderMark
}

func isInWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }

func (s *scanner) skipWord() bool {
	start := s.pos
	if s.skip(wordByte) {
		s.skipWide(wordByte, isInWord)
	}
	return s.pos > start
}

func (s *scanner) skipOther() TokenKind {
	c, next := s.byteAt(s.pos), s.byteAt(s.pos+1)
	switch {
	case s.pos == len(s.upper):
		return EndToken
	case isDigit(c) || c == '.' && isDigit(next):
		s.skipNumber()
		return NumberToken
	case c == '\'':
		return s.skipQuoted(c, StringToken)
	case c == '"':
		return s.skipQuoted(c, QuotedToken)
	case c == '-' && next == '-':
		for s.pos < len(s.upper) && s.upper[s.pos] != '\n' && s.upper[s.pos] != '\r' {
			s.pos++
		}
		return CommentToken
	case c == '/' && next == '*':
		return s.skipBlockComment()
	}
	s.skipSymbol()
	return SymbolToken
}

func (s *scanner) byteAt(i int) byte {
	if i < len(s.upper) {
		return s.upper[i]
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (s *scanner) skipDigits() {
	for isDigit(s.byteAt(s.pos)) {
		s.pos++
	}
}

func (s *scanner) skipNumber() {
	s.skipDigits()
	if s.byteAt(s.pos) == '.' {
		s.pos++
		s.skipDigits()
	}
	if s.byteAt(s.pos) != 'E' {
		return
	}
	exponent := s.pos + 1
	if c := s.byteAt(exponent); c == '+' || c == '-' {
		exponent++
	}
	if isDigit(s.byteAt(exponent)) {
		s.pos = exponent
		s.skipDigits()
	}
}

func (s *scanner) skipQuoted(quote byte, kind TokenKind) TokenKind {
	// A doubled quote reads as one run that ends and another that starts.
	for s.byteAt(s.pos) == quote {
		length := strings.IndexByte(s.upper[s.pos+1:], quote)
		if length < 0 {
			s.pos = len(s.upper)
			return UnterminatedToken
		}
		s.pos += length + 2
	}
	return kind
}

func (s *scanner) skipBlockComment() TokenKind {
	length := strings.Index(s.upper[s.pos+2:], "*/")
	if length < 0 {
		s.pos = len(s.upper)
		return UnterminatedToken
	}
	s.pos += length + 4
	return CommentToken
}

func (s *scanner) skipSymbol() {
	rest := s.upper[s.pos:]
	switch rest[:min(2, len(rest))] {
	case "<>", "<=", ">=", "^=", "||", "!!", "**":
		s.pos += 2
	case "¦":
		s.pos += len(rest) - len(strings.TrimLeft(rest, "¦"))
	default:
		_, size := utf8.DecodeRuneInString(rest)
		s.pos += size
	}
}
