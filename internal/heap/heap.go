// Package heap makes garbage collections rarer. Our programs keep little in Go's heap and make much
// garbage, so each page of rows, or each long request, would set one off.
package heap

import "runtime/debug"

var floor []byte //nolint:unused // It is there to be counted.

// SetFloor counts memory that is never touched as live, which suits a program that may come to hold much.
func SetFloor() { floor = make([]byte, 32<<20) }

// Loosen lets the heap grow fivefold. Unlike a floor, that costs a short run nothing.
func Loosen() { debug.SetGCPercent(400) }
