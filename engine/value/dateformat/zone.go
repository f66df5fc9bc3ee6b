package dateformat

import (
	"strings"

	"spoon/engine/value/calendar"
	"spoon/engine/value/locale"
)

// parsedZone is the zone that a text names: an offset, or a zone and a season.
type parsedZone struct {
	given  bool
	offset int64
	named  *calendar.Zone
}

func (z parsedZone) instant(wall int64) int64 {
	if z.named == nil {
		return wall - z.offset
	}
	ms := z.named.Instant(wall)
	return ms + z.named.Saving(ms) - z.offset
}

func (r *reader) readZone(p *part) error {
	r.zone = parsedZone{given: true}
	signed := func() bool { return r.at < len(r.text) && (r.text[r.at] == '+' || r.text[r.at] == '-') }
	switch {
	case p.letter == 'X' && strings.HasPrefix(r.text[r.at:], "Z"):
		r.at++
		return nil
	case p.letter == 'X' && signed():
		return r.readOffset([]string{"+01", "+0100", "+01:00"}[p.count-1])
	case p.letter == 'X':
		return r.expected("Z or an offset")
	case signed():
		return r.readOffset("+0100")
	case r.matchLength("GMT") == 0:
		return r.readZoneName()
	}
	if r.at += len("GMT"); !signed() {
		return nil
	}
	if strings.IndexByte(r.text[r.at:], ':') == len("+1") {
		return r.readOffset("+1:00")
	}
	return r.readOffset("+01:00")
}

// readOffset reads an offset that has the shape of the example.
func (r *reader) readOffset(example string) error {
	text := r.text[r.at:]
	ok, n := len(text) >= len(example), int64(0)
	for i := 1; ok && i < len(example); i++ {
		if example[i] == ':' {
			ok = text[i] == ':'
		} else {
			ok, n = text[i]-'0' <= 9, n*10+int64(text[i]-'0')
		}
	}
	if example == "+01" {
		n *= 100
	}
	if !ok || n/100 > 23 || n%100 > 59 {
		return r.expected("an offset like " + example)
	}
	if r.zone.offset = (n/100*60 + n%100) * calendar.MinuteMillis; text[0] == '-' {
		r.zone.offset = -r.zone.offset
	}
	r.at += len(example)
	return nil
}

// readZoneName tries the format's own zone first, since names such as CST are shared.
func (r *reader) readZoneName() error {
	if r.takeZoneName(r.format.zoneNames) {
		r.zone.named = r.format.zone
		return nil
	}
	for _, names := range locale.AllZoneNames() {
		if len(names.IDs) > 0 && r.takeZoneName(names) {
			location, err := locale.Zone(names.IDs[0])
			r.zone.named = calendar.ZoneOf(location)
			return err
		}
	}
	return r.expected("a time zone")
}

func (r *reader) takeZoneName(names locale.ZoneNames) bool {
	standard := max(r.matchLength(names.Long), r.matchLength(names.Short))
	summer := max(r.matchLength(names.LongSummer), r.matchLength(names.ShortSummer))
	if summer > standard {
		r.zone.offset = calendar.HourMillis
	}
	r.at += max(standard, summer)
	return standard+summer > 0
}
