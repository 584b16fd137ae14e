package types

import "time"

// Lengths of time in microseconds, the unit of clocks, instants and intervals.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// The ends of Teradata's calendar: 0001-01-01 and 9999-12-31.
const (
	MinDate Days = -719162
	MaxDate Days = 2932896
)

const secondsPerDay = MicrosPerDay / MicrosPerSecond

var fields = [...]struct {
	name, separator string
	unit            int64
}{
	Year:   {"YEAR", "", 12},
	Month:  {"MONTH", "-", 1},
	Day:    {"DAY", "", MicrosPerDay},
	Hour:   {"HOUR", " ", MicrosPerHour},
	Minute: {"MINUTE", ":", MicrosPerMinute},
	Second: {"SECOND", ":", MicrosPerSecond},
}

// String returns the field's keyword.
func (f Field) String() string { return fields[f].name }

// Unit returns the value of an interval of one such field, in months or in microseconds.
func (f Field) Unit() int64 { return fields[f].unit }

// Separator returns what parts the field from the one before it in an interval's text.
func (f Field) Separator() string { return fields[f].separator }

// DateOf returns a day of the calendar, and whether there is such a day.
func DateOf(year, month, day int) (Days, bool) {
	const shortestMonth = 28
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	exists := 1 <= year && year <= 9999 && 1 <= month && month <= 12 && 1 <= day && (day <= shortestMonth || t.Day() == day)
	return Days(t.Unix() / secondsPerDay), exists
}

// DateOfInteger returns the date that Teradata stores as n, and whether there is one.
func DateOfInteger(n int64) (Days, bool) {
	n += 1900_00_00
	return DateOf(int(n/1_00_00), int(n/100%100), int(n%100))
}

// Integer returns the date as Teradata stores it: (year-1900)*10000 + month*100 + day.
func (d Days) Integer() int64 {
	year, month, day := d.Time().Date()
	return int64((year-1900)*1_00_00 + int(month)*100 + day)
}

// DaysOf returns the date that t shows in its own location.
func DaysOf(t time.Time) Days { return InstantOf(t).Days() }

// ClockOf returns the time of day that t shows in its own location.
func ClockOf(t time.Time) Clock { return InstantOf(t).Clock() }

// InstantOf returns the date and time that t shows in its own location.
func InstantOf(t time.Time) Instant {
	_, offset := t.Zone()
	return Instant(t.UnixMicro() + int64(offset)*MicrosPerSecond)
}

// Time returns the date's midnight in UTC.
func (d Days) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Time returns the time of day on 1970-01-01 in UTC.
func (c Clock) Time() time.Time { return Instant(c).Time() }

// Time returns the timestamp in UTC.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// At returns the timestamp of a time of day on this date.
func (d Days) At(c Clock) Instant { return Instant(d)*MicrosPerDay + Instant(c) }

// Days returns the timestamp's date.
func (i Instant) Days() Days { return Days((i - Instant(i.Clock())) / MicrosPerDay) }

// Clock returns the timestamp's time of day.
func (i Instant) Clock() Clock { return Clock((i%MicrosPerDay + MicrosPerDay) % MicrosPerDay) }
