package session_test

import (
	"testing"

	"terrarium/internal/sqlerr"
)

func TestANewTableIsSearchedOnceAnyoneHasAddedToIt(t *testing.T) {
	maker, other := twoJobs(t)
	other.Must("INSERT one (1)", "INSERT two (1)")
	wantFailure(t, maker.Try("INSERT one (1)"), sqlerr.DuplicateRow)

	maker.Must("CREATE TABLE three (n INTEGER)")
	other.Must("INSERT three (1)")
	maker.Must("INSERT three SELECT * FROM two")
	wantRows(t, maker, "SELECT * FROM three", "1")
}

func TestEachInstanceOfAGlobalTemporaryTableIsSearched(t *testing.T) {
	a, b := twoJobs(t)
	a.Must("CREATE GLOBAL TEMPORARY TABLE g (n INTEGER) ON COMMIT PRESERVE ROWS", "INSERT g (1)")
	wantRows(t, b, "SELECT COUNT(*) FROM g", "0")
	wantFailure(t, a.Try("INSERT g (1)"), sqlerr.DuplicateRow)
	b.Must("INSERT g (1)")
	wantFailure(t, b.Try("INSERT g (1)"), sqlerr.DuplicateRow)
}
