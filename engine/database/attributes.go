package database

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/spec"
)

// Kettle keeps most of a connection in a list of codes and values, which a path cannot address.
// Such settings are written below a passing element, and moved to the list from there.
const (
	passingTag      = "attr"
	portCode        = "PORT_NUMBER"
	optionPrefix    = "EXTRA_OPTION_"
	partitionPrefix = "CLUSTER_"
	blankOption     = "><EMPTY><"
)

// inheritsOptionsOf names the type whose options also apply to another.
var inheritsOptionsOf = map[string]string{
	"MARIADB": "MYSQL", "MSSQLNATIVE": "MSSQL", "REDSHIFT": "POSTGRESQL", "GREENPLUM": "POSTGRESQL",
}

// AfterRead fills in the settings that are attributes.
func (c *Connection) AfterRead(el *etree.Element) {
	stored := readAttributes(el)
	record := spec.Of(c)
	for _, s := range record.Schema.Settings {
		if code, ok := strings.CutPrefix(s.Paths[0], passingTag+"/"); ok && s.Kind != spec.List {
			_ = record.SetText(s, stored[code]) // none is a number
		}
	}
	if port := stored[portCode]; port != "" {
		c.Port = port
	}
	for _, code := range slices.Sorted(maps.Keys(stored)) {
		if name, ok := c.optionIn(code); ok {
			c.Options = append(c.Options, Option{name, strings.TrimPrefix(stored[code], blankOption)})
		}
	}
	for n := 0; stored[partitionCode("HOSTNAME", n)] != ""; n++ {
		var partition Partition
		item := spec.Of(&partition)
		for _, s := range item.Schema.Settings {
			_ = item.SetText(s, stored[partitionCode(s.Paths[0], n)]) // all are text
		}
		c.Partitions = append(c.Partitions, partition)
	}
}

// AfterWrite moves the settings that are attributes to their place.
func (c *Connection) AfterWrite(el *etree.Element) {
	wanted := readAttributes(el)
	if passing := el.SelectElement(passingTag); passing != nil {
		el.RemoveChild(passing)
		for _, setting := range passing.ChildElements() {
			if len(setting.ChildElements()) == 0 {
				wanted[setting.Tag] = setting.Text()
			}
		}
	}
	wanted[portCode] = c.Port
	stored := ReadConnection(el)
	if !slices.Equal(stored.Options, c.Options) {
		maps.DeleteFunc(wanted, func(code, _ string) bool { _, ok := c.optionIn(code); return ok })
		for _, option := range c.Options {
			wanted[optionPrefix+c.Type+"."+option.Name] = option.Value
		}
	}
	maps.DeleteFunc(wanted, func(code, _ string) bool { return strings.HasPrefix(code, partitionPrefix) })
	for n := range c.Partitions {
		item := spec.Of(&c.Partitions[n])
		for _, s := range item.Schema.Settings {
			wanted[partitionCode(s.Paths[0], n)] = item.Text(s)
		}
	}
	writeAttributes(el, wanted)
}

func partitionCode(part string, n int) string { return partitionPrefix + part + "_" + strconv.Itoa(n) }

// optionIn gives the option that a code holds. Those left from when the connection had another type do not count.
func (c *Connection) optionIn(code string) (name string, ok bool) {
	typed, isOption := strings.CutPrefix(code, optionPrefix)
	owner, name, _ := strings.Cut(typed, ".")
	return name, isOption && name != "" && (owner == c.Type || owner == inheritsOptionsOf[c.Type])
}

func attributeElements(el *etree.Element) []*etree.Element {
	if list := spec.ElementAt(el, "attributes"); list != nil {
		return list.SelectElements("attribute")
	}
	return nil
}

func readAttributes(el *etree.Element) map[string]string {
	stored := map[string]string{}
	for _, attribute := range attributeElements(el) {
		stored[spec.TextAt(attribute, "code")] = spec.TextAt(attribute, "attribute")
	}
	return stored
}

// writeAttributes touches only the attributes that change. Like Kettle, it stores none that is blank.
func writeAttributes(el *etree.Element, wanted map[string]string) {
	for _, attribute := range attributeElements(el) {
		code := spec.TextAt(attribute, "code")
		switch text := wanted[code]; text {
		case spec.TextAt(attribute, "attribute"):
		case "":
			attribute.Parent().RemoveChild(attribute)
		default:
			spec.SetTextAt(attribute, "attribute", text)
		}
		delete(wanted, code)
	}
	list := spec.ElementAt(el, "attributes")
	if list == nil {
		list = el.CreateElement("attributes")
	}
	for _, code := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[code] != "" {
			attribute := list.CreateElement("attribute")
			spec.SetTextAt(attribute, "code", code)
			spec.SetTextAt(attribute, "attribute", wanted[code])
		}
	}
}
