package main

import (
	"fmt"
	"strings"
)

const accountColumns = "id INTEGER, balance DECIMAL(12,2), holder VARCHAR(20)"

// A change is a statement from the table delta into the table accounts, in Teradata's and in PostgreSQL's SQL.
type change struct{ teradata, postgres string }

const mergeDelta = `MERGE INTO accounts AS t USING delta AS d ON t.id = d.id WHEN MATCHED THEN UPDATE SET balance = t.balance + d.balance
WHEN NOT MATCHED THEN INSERT VALUES (d.id, d.balance, d.holder);`

var (
	updateFrom = change{
		"UPDATE t FROM accounts AS t, delta AS d SET balance = t.balance + d.balance WHERE t.id = d.id;",
		"UPDATE accounts AS t SET balance = t.balance + d.balance FROM delta AS d WHERE t.id = d.id;",
	}
	merge = change{mergeDelta, mergeDelta}
)

// joinedChange applies a million rows, a tenth of them new, to ten million under a unique key.
func joinedChange(c change) func(*lab) []entry {
	return func(l *lab) []entry {
		rows := l.scaled(10_000_000)
		accounts := "SELECT i * %d, (hash(i) %% 100000)::INTEGER * 0.01, 'holder ' || i FROM range(%d) AS r (i)"
		l.share("accounts", accountColumns, fmt.Sprintf(accounts, 1, rows))
		l.share("delta", accountColumns, fmt.Sprintf(accounts, 11, rows/10))
		l.terrarium.run("ALTER TABLE accounts MODIFY UNIQUE PRIMARY INDEX (id);")
		if l.postgres != nil {
			l.postgres.run("CREATE UNIQUE INDEX ON accounts (id);")
		}
		reset, totals := fmt.Sprintf("DELETE FROM accounts WHERE id >= %d;", rows), "SELECT COUNT(*), SUM(balance) FROM accounts;"
		return []entry{sqlEntry(l.terrarium, reset, c.teradata, totals), sqlEntry(l.postgres, reset+"VACUUM accounts;", c.postgres, totals)}
	}
}

// singleInserts adds rows, each a request of its own, to a SET table. PostgreSQL's has a unique index instead.
func singleInserts(l *lab) []entry {
	l.share("ledger_rows", loadColumns, loadRows(l.scaled(1_000_000)))
	l.terrarium.run("CREATE SET TABLE ledger AS (SELECT * FROM ledger_rows) WITH DATA;")
	if l.postgres != nil {
		l.postgres.run("CREATE TABLE ledger AS SELECT * FROM ledger_rows; CREATE UNIQUE INDEX ON ledger (pk, sold, quantity, amount, upper(iban));")
	}
	var script strings.Builder
	for i := range l.scaled(10_000) {
		fmt.Fprintf(&script, "INSERT INTO ledger VALUES (%d, DATE '2022-01-%02d', %d, %d.%02d, 'DE%020d');\n", -1-i, 1+i%28, i%97, i%1000, i%100, i)
	}
	const reset, totals = "DELETE FROM ledger WHERE pk < 0;", "SELECT COUNT(*), SUM(amount) FROM ledger;"
	return []entry{sqlEntry(l.terrarium, reset, script.String(), totals), sqlEntry(l.postgres, reset, script.String(), totals)}
}

// smallStatements is a hundred steps of a job, each of ten statements on a few rows. The peers' tables
// are like Teradata's MULTISET ones.
func smallStatements(kind string) func(*lab) []entry {
	const step = `CREATE %[1]s TABLE kept (id INTEGER, amount DECIMAL(9,2), note VARCHAR(20));
CREATE %[1]s %[2]s TABLE scratch (id INTEGER, amount DECIMAL(9,2)) %[3]s;
INSERT INTO scratch VALUES (1, 2.50);
INSERT INTO scratch SELECT id + 1, amount * 2 FROM scratch;
INSERT INTO kept SELECT id, amount, 'new' FROM scratch;
UPDATE kept SET amount = amount + 1 WHERE id = 2;
DELETE FROM kept WHERE id = 1;
SELECT COUNT(*), SUM(amount) FROM kept;
DROP TABLE scratch;
DROP TABLE kept;
`
	ours := fmt.Sprintf(step, kind, "VOLATILE", "ON COMMIT PRESERVE ROWS") + ".IF ERRORCODE <> 0 THEN .QUIT 8\n"
	theirs := fmt.Sprintf(step, "", "TEMPORARY", "")
	return func(l *lab) []entry {
		job := func(s system, step string) entry { return sqlEntry(s, "", strings.Repeat(step, l.scaled(100)), "") }
		return []entry{job(l.terrarium, ours), job(l.postgres, theirs), job(l.duck, theirs)}
	}
}
