package value

import "fmt"

// With lazy conversion, Kettle writes some values to text files just as they stood in the file that they came from:
// 1.50 stays 1.50. We convert every value as it is read, and keep the text beside those.

// ReadLazily marks a field of a reader that has lazy conversion on.
func (m Meta) ReadLazily() Meta {
	unsized := m.Length == -1 && m.Precision == -1 && (m.Mask == "" || m.Group != "")
	if (m.Trim == "" || m.Trim == TrimNone) && (m.Type.IsTime() || unsized && (m.Type == Number || m.Type == BigNumber)) {
		m.readAs = m.format()
	}
	return m
}

// Converted is the field after a step has given it normal storage.
func (m Meta) Converted() Meta {
	m.readAs = ""
	return m
}

// KeepsText reports a field whose columns have AsRead, and whose format has not changed since.
func (m Meta) KeepsText() bool { return m.readAs != "" && m.readAs == m.format() }

func (m Meta) format() string {
	if m.Type.IsTime() {
		m.Length, m.Precision, m.Decimal, m.Group = 0, 0, "", ""
	}
	return fmt.Sprint(m.Type, m.Length, m.Precision, m.Trim.Apply(" . "), []string{m.Mask, m.Decimal, m.Group, m.Locale, m.Zone})
}
