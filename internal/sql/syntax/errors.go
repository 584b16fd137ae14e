package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terrarium/internal/sqlerr"
)

const aName = "a name or a Unicode delimited identifier"

func syntaxError(offset int, format string, args ...any) *sqlerr.Error {
	return sqlerr.Syntax.New(fmt.Sprintf(format, args...)).At(offset)
}

func tooDeep(limit int) *sqlerr.Error {
	return sqlerr.Syntax.New(fmt.Sprintf("The request is nested more than %d levels deep", limit))
}

func (p *parser) notSupported(feature string) *sqlerr.Error {
	return sqlerr.NotSupported.New(feature).At(p.start())
}

// unexpected is the error for a token that cannot come next.
func (p *parser) unexpected() *sqlerr.Error {
	return cmp.Or(p.deeperCause(),
		syntaxError(p.start(), "expected something between %s and %s", p.describe(p.pos-1), p.describe(p.pos)))
}

// expected is the error for a token in the place of something known.
func (p *parser) expected(what string) *sqlerr.Error {
	return cmp.Or(p.deeperCause(),
		sqlerr.SyntaxExpected.New(what, p.describe(p.pos-1), p.describe(p.pos)).At(p.start()))
}

// expectedPhrase moves to the first token that none of the phrases allows, and names what they want there.
func (p *parser) expectedPhrase(phrases []string) *sqlerr.Error {
	wanted := map[int][]string{}
	furthest := 0
	for _, phrase := range phrases {
		for i, key := range strings.Fields(phrase) {
			if p.peek(i).Key != key {
				wanted[i] = append(wanted[i], describeKey(key))
				furthest = max(furthest, i)
				break
			}
		}
	}
	p.pos += furthest
	return p.expected(strings.Join(slices.Compact(wanted[furthest]), " or "))
}

func describeKey(key string) string {
	switch {
	case key[0] < 'A' || key[0] > 'Z':
		return "'" + key + "'"
	case strings.ContainsAny(key[:1], "AEIOU"):
		return "an '" + key + "' keyword"
	}
	return "a '" + key + "' keyword"
}

// deeperCause explains a failure better than the tokens around it can: by a quote or a comment left open,
// which garbles what comes before its place too, or by a feature that has no tree.
func (p *parser) deeperCause() *sqlerr.Error {
	if last := p.tokens[max(0, len(p.tokens)-2)]; last.Kind == UnterminatedToken {
		switch p.text[last.Start] {
		case '\'':
			return sqlerr.UnterminatedString.New().At(last.Start)
		case '"':
			return syntaxError(last.Start, "Quoted name not terminated before end of text")
		}
		return sqlerr.UnterminatedComment.New().At(last.Start)
	}
	return p.missingFeature()
}

// describe words the token at a position as Teradata's messages do.
func (p *parser) describe(pos int) string {
	if pos < 0 {
		return "the beginning of the request"
	}
	t := p.tokens[pos]
	text := Source(p.text, t)
	switch {
	case t.Kind == EndToken:
		return "the end of the request"
	case t.Key != ";" && p.followsPassword(pos):
		return "a hidden word"
	case t.Kind == StringToken:
		return fmt.Sprintf("the string '%.60s'", unquote(text))
	case t.Kind == QuotedToken:
		return fmt.Sprintf("the word '%.128s'", unquote(text))
	case t.Kind == NumberToken && numberKind(text) == IntegerLiteral:
		return fmt.Sprintf("the integer '%.60s'", text)
	case t.Kind == NumberToken:
		return fmt.Sprintf("the number '%.60s'", text)
	case t.Kind == SymbolToken:
		return fmt.Sprintf("'%.2s'", text)
	case t.role != 0:
		return fmt.Sprintf("the '%s' keyword", text)
	}
	return fmt.Sprintf("the word '%.128s'", text)
}

// followsPassword reports whether the token may be part of a password. Where a malformed one ends is unknown.
func (p *parser) followsPassword(pos int) bool {
	return slices.ContainsFunc(p.tokens[min(p.first, pos):pos], func(t Token) bool { return t.Key == "PASSWORD" })
}
