package validation

import (
	"slices"
	"strings"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/text/luhn"
	"spoon/engine/value"
)

func init() {
	step.Register[CreditCardValidator](spec.About{
		ID: "CreditCardValidator", Name: "Credit card validator", Category: "Validation", Icon: "validation/key",
		Help:        "Checks a card number's check digit, and names its issuer.",
		Differences: []string{"The messages are worded differently.", "A number of fewer than four digits is checked like any other; Kettle fails."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// CreditCardValidator checks card numbers.
type CreditCardValidator struct {
	Field      string `path:"fieldname" label:"Credit card field" is:"field,required"`
	OnlyDigits bool   `path:"onlydigits" label:"Get only digits"`
	Result     string `path:"resultfieldname" label:"Result fieldname" is:"newfield,vars,required" new:"result" group:"Output fields"`
	Issuer     string `path:"cardtype" label:"Credit card type field" is:"newfield,vars" new:"card type"`
	Message    string `path:"notvalidmsg" label:"Not valid message" is:"newfield,vars" new:"not valid message"`
}

func (s *CreditCardValidator) Layout(d *step.Design) (*row.Layout, error) {
	out := d.In.Add(value.NewMeta(s.Result, value.Boolean))
	for _, name := range []string{s.Issuer, s.Message} {
		if name != "" {
			out = out.Add(value.NewMeta(name, value.String))
		}
	}
	return out, nil
}

// issuers are under the names that Kettle puts in rows. The first whose prefix fits decides.
var issuers = []struct {
	name, prefixes string
	lengths        []int // none for any
}{
	{"Switch", "4903 4905 4911 4936 6333 6759", []int{16, 18, 19}},
	{"Laser", "6304 6706 6771 6709", []int{16, 17, 18, 19}},
	{"Visa", "4", []int{13, 16}},
	{"Mastercard", "51 52 53 54 55", []int{16}},
	{"American Express", "34 37", []int{15}},
	{"En Route", "2014 2149", []int{15}},
	{"Diner's CLub/Carte Blanche", "36 38 300 301 302 303 304 305", []int{14}},
	{"Discover", "6011", []int{16}},
	{"JCB1", "3", []int{16}},
	{"JCB2", "2131 1800", []int{15}},
	{"BankCard", "5610", []int{16}},
	{"Maestro", "5018 5020 5038 6761 6763", []int{12, 13, 14, 15, 16, 17, 18, 19}},
	{"Solo", "6334 6767", []int{16, 18, 19}},
	{"Airplus", "192 122", nil},
	{"Voyager", "8699", []int{15}},
}

func issuerOf(number string) value.Value {
	for _, issuer := range issuers {
		for prefix := range strings.FieldsSeq(issuer.prefixes) {
			if !strings.HasPrefix(number, prefix) {
				continue
			}
			if issuer.lengths == nil || slices.Contains(issuer.lengths, len(number)) {
				return value.OfString(issuer.name)
			}
			return value.Null
		}
	}
	return value.Null
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

// cardProblem is blank for a number that passes Luhn's check.
func cardProblem(number string) string {
	if number == "" {
		return "The card number is blank."
	} else if strings.ContainsFunc(number, notDigit) {
		return "The card number holds more than digits."
	}
	if !luhn.Valid(number) {
		return "The card number's check digit is wrong."
	}
	return ""
}

func (s *CreditCardValidator) Open(c *step.Context) (step.Work, error) {
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		read, err := step.ReadAs(c, in, s.Field, value.String, "CreditCardValidator001")
		return func(b *row.Batch) ([]*value.Column, []value.Fault) {
			numbers, faults := read(b)
			valid := value.NewColumn(value.Boolean, b.Len)
			names, problems := value.Repeat(value.String, value.Null, b.Len), value.Repeat(value.String, value.Null, b.Len)
			for i, number := range numbers.Strings {
				if s.OnlyDigits {
					number = strings.Join(strings.FieldsFunc(number, notDigit), "")
				}
				if problem := cardProblem(number); problem != "" {
					problems.Set(i, value.OfString(problem))
				} else {
					valid.Ints[i] = 1
					names.Set(i, issuerOf(number))
				}
			}
			columns := b.Plus(valid)
			if s.Issuer != "" {
				columns = append(columns, names)
			}
			if s.Message != "" {
				columns = append(columns, problems)
			}
			return columns, faults
		}, err
	}), nil
}
