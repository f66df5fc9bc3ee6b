package value

import "github.com/cockroachdb/apd/v3"

// ParseColumn reads many texts, and may take over and change the slice. A faulty row is null.
func (p *Parser) ParseColumn(texts []string) (*Column, []Fault) {
	if p.meta.Type == String {
		return p.stringColumn(texts), nil
	}
	out, trims := NewColumn(p.meta.Type, len(texts)), p.meta.Trim.Trims()
	decimals := make([]apd.Decimal, len(out.Decimals))
	var faults []Fault
	for i, text := range texts {
		if trims {
			text = p.meta.Trim.Apply(text)
		}
		// The usual spellings go straight into the column.
		switch {
		case text == "":
			out.SetNull(i)
			continue
		case p.plain != nil:
			switch n, ok := p.plain.Read(text); {
			case !ok:
			case out.Type == Number:
				out.Floats[i] = n.Float()
				continue
			case out.Type == BigNumber:
				out.Decimals[i] = n.Big(&decimals[i])
				continue
			default:
				if out.Ints[i], ok = n.Int(); ok {
					continue
				}
			}
		case out.Type == Date:
			if parsed, err := p.date.Parse(text); err == nil {
				out.Ints[i] = parsed.Millis
				continue
			}
		case out.Type == Timestamp:
			if v, err := p.readTime(text, false); err == nil {
				out.Ints[i], out.Nanos[i] = v.bits, v.nanos
				continue
			}
		case out.Type == Boolean:
			if yes, known := ParseBool(text); known {
				out.Ints[i] = OfBool(yes).bits
				continue
			}
		}
		v, err := p.Parse(text)
		if err != nil {
			faults = append(faults, Fault{Row: i, Field: p.meta.Name, Err: err})
		}
		out.Set(i, v)
	}
	return out, faults
}

func (p *Parser) stringColumn(texts []string) *Column {
	out := &Column{Type: String, Strings: texts}
	if !p.env.EmptyIsNotNull {
		for i, text := range texts {
			if text == "" {
				out.SetNull(i)
			}
		}
	}
	if p.meta.Trim.Trims() {
		for i, text := range texts {
			texts[i] = p.meta.Trim.Apply(text)
		}
	}
	return out
}
