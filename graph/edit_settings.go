package graph

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

func (d *Document) ensureInfo() *etree.Element {
	if d.kind == Job {
		return d.Root()
	}
	return ensure(d.Root(), "info")
}

// SetSetting sets the text of a tag below Info.
func (d *Document) SetSetting(tag, value string) {
	if d.Setting(tag) != value {
		d.edit("Settings", func() { setText(d.ensureInfo(), tag, value) })
	}
}

func (d *Document) SetParameters(parameters []Parameter) {
	if slices.Equal(parameters, d.Parameters()) {
		return
	}
	d.edit("Parameters", func() {
		blank := newElement("parameter", "name", "", "default_value", "", "description", "")
		setList(ensure(d.ensureInfo(), "parameters"), blank, len(parameters), func(i int, e *etree.Element) {
			setText(e, "name", parameters[i].Name)
			setText(e, "default_value", parameters[i].Default)
			setText(e, "description", parameters[i].Description)
		})
	})
}

// Connection finds a <connection> by its name, ignoring case, or nil.
func (d *Document) Connection(name string) *etree.Element {
	for e := range children(d.Root(), "connection") {
		if strings.EqualFold(text(e, "name"), name) {
			return e
		}
	}
	return nil
}

// AddConnection adds a <connection>, in place of one with the same name. To change one, use Edit.
func (d *Document) AddConnection(connection *etree.Element) {
	d.edit("Add connection", func() {
		switch old := d.Connection(text(connection, "name")); old {
		case connection:
		case nil:
			insert(d.Root(), connection, "order", "step", "slaveservers", "entries")
		default:
			d.Root().InsertChildAt(old.Index(), connection)
			old.Remove()
		}
	})
}

func (d *Document) RemoveConnection(name string) {
	if e := d.Connection(name); e != nil {
		d.edit("Delete connection", func() { e.Remove() })
	}
}

func (d *Document) errorList() *etree.Element { return child(d.Root(), "step_error_handling") }

// SetErrorHandling also adds the hop to the target when that is missing.
func (t *TransMeta) SetErrorHandling(step *Node, h ErrorHandling) error {
	if old, _ := t.ErrorHandling(step); old == h {
		return nil
	}
	return t.Edit("Error handling", func() error {
		if target := t.Node(h.Target); h.Enabled && target != nil && t.Hop(step, target) == nil {
			if _, err := t.AddHop(step, target); err != nil {
				return err
			}
		}
		e := t.index().onError[step]
		if e == nil {
			e = newElement("error", "source_step", step.Name(), "target_step", "", "is_enabled", "")
			for _, detail := range h.details() {
				e.CreateElement(detail.tag)
			}
			insert(ensure(t.Root(), "step_error_handling"), e)
		}
		setText(e, "target_step", h.Target)
		setFlag(e, "is_enabled", h.Enabled)
		for _, detail := range h.details() {
			setText(e, detail.tag, *detail.text)
		}
		return nil
	})
}

func (t *TransMeta) SetPartitionSchemas(schemas []PartitionSchema) {
	if len(schemas)+len(t.PartitionSchemas()) == 0 {
		return
	}
	t.edit("Partition schemas", func() {
		blank := newElement("partitionschema", "name", "", "dynamic", "N", "partitions_per_slave", "")
		setList(ensure(t.ensureInfo(), "partitionschemas"), blank, len(schemas), func(i int, e *etree.Element) {
			schema := schemas[i]
			setText(e, "name", schema.Name)
			if flag(e, "dynamic", false) != schema.Dynamic {
				setFlag(e, "dynamic", schema.Dynamic)
			}
			setText(e, "partitions_per_slave", schema.PerSlave)
			setList(e, newElement("partition", "id", ""), len(schema.IDs), func(j int, partition *etree.Element) {
				setText(partition, "id", schema.IDs[j])
			})
		})
	})
}
