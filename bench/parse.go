package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"terrarium/internal/heap"
	"terrarium/internal/script"
	"terrarium/internal/sql/syntax"
)

//go:embed parse.py
var parseProgram string

// parsing reads the requests that both parsers take, repeated until starting Python costs little beside them.
func parsing(l *lab) []entry {
	const textBytes = 8 << 20
	heap.SetFloor() // As the server, in which requests are parsed, does.
	file := l.path("requests.json")
	sqlglot := func(args ...string) string {
		return output(exec.Command(l.python, append([]string{"-", file}, args...)...), parseProgram)
	}
	requests := parsed(requestsUnder(l.scripts))
	check(os.WriteFile(file, must(json.Marshal(requests)), 0o600))
	check(json.Unmarshal([]byte(sqlglot("list")), &requests))
	requests = slices.Repeat(requests, 1+l.scaled(textBytes)/len(strings.Join(requests, "")))
	check(os.WriteFile(file, must(json.Marshal(requests)), 0o600))
	return []entry{
		printing(l.terrarium.name(), func() string { return strconv.Itoa(len(parsed(requests))) }),
		printing("sqlglot", func() string { return sqlglot() }),
	}
}

func parsed(requests []string) (good []string) {
	for _, request := range requests {
		if _, err := syntax.Parse(request); err == nil {
			good = append(good, request)
		}
	}
	return good
}

func requestsUnder(dir string) (requests []string) {
	files := os.DirFS(dir)
	check(fs.WalkDir(files, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		reader := script.NewReader(bytes.NewReader(must(fs.ReadFile(files, name))), script.BTEQ)
		for in, err := reader.Next(); err == nil; in, err = reader.Next() {
			if in.SQL != "" {
				requests = append(requests, in.SQL)
			}
		}
		return nil
	}))
	return requests
}
