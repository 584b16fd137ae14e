// Command bench times Terrarium beside PostgreSQL and hand-written DuckDB. It makes seeded data,
// runs each system in turn several times, checks that their answers agree, and prints the ratios.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
)

const million = 1_000_000

var workloads = []workload{
	{"One query, server running", 1.5, oneQuery},
	{"One query, empty home", 5, coldStart},
	{"Weekly rollup, 3M rows", 5, rollup(3 * million)},
	{"Weekly rollup, 30M rows", 5, rollup(30 * million)},
	{"Weekly rollup, 30M rows within 1 GiB", 0, within("1GiB", rollup(30*million))},
	{"Weekly rollup on Trino, 30M rows", 0, trinoRollup(30 * million)},
	{"TPC-H, scale 1", 5, tpch},
	{"UPDATE FROM, 1M rows into 10M", 3, joinedChange(updateFrom)},
	{"MERGE, 1M rows into 10M", 3, joinedChange(merge)},
	{"fastload, 1M rows", 2, fileLoad(million, fastLoad)},
	{"fastload, 10M rows", 2, fileLoad(10*million, fastLoad)},
	{"tdload, 1M rows", 2, fileLoad(million, terrarium.load)},
	{"tdload, 10M rows", 2, fileLoad(10*million, terrarium.load)},
	{"mload, 1M rows", 2, fileLoad(million, multiLoad)},
	{"mload, 10M rows", 2, fileLoad(10*million, multiLoad)},
	{"BTEQ import, 1M rows", 2, fileLoad(million, bteqImport)},
	{"BTEQ import, 10M rows", 2, fileLoad(10*million, bteqImport)},
	{"Python FastLoad, 100k rows", 2, pythonLoad(100_000)},
	{"Python FastLoad, 1M rows", 2, pythonLoad(million)},
	{"Python fetchall, 1M rows", 2, pythonFetch},
	{"BTEQ export, 1M rows", 2, export(million, bteqExport)},
	{"BTEQ export, 10M rows", 2, export(10*million, bteqExport)},
	{"fexp, 1M rows", 2, export(million, fastExport)},
	{"fexp, 10M rows", 2, export(10*million, fastExport)},
	{"10,000 single-row INSERTs", 2, singleInserts},
	{"1,000 small statements", 1, smallStatements("MULTISET")},
	{"1,000 small statements on SET tables", 1, smallStatements("SET")},
	{"Procedure, scalar loop of 1M", 2, scalarLoop},
	{"Procedure, cursor inserting 100k", 1, cursorLoop},
	{"Parsing scripts", 30, parsing},
}

func main() {
	var o options
	only := flag.String("only", "", "run the workloads whose names match this regular expression")
	runs := flag.Int("runs", 3, "the fewest timed runs of each system; the median counts")
	chartFile := flag.String("chart", "", "also draw the ratios in this SVG file")
	flag.Float64Var(&o.scale, "scale", 1, "multiply every size by this")
	flag.StringVar(&o.postgresPrefix, "postgres", "", "the prefix where PostgreSQL is installed; without it, PostgreSQL is left out")
	flag.StringVar(&o.python, "python", "python3", "a Python that has teradatasql, psycopg and sqlglot")
	flag.StringVar(&o.scripts, "scripts", "examples", "a folder of scripts to parse")
	flag.StringVar(&o.trino, "trino", "", "the URL that make trino-up prints; without it, the work on Trino is left out")
	flag.Parse()

	fmt.Println(tableHeading)
	var outcomes []outcome
	for _, w := range workloads {
		if regexp.MustCompile("(?i)"+*only).MatchString(w.name) && (o.trino != "" || !strings.Contains(w.name, "Trino")) {
			outcomes = append(outcomes, outcome{w, must(w.measure(o, *runs))})
			fmt.Println(outcomes[len(outcomes)-1].row())
		}
	}
	if *chartFile != "" {
		check(os.WriteFile(*chartFile, []byte(chart(outcomes)), 0o644))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics, so that the servers are still stopped.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
