package emit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terrarium/internal/sql/op"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/types"
)

// gaps is what fills an operation's template, besides its arguments.
type gaps struct {
	target                  types.Type
	distinct, order, window string
	aggregates              bool
}

// call spells an operation.
func (e *emitter) call(o *plan.Op, args []plan.Expr, g gaps) string {
	if e.trino && o.Trino != nil {
		use := plan.Use{Args: slices.Clone(args), Shapes: e.shapes.All(args), Type: g.target}
		template := o.Trino(&use)
		return e.fillOnce(template, use, g)
	}
	template := o.SQL
	if !e.Plain && o.DuckDB != nil {
		template = cmp.Or(o.DuckDB(args), template)
	}
	return e.fill(template, o.Separator, len(args), func(i int) string { return e.expr(args[i]) }, g)
}

func (e *emitter) fill(template, separator string, count int, arg func(i int) string, g gaps) string {
	var text strings.Builder
	for rest := template; ; {
		literal, gap, found := strings.Cut(rest, "$")
		if text.WriteString(literal); !found {
			if g.window != "" && !strings.Contains(template, "$@") {
				text.WriteString(g.window)
			}
			return text.String()
		}
		rest = gap[1:]
		switch mark := gap[0]; {
		case mark == 'T':
			text.WriteString(e.Type(g.target))
		case mark == '<':
			text.WriteString(g.distinct)
		case mark == '>':
			text.WriteString(g.order)
		case mark == '@':
			text.WriteString(g.window)
		case mark < '1' || mark > '9':
			text.WriteString("$" + gap[:1])
		default:
			rest = strings.TrimLeft(gap, "0123456789")
			n, _ := strconv.Atoi(gap[:len(gap)-len(rest)])
			var all bool
			if rest, all = strings.CutPrefix(rest, "*"); !all {
				text.WriteString(arg(n - 1))
			}
			for i := n - 1; all && i < count; i++ {
				if i >= n {
					text.WriteString(cmp.Or(separator, ", "))
				}
				text.WriteString(arg(i))
			}
		}
	}
}

// inLambda matches a template that may have an argument within a lambda.
var inLambda = regexp.MustCompile(`(?s) -> .*\$\d`)

// fillOnce fills a template that may repeat its arguments or hold them in a lambda. Where that
// would cost too much or can't be done, they are computed first, as the fields of a row.
func (e *emitter) fillOnce(template string, use plan.Use, g gaps) string {
	texts, packs, hasLambda := make([]string, len(use.Args)), false, inLambda.MatchString(template)
	arg := func(i int) string {
		if texts[i] == "" {
			texts[i] = e.expr(use.Args[i])
			packs = packs || hasLambda && plan.Contains(use.Args[i], func(x plan.Expr) bool { return !fitsLambda(x, texts[i]) })
		} else {
			packs = packs || !isLiteral(use.Args[i]) && !isRepeatable(texts[i])
		}
		return texts[i]
	}
	if text := e.fill(template, "", len(texts), arg, g); !packs || use.InPlace || g.aggregates {
		return text
	}
	var fields []string
	for i, text := range texts {
		if text != "" && !isLiteral(use.Args[i]) {
			fields = append(fields, text)
			texts[i] = fmt.Sprintf("operands[%d]", len(fields))
		}
	}
	return op.Named("operands", "ROW("+strings.Join(fields, ", ")+")", e.fill(template, "", len(texts), arg, g))
}

func isLiteral(x plan.Expr) bool {
	return plan.Is[*plan.Const](x) || plan.Is[*plan.Fail](x)
}

// isRepeatable reports whether it is right, and quicker than a lambda, to write an expression many times.
func isRepeatable(text string) bool {
	const longest = 100
	return len(text) <= longest && !strings.Contains(text, "random()") && !strings.Contains(text, "(SELECT ")
}

// fitsLambda also looks at the text, where a Let's variable may have become a subquery.
func fitsLambda(x plan.Expr, text string) bool {
	return !strings.Contains(text, "(SELECT ") && !plan.Is[*plan.Aggregate](x) && !plan.Is[*plan.Window](x)
}
