package check

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"terrarium/internal/catalog"
	"terrarium/internal/sql/bind"
	"terrarium/internal/sql/emit"
	"terrarium/internal/sql/plan"
	"terrarium/internal/sql/pretty"
	"terrarium/internal/sql/syntax"
	"terrarium/internal/sqlerr"
)

// translator writes the steps of statements as an engine's SQL, under the names that scripts use.
type translator struct {
	out     *bufio.Writer
	dialect emit.Dialect
	// objects holds the tables by their names in the engine, and scratch numbers the others.
	objects map[string]*catalog.Object
	scratch map[string]int
	schemas map[string]bool
	// names holds those of the columns that the current statement returns.
	names   []string
	written int
	// left holds why statements were left out.
	left []error
}

// Translate writes the SQL for DuckDB, or for Trino, that the statements of scripts become. It goes on
// after one that it can't translate, and returns all such faults together.
func Translate(w io.Writer, paths []string, trino bool, options Options) error {
	files, _, err := readAll(paths, options.Values)
	if err != nil {
		return err
	}
	for _, st := range statementsOf(files...) {
		st.restoreStrings()
	}
	known, err := learn(files, options, bind.Env{Cluster: trino, FieldName: pretty.Quote})
	if err != nil {
		return err
	}
	t := &translator{out: bufio.NewWriter(w), dialect: emit.Dialect{Plain: true}, objects: map[string]*catalog.Object{}, schemas: map[string]bool{}}
	if trino {
		t.dialect = emit.Trino
	}
	t.dialect.TableName, t.dialect.IsHeard = t.tableName, func(string) bool { return true }
	for _, object := range known.objects {
		t.remember(object)
	}
	for _, f := range files {
		for _, j := range f.jobs {
			s := known.session()
			for _, st := range j.statements {
				t.statement(s, st)
			}
		}
	}
	return errors.Join(t.out.Flush(), errors.Join(t.left...))
}

// restoreStrings puts back what only looks like a placeholder within a string, such as '$ZZ9' or '<b>'.
func (st *statement) restoreStrings() {
	if !st.openStrings {
		return
	}
	ed := st.edit()
	for token := range syntax.Tokens(st.text) {
		for _, at := range standIns.FindAllStringIndex(syntax.Source(st.text, token), -1) {
			p, found := placeholderAt(st.file.text[st.at(token.Start+at[0]).offset:], false)
			if token.Kind == syntax.StringToken && found && st.file.tool != shell && !strings.HasPrefix(p.text, "${") && !strings.HasPrefix(p.text, "{{") {
				ed.replace(token.Start+at[0], token.Start+at[1], p.text)
			}
		}
	}
	if st.excerpt, st.uses = ed.finish(len(st.text)), (uses{}); st.parse() == nil {
		st.gather()
	}
}

func (t *translator) statement(s *session, st *statement) {
	here := st.at(0)
	t.comment("%s:%d: %s", st.file.path, here.line(), strings.TrimSpace(st.file.redacted(here.line())))
	t.scratch, t.names = map[string]int{}, nil
	if err := t.translate(s, st); err != nil {
		why := here.add(invalidRule, Finding{Message: strings.ReplaceAll(err.Error(), user+".", "")}).Message
		t.comment("Not translated: %s", why)
		t.left = append(t.left, fmt.Errorf("%s:%d: %s", st.file.path, here.line(), why))
	}
	fmt.Fprintln(t.out)
}

func (t *translator) translate(s *session, st *statement) (err error) {
	defer survive(&err)
	switch {
	case st.failed:
		return cmp.Or(st.parse(), sqlerr.Syntax.New("no semicolon ends the request"))
	case st.tree == nil || st.tree.Markers > 0 || st.parameters != nil && st.defines == nil:
		t.comment("Its SQL is made for each batch of records.")
		return nil
	case st.vague || st.openStrings:
		return errors.New("a placeholder needs its value, from --var")
	}
	programs, err := s.bind(st)
	if sqlerr.Is(err, sqlerr.NoSuchObject) {
		return fmt.Errorf("%w Give its definition with --ddl or --warehouse", err)
	}
	for _, program := range programs {
		before := t.written
		for _, column := range program.Result.Columns {
			if column.Name != "" {
				t.names = append(t.names, column.Name)
			}
		}
		if program.Call == nil {
			err = errors.Join(err, t.steps(program.Steps))
		}
		if err == nil && t.written == before {
			t.comment("Terrarium carries this out itself.")
		}
	}
	return err
}

func (t *translator) steps(steps []bind.Step) (err error) {
	for _, step := range steps {
		if define, ok := step.(bind.Define); ok {
			t.remember(define.Object)
		}
	}
	for _, step := range steps {
		switch step := step.(type) {
		case bind.Exec:
			if create, ok := step.Statement.(*plan.CreateTable); ok {
				t.prepare(create.Table)
			}
			err = t.write(step.Statement)
		case bind.Keep:
			err = t.write(&step.Insert)
		case bind.Return:
			err = t.write(step.Query)
		case bind.Check:
			t.comment("If this finds a row, the statement fails with %v", step.Err)
			err = t.write(step.Query)
		case bind.Otherwise:
			t.comment("The rest is done only if no row was changed.")
			err = t.steps(step.Steps)
		case bind.Fire:
			t.comment("A trigger fires for each of these rows.")
			err = t.write(step.Rows)
		case bind.Load:
			t.comment("Terrarium adds %d rows of its own to %s.", step.Rows.NumRows(), pretty.SQL(t.tableName(step.Table)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *translator) write(queryOrStatement any) error {
	sql, err := t.dialect.Either(queryOrStatement)
	if err == nil {
		t.written++
		fmt.Fprintln(t.out, pretty.SQL(sql, t.names...)+";")
	}
	return err
}

func (t *translator) comment(format string, args ...any) {
	fmt.Fprintln(t.out, "--", strings.Join(strings.Fields(reveal(fmt.Sprintf(format, args...))), " "))
}

func (t *translator) remember(object *catalog.Object) {
	// A table keeps its first name, as the engine is not told of a RENAME.
	if object != nil && object.Table != nil && t.objects[object.Table.Storage] == nil {
		t.objects[object.Table.Storage] = object
		t.objects[object.Table.Counter().Name] = &catalog.Object{Database: object.Database, Name: object.Name + "_identity"}
	}
}

// schemaOf returns nothing for a table that is the session's, or that is in no database that scripts name.
func (t *translator) schemaOf(table *plan.Table) string {
	if object := t.objects[table.Name]; object != nil && !table.Temporary && !slices.Contains([]string{user, ""}, object.Database) {
		return pretty.Quote(reveal(object.Database))
	}
	return ""
}

// prepare makes a new table's schema. It quotes the fields of a scratch table, which look like aliases.
func (t *translator) prepare(table *plan.Table) {
	if schema := t.schemaOf(table); schema != "" && !t.schemas[schema] {
		t.schemas[schema] = true
		fmt.Fprintln(t.out, pretty.SQL("CREATE SCHEMA IF NOT EXISTS "+schema)+";")
	}
	for i, field := range table.Fields {
		if t.objects[table.Name] == nil {
			table.Fields[i].Name = pretty.Quote(field.Name)
		}
	}
}

func (t *translator) tableName(table *plan.Table) string {
	object := t.objects[table.Name]
	if object == nil {
		if t.scratch[table.Name] == 0 {
			t.scratch[table.Name] = len(t.scratch) + 1
		}
		return pretty.Quote(fmt.Sprint("scratch", t.scratch[table.Name]))
	}
	return strings.TrimPrefix(t.schemaOf(table)+"."+pretty.Quote(reveal(object.Name)), ".")
}
