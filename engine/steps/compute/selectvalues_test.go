package compute

import (
	"testing"

	"spoon/engine/step"
	"spoon/engine/step/steptest"
)

func TestSelectValues(t *testing.T) {
	fields := func(tags string) step.Settings {
		return steptest.FromXML(t, "SelectValues", "<fields>"+tags+"</fields>")
	}
	steptest.Check(t, steptest.Case{
		Name: "each tab sees the names of the one before",
		Settings: fields(`<field><name>ID</name><rename>key</rename></field><field><name>id</name><rename>text</rename></field>
			<select_unspecified>Y</select_unspecified><remove><name>gone</name></remove>
			<meta><name>text</name><rename>code</rename><type>String</type><conversion_mask>000</conversion_mask></meta>`),
		In:   "b | id:Integer | gone | Z | a \n 1 | 7 | 2 | 3 | 4",
		Want: "key:Integer | code | Z | a | b \n 7 | 007 | 3 | 4 | 1",
	}, steptest.Case{
		Name: "a faulty row takes the error hop as it came, with its first fault",
		Settings: fields(`<meta><name>x</name><type>Number</type><conversion_mask>#,##0.0</conversion_mask></meta>
			<meta><name>n</name><type>Integer</type></meta>`),
		In:           "n | x \n 12.9 | 1,234.5 \n ? | 1,5 \n ? | 1 \n null | null",
		Want:         "n:Integer | x:Number \n 12 | 1234.5 \n null | null",
		WantRejected: "n | x | error_field \n ? | 1,5 | x \n ? | 1 | n",
	}, steptest.Case{
		Name: "locale, zone and encoding",
		Settings: fields(`<meta><name>day</name><type>Date</type><conversion_mask>d MMMM yyyy</conversion_mask>
			<date_format_locale>de_DE</date_format_locale><date_format_timezone>Europe/Berlin</date_format_timezone></meta>
			<meta><name>raw</name><type>String</type><encoding>ISO-8859-1</encoding></meta>`),
		In:   "day | raw:Binary \n 7 März 2021 | e9",
		Want: "day:Date | raw \n 2021-03-06 23:00:00 | é",
	}, steptest.Case{
		Name:     "a short Boolean's words are not cut",
		Settings: fields(`<meta><name>flag</name><type>String</type></meta>`),
		In:       "flag:Boolean:3 \n false",
		Want:     "flag \n false",
		Then: func(t *testing.T, o *steptest.Outcome) {
			if length := o.Sent(steptest.Tested)[0].Layout.Fields[0].Length; length != -1 {
				t.Errorf("length %d", length)
			}
		},
	}, steptest.Case{
		Name:      "a misspelt zone",
		Settings:  fields(`<meta><name>a</name><date_format_timezone>Europe/Berln</date_format_timezone></meta>`),
		In:        "a:Date \n 2020-01-01",
		WantError: `no time zone "Europe/Berln"`,
	}, steptest.Case{
		Name:      "one name twice",
		Settings:  fields(`<field><name>a</name></field><field><name>b</name><rename>a</rename></field>`),
		In:        "a | b \n 1 | 2",
		WantError: `two selected fields are named "a"`,
	}, steptest.Case{
		Name: "nothing to do", Settings: fields(""), In: "a \n 1", WantError: "no field is selected",
	})
}
