package value

import (
	"strings"

	"spoon/engine/value/dateformat"
)

func (p *Parser) compileDates() error {
	options, err := p.env.dateOptions(p.meta)
	if err != nil {
		return err
	}
	if p.date, err = dateformat.Compile(p.meta.Mask, options); err != nil {
		return err
	}
	if p.meta.Type == Timestamp && !strings.HasPrefix(p.meta.Mask, "yyyy-d") {
		if p.sqlDate, err = dateformat.Compile("yyyy-MM-dd HH:mm:ss", options); err != nil {
			return err
		}
	}
	options.LikeJava = true
	p.javaDate, err = dateformat.Compile(p.meta.Mask, options)
	return err
}

func (p *Parser) readTime(text string, likeKettle bool) (Value, error) {
	if v, ok := p.readSQLTime(text); ok {
		return v, nil
	}
	format := p.date
	if likeKettle {
		format = p.javaDate
	}
	parsed, err := format.Parse(text)
	return Value{typ: p.meta.Type, bits: parsed.Millis, nanos: parsed.Nanos}, err
}

// readSQLTime reads yyyy-MM-dd HH:mm:ss with up to nine decimals.
func (p *Parser) readSQLTime(text string) (Value, bool) {
	if p.sqlDate == nil || len(text) < len("2000-1-1 0:0:0") || text[len("2000")] != '-' {
		return Null, false
	}
	parsed, err := p.sqlDate.Parse(text)
	if err != nil {
		return Null, false
	}
	fraction, hasPoint := strings.CutPrefix(text[parsed.End:], ".")
	if hasPoint == (fraction == "") || len(fraction) > 9 {
		return Null, false
	}
	var nanos int64
	for i := range 9 {
		if nanos *= 10; i < len(fraction) {
			if fraction[i]-'0' > 9 {
				return Null, false
			}
			nanos += int64(fraction[i] - '0')
		}
	}
	return Value{typ: Timestamp, bits: parsed.Millis + nanos/nanosInMilli, nanos: int32(nanos % nanosInMilli)}, true
}

const nanosInMilli = 1_000_000
