package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"terrarium/internal/sqlerr"
)

// Limits on a request, set well above what people and tools write.
const (
	maxRequest     = 8 << 20 // bytes
	maxParentheses = 1000    // open at once
	maxDepth       = 10_000  // of the tree, where each operator of a chain other than AND or OR adds a level
	maxNameLength  = 128
)

// parser descends through the tokens without backtracking, and fails by a panic with an *sqlerr.Error.
type parser struct {
	text   string
	tokens []Token // ends with an EndToken
	pos    int
	depth  int

	first   int    // position of the current statement's first token
	ordinal int    // of the current statement in the request
	markers int    // ? parameters so far
	spelled uint64 // integers that ranges in lists have stood for

	procedure   *procedureScope // nil outside a procedure
	inJoinIndex bool
	escape      *escapeCall // set while reading the template of a JDBC function
}

// load scans the text, dropping comments and pairing parentheses.
func (p *parser) load(text string) {
	if p.text = text; len(text) > maxRequest {
		panic(sqlerr.TooComplex.New(maxRequest, "bytes"))
	}
	open := make([]int, 0, 16)
	for s, ended := newScanner(text), false; !ended; {
		last := len(p.tokens)
		p.tokens = append(p.tokens, Token{})
		t := &p.tokens[last]
		switch s.scan(t); {
		case t.initial == '(':
			if open = append(open, last); len(open) > maxParentheses {
				panic(tooDeep(maxParentheses).At(t.Start))
			}
		case t.initial == ')' && len(open) > 0:
			p.tokens[open[len(open)-1]].closer = int32(last)
			open = open[:len(open)-1]
		case t.Kind == CommentToken:
			p.tokens = p.tokens[:last]
		}
		ended = t.Kind == EndToken
	}
	for _, unclosed := range open {
		p.tokens[unclosed].closer = int32(len(p.tokens) - 1)
	}
}

// peek returns the token n places ahead.
func (p *parser) peek(n int) *Token { return &p.tokens[min(p.pos+n, len(p.tokens)-1)] }

func (p *parser) key() string     { return p.tokens[p.pos].Key }
func (p *parser) kind() TokenKind { return p.tokens[p.pos].Kind }
func (p *parser) initial() byte   { return p.tokens[p.pos].initial }
func (p *parser) start() int      { return p.tokens[p.pos].Start }

// past returns how far ahead the token after the parentheses that open n places ahead is.
func (p *parser) past(n int) int { return int(p.peek(n).closer) + 1 - p.pos }

// from returns the span from start to the end of the last token taken.
func (p *parser) from(start int) Span {
	if p.escape != nil {
		return p.escape.Span
	}
	return Span{start, max(start, p.tokens[p.pos-1].End)}
}

// take consumes a token and returns it as it was written.
func (p *parser) take() string {
	t := p.peek(0)
	p.pos++
	return p.text[t.Start:t.End]
}

// match returns the count of tokens in phrase, a list of keys parted by blanks, if it starts n places ahead.
func (p *parser) match(n int, phrase string) int {
	for count := 1; ; count++ {
		t := p.peek(n + count - 1)
		switch key := t.Key; {
		case t.initial != phrase[0] || !strings.HasPrefix(phrase, key):
			return 0
		case len(key) == len(phrase):
			return count
		case phrase[len(key)] != ' ':
			return 0
		}
		phrase = phrase[len(t.Key)+1:]
	}
}

// at reports whether one of the phrases comes next.
func (p *parser) at(phrases ...string) bool {
	for _, phrase := range phrases {
		if p.initial() == phrase[0] && p.match(0, phrase) > 0 {
			return true
		}
	}
	return false
}

// accept consumes the phrase if it comes next. It is small enough to inline, so most refusals cost no call.
func (p *parser) accept(phrase string) bool {
	return p.initial() == phrase[0] && p.consume(phrase)
}

func (p *parser) consume(phrase string) bool {
	if p.key() == phrase {
		p.pos++
		return true
	}
	count := p.match(0, phrase)
	p.pos += count
	return count > 0
}

// acceptAny consumes and returns the first of the phrases that comes next, if any does.
func (p *parser) acceptAny(phrases ...string) string {
	for _, phrase := range phrases {
		if p.accept(phrase) {
			return phrase
		}
	}
	return ""
}

// expect is acceptAny for a choice that must be made.
func (p *parser) expect(phrases ...string) string {
	phrase := p.acceptAny(phrases...)
	if phrase == "" {
		panic(p.expectedPhrase(phrases))
	}
	return phrase
}

// descend counts a level of the tree. Callers restore the depth that it returns.
func (p *parser) descend() int {
	if p.depth++; p.depth > maxDepth {
		panic(tooDeep(maxDepth).At(p.start()))
	}
	return p.depth - 1
}

func (p *parser) restore(depth int) { p.depth = depth }

// list reads items parted by commas.
func list[T any](p *parser, item func() T) []T {
	items := append(make([]T, 0, 16), item()) // on the stack, so that most lists allocate once
	for p.accept(",") {
		items = append(items, item())
	}
	return slices.Clone(items)
}

// enclosed reads an item in parentheses.
func enclosed[T any](p *parser, item func() T) T {
	p.expect("(")
	inner := item()
	p.expect(")")
	return inner
}

// enclosedList reads a list in parentheses.
func enclosedList[T any](p *parser, item func() T) []T {
	return enclosed(p, func() []T { return list(p, item) })
}

// oneOrList reads a list in parentheses, or a single item without them.
func oneOrList[T any](p *parser, item func() T) []T {
	if p.at("(") {
		return enclosedList(p, item)
	}
	return []T{item()}
}

// isName reports whether a name is n places ahead.
func (p *parser) isName(n int) bool {
	t := p.peek(n)
	return t.Kind == QuotedToken || t.Kind == WordToken && t.role == 0
}

func (p *parser) name() string {
	if !p.isName(0) {
		panic(p.expected(aName))
	}
	return p.anyName()
}

// anyName reads a name where a reserved word cannot be mistaken, as after a dot.
func (p *parser) anyName() string {
	start := p.start()
	var name string
	switch {
	case p.atUnicode(QuotedToken):
		name = p.unicodeText()
	case p.kind() == WordToken:
		name = p.take()
	case p.kind() == QuotedToken:
		name = strings.TrimRight(unquote(p.take()), " ")
	default:
		panic(p.expected(aName))
	}
	if name == "" {
		panic(syntaxError(start, "A name cannot be empty"))
	}
	if len(name) > maxNameLength && utf8.RuneCountInString(name) > maxNameLength {
		panic(sqlerr.NameTooLong.New(maxNameLength).At(start))
	}
	return name
}

func (p *parser) optionalName() string {
	if p.isName(0) {
		return p.anyName()
	}
	return ""
}

func (p *parser) names() []string { return enclosedList(p, p.name) }

func (p *parser) optionalNames() []string {
	if p.at("(") {
		return p.names()
	}
	return nil
}

// objectName reads [database.]object.
func (p *parser) objectName() Name {
	start := p.start()
	name := Name{Object: p.name()}
	if p.accept(".") {
		name.Database, name.Object = name.Object, p.anyName()
	}
	name.Span = p.from(start)
	return name
}

// word reads any bare word, and returns its key.
func (p *parser) word() string {
	if p.kind() != WordToken {
		panic(p.expected("a word"))
	}
	p.pos++
	return p.tokens[p.pos-1].Key
}

// integer reads an unsigned integer within bounds.
func (p *parser) integer(what string, low, high int) int {
	start := p.start()
	n := p.unsigned()
	if n < low || n > high {
		panic(syntaxError(start, "%s must be between %d and %d", what, low, high))
	}
	return n
}

// unsigned reads an unsigned integer. One that is too large reads as the largest.
func (p *parser) unsigned() int {
	digits := Source(p.text, p.peek(0))
	if p.kind() != NumberToken || numberKind(digits) != IntegerLiteral {
		panic(p.expected("an integer"))
	}
	p.pos++
	n, _ := strconv.Atoi(digits)
	return n
}

func unquote(quoted string) string {
	quote, inner := quoted[:1], quoted[1:len(quoted)-1]
	if !strings.Contains(inner, quote) {
		return inner
	}
	return strings.ReplaceAll(inner, quote+quote, quote)
}
