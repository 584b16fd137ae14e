package op

import (
	"fmt"
	"regexp/syntax"
	"strings"

	"terrarium/internal/sql/plan"
)

const (
	// perlFlags matches the flags that a pattern starts with.
	perlFlags = `^\(\?[ims]+\)`
	// perlToken matches structure, which is its group, or else one atom.
	perlToken = `(?s)(\(\?(?:[:=!>]|<[=!])|[()|*+?]|\{\d+,?\d*\}|\\[1-9])|` +
		`\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|.`
)

// perlPattern respells a constant pattern in Perl's dialect for Trino. The two share their structure,
// lookaround and references included, and the atoms are read as RE2's. Groups is -1 if that won't do.
func perlPattern(u *plan.Use) (groups int) {
	source, known := constant[string](u, 1)
	flags := compiled(perlFlags).FindString(source)
	if source = source[len(flags):]; !known || compiled(`\(\?[^:=!><]|\(\?<[^=!]|\(\*|\\[1-9]\d|\\Q.*\\E[*+?{]`).MatchString(source) {
		return -1
	}
	var text strings.Builder
	for _, token := range compiled(perlToken).FindAllStringSubmatch(source, -1) {
		atom, err := syntax.Parse(flags+token[0], syntax.Perl)
		switch structure := token[1]; {
		case strings.HasPrefix(structure, `\`) && strings.Contains(flags, "i"), structure == "" && err != nil:
			return -1
		case structure != "":
			groups += int(bit(structure == "("))
			text.WriteString(structure)
		case token[0] == "$" && atom.Op == syntax.OpEndText:
			text.WriteString(`(?=\n?\z)`)
		default:
			text.WriteString(javaNode(atom))
		}
	}
	u.Args[1] = Text(text.String())
	return groups
}

func withPerlPattern(template string) spelling {
	return func(u *plan.Use) string {
		if perlPattern(u) < 0 {
			return ""
		}
		return template
	}
}

const (
	wholeMatchOnTrino = `regexp_like($1, '\A(?:' || $2 || ')\z')`
	nthMatchOnTrino   = "element_at(regexp_extract_all($1, $2), $3)"
)

// Trino finds no position past the last character, where an empty match may be.
func positionOf(n string) string {
	return "coalesce(nullif(regexp_position($1, $2, 1, CAST(" + n + " AS INTEGER)), -1), length($1) + 1)"
}

var matchPositionOnTrino = Named("m", nthMatchOnTrino, "IF(m IS NULL, 0 * (length($1) + $3 + $4), "+positionOf("$3")+" + $4 * length(m))")

func replaceMatchOnTrino(u *plan.Use) string {
	groups := perlPattern(u)
	if groups < 0 {
		return ""
	}
	expanded := `regexp_replace($3, '\\([\\1-9]?)', e -> IF(e[1] IN ('', '\'), '\', coalesce(element_at(g, CAST(e[1] AS INTEGER)), '')))`
	found := make([]string, groups)
	for i := range found {
		found[i] = fmt.Sprintf("regexp_extract_all($1, $2, %d)[$4]", i+1)
	}
	one := Named("p", positionOf("$4"), "substr($1, 1, p - 1) || "+
		Named("g", "CAST(ARRAY["+strings.Join(found, ", ")+"] AS ARRAY(VARCHAR))", expanded)+
		" || substr($1, p + length(regexp_extract_all($1, $2)[$4]))")
	all := "regexp_replace($1, $2, g -> " + expanded + ")"
	if n, known := constant[int64](u, 3); known && n == 0 {
		return all
	}
	return "CASE WHEN $4 = 0 THEN " + all + " WHEN $4 > cardinality(regexp_extract_all($1, $2)) THEN $1 WHEN $4 > 0 THEN " + one + " END"
}
