package value

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

var errTooLarge = errors.New("it is out of range")

func (p *Parser) readNumber(text string, likeKettle bool) (Value, error) {
	if v, ok := p.readPlainNumber(text); ok {
		return v, nil
	}
	n, ok := p.number.Parse(text)
	if !ok || n.End < len(text) && !p.meta.LenientNumber {
		return p.readMisfit(text, n.End)
	}
	if n.OddGroup && !likeKettle {
		return Null, fmt.Errorf("%q is set as the grouping symbol, but three digits do not follow it", string(p.number.Group))
	}
	switch p.meta.Type {
	case Integer:
		i, whole, fits := n.Int()
		if !fits && !likeKettle {
			return Null, errTooLarge
		} else if !whole && !p.cast && !likeKettle {
			return Null, errors.New("it has a fraction")
		}
		return OfInt(i), nil
	case Number:
		x := n.Float()
		if math.IsInf(x, 0) && n.Finite() && !likeKettle {
			return Null, errTooLarge
		}
		return OfFloat(x), nil
	}
	if d, ok := n.Big(); ok {
		return OfBig(d), nil
	}
	return Null, errTooLarge
}

// readMisfit deals with a text that fits the mask only up to a place.
func (p *Parser) readMisfit(text string, at int) (Value, error) {
	if p.meta.Type == BigNumber {
		if d, ok := parseBigLiteral(text); ok {
			return OfBig(d), nil
		}
	}
	if at == len(text) {
		return Null, errors.New("it ends too soon")
	}
	r, _ := utf8.DecodeRuneInString(text[at:])
	return Null, fmt.Errorf("%q is not expected at character %d", string(r), utf8.RuneCountInString(text[:at])+1)
}

func (p *Parser) readPlainNumber(text string) (Value, bool) {
	if p.plain == nil {
		return Null, false
	}
	switch n, ok := p.plain.Read(text); {
	case !ok:
		return Null, false
	case p.meta.Type == Integer:
		i, ok := n.Int()
		return OfInt(i), ok
	case p.meta.Type == Number:
		return OfFloat(n.Float()), true
	default:
		return OfBig(n.Big(new(apd.Decimal))), true
	}
}

// parseBigLiteral reads what Java's BigDecimal constructor does, such as +1.5e3. Kettle tries that when the mask fails.
func parseBigLiteral(text string) (*apd.Decimal, bool) {
	if strings.Trim(text, "0123456789+-.eE") != "" || strings.Contains(text, ".-") || strings.Contains(text, ".+") {
		return nil, false
	}
	d, _, err := apd.NewFromString(text)
	if err != nil {
		return nil, false
	}
	d.Negative = d.Sign() < 0
	return d, true
}
