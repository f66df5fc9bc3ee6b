package email

import (
	"fmt"
	"net/mail"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ParseDate reads a date of RFC 822, as mail and RSS have them. A zone whose name is unknown or ambiguous is an error.
func ParseDate(text string) (time.Time, error) {
	return mail.ParseDate(withOffset(strings.TrimSpace(text)))
}

var zoneOffsets = map[string]string{
	"Z": "+0000", "UT": "+0000", "UTC": "+0000", "GMT": "+0000",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
	"AKST": "-0900", "AKDT": "-0800", "HST": "-1000", "BRT": "-0300",
	"WET": "+0000", "WEST": "+0100", "BST": "+0100", "CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300", "MSK": "+0300", "SAST": "+0200",
	"HKT": "+0800", "SGT": "+0800", "JST": "+0900", "KST": "+0900", "AWST": "+0800", "AEST": "+1000", "AEDT": "+1100", "NZST": "+1200", "NZDT": "+1300",
}

// withOffset spells a date's zone as +hhmm, because Go takes a name that it does not know for UTC.
func withOffset(date string) string {
	at := strings.LastIndexByte(date, ' ') + 1
	zone := strings.ToUpper(date[at:])
	if offset, known := zoneOffsets[zone]; known {
		return date[:at] + offset
	}
	zone = strings.Replace(strings.TrimPrefix(zone, "GMT"), ":", "", 1)
	if hours, err := strconv.Atoi(zone); err == nil && len(zone) <= len("+12") {
		return fmt.Sprintf("%s%+03d00", date[:at], hours)
	}
	return date[:at] + strings.TrimLeftFunc(zone, unicode.IsLetter)
}
