package check_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"terrarium/internal/check"
)

func translate(t *testing.T, trino bool) string {
	t.Helper()
	var out strings.Builder
	if err := check.Translate(&out, []string{"testdata/translate.bteq"}, trino, check.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// TestTranslationRuns gives the text to a DuckDB that knows nothing of Terrarium.
func TestTranslationRuns(t *testing.T) {
	db := must(sql.Open("duckdb", ""))
	defer db.Close()
	text := translate(t, false)
	rows, err := db.Query(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	defer rows.Close()
	var id, otherID, offset, line, total string
	rows.Next()
	if err := rows.Scan(&id, &otherID, &offset, &line, new(any), &total); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(must(rows.Columns())[2:], []string{id, otherID, offset, line, total}); got != "[offset line_1 Net Amount Total] [1 7 2 <b> 3]" {
		t.Errorf("got %s from:\n%s", got, text)
	}
}

func TestTranslationIsReadable(t *testing.T) {
	for trino, wants := range map[bool][]string{
		false: {"CREATE TABLE cities (id INTEGER, city VARCHAR, \"offset\" INTEGER);\n", "\nFROM shop.orders\nWHERE (orders.id = "},
		true:  {"-- If this finds a row, the statement fails with 2801 ", "DECIMAL '5.50'", "INNER JOIN cities\n"},
	} {
		text := translate(t, trino)
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%q is not in:\n%s", want, text)
			}
		}
		for line := range strings.Lines(text) {
			if len(line) > 120 && !strings.HasPrefix(line, "--") || strings.Contains(line, "hunter2") || strings.Contains(line, "not supported") {
				t.Errorf("a line is %q", line)
			}
		}
	}
}

func TestTranslationNamesWhatItLeavesOut(t *testing.T) {
	script := "SELECT a FROM unseen;\nSELECT FROM;\nSELECT '${DAY}';\nSELECT LZCOMP('a');\nSELECT 1\n.QUIT\nDELETE FROM ${DB}.t;\n"
	options := estate(t, txtar.Parse([]byte("-- ddl/t.sql --\nCREATE TABLE ${DB}.t (a INTEGER);\n-- a.sql --\n"+script)), forms["plain"])
	options.Definitions = []string{"ddl"}
	var out strings.Builder
	err := check.Translate(&out, []string{"a.sql"}, false, options)
	for _, want := range []string{"a.sql:1: 3807 Object 'unseen'", "a.sql:2: 3706 Syntax error", "a.sql:3: a placeholder", "a.sql:4: 9999 The function LZCOMP", "a.sql:5: 3706 Syntax error: no semicolon"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
	if !strings.HasSuffix(out.String(), "\nDELETE FROM \"${DB}\".t\nWHERE TRUE;\n\n") {
		t.Errorf("got:\n%s", &out)
	}
}

func TestTranslatedConversionsNeedNoFunctionOfOurs(t *testing.T) {
	const script = `CREATE TABLE t (s VARCHAR(10), d VARCHAR(10), n DECIMAL(7,2));
INSERT t ('12.345', '31/01/2024', 1234.5);
SELECT CAST(s AS DECIMAL(5,2)) || '|' || TO_CHAR(n, 'FM9,990.0') || '|' || (n (FORMAT 'Z,ZZ9')) || '|' || (CAST(d AS DATE FORMAT 'DD/MM/YYYY') (FORMAT 'YYYYMMDD')) FROM t;`
	var text strings.Builder
	if err := check.Translate(&text, []string{"a.sql"}, false, estate(t, txtar.Parse([]byte("-- a.sql --\n"+script)), forms["plain"])); err != nil {
		t.Fatal(err)
	}
	db := must(sql.Open("duckdb", ""))
	defer db.Close()
	var got string
	if err := db.QueryRow(text.String()).Scan(&got); err != nil || strings.TrimSpace(got) != "12.34|1,234.5|1,234|20240131" {
		t.Errorf("got %q, %v from:\n%s", got, err, &text)
	}
}
