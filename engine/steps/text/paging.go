package text

import (
	"io"

	"spoon/engine/delimited"
)

// Paging says which of a file's lines hold rows.
type Paging struct {
	Header        bool `path:"header" label:"Header" new:"Y" inject:"HEADER_PRESENT"`
	HeaderLines   int  `path:"nr_headerlines" label:"Number of header lines" default:"1" when:"Header" inject:"NR_HEADER_LINES" is:"beside"`
	Footer        bool `path:"footer" label:"Footer" inject:"HAS_FOOTER"`
	FooterLines   int  `path:"nr_footerlines" label:"Number of footer lines" default:"1" when:"Footer" inject:"NR_FOOTER_LINES" is:"beside"`
	Wrapped       bool `path:"line_wrapped" label:"Wrapped lines" inject:"HAS_WRAPPED_LINES"`
	Wraps         int  `path:"nr_wraps" label:"Number of times wrapped" default:"1" when:"Wrapped" inject:"NR_WRAPS" is:"beside"`
	Paged         bool `path:"layout_paged" label:"Paged layout (printout)" help:"The header and footer then come with every page." inject:"HAS_PAGED_LAYOUT"`
	PageLines     int  `path:"nr_lines_per_page" label:"Number of lines per page" default:"1" new:"80" when:"Paged" inject:"NR_LINES_PER_PAGE" is:"beside"`
	DocumentLines int  `path:"nr_lines_doc_header" label:"Document header lines" default:"1" new:"0" when:"Paged" inject:"NR_DOC_HEADER_LINES"`
	NoEmptyLines  bool `path:"noempty" label:"No empty rows" is:"beside" default:"Y" inject:"NO_EMPTY_LINES"`
}

func (p *Paging) headerLines() int {
	if !p.Header {
		return 0
	}
	return max(p.HeaderLines, 1)
}

func (p *Paging) footerLines() int {
	if !p.Footer {
		return 0
	}
	return max(p.FooterLines, 0)
}

// pager picks the records of one file that are rows.
type pager struct {
	*Paging
	source  *source
	filters lineFilters
	skipped func() // is told of each header line, and of each page's footer lines

	held []delimited.Record // kept back, because they may be the file's footer
}

func (p *pager) each(do func(delimited.Record) error) error {
	if p.Paged {
		for range p.DocumentLines {
			if _, err := p.source.next(); err != nil {
				return unlessEOF(err)
			}
		}
	}
	err := p.skip(p.headerLines(), nil)
	for rows := 1; err == nil; rows++ {
		var record delimited.Record
		if record, err = p.row(); err != nil {
			break
		}
		if err := do(record); err != nil {
			return err
		}
		if p.Paged && rows%max(p.PageLines, 1) == 0 {
			err = p.skip(p.footerLines()+p.headerLines(), p.filters)
		}
	}
	return unlessEOF(err)
}

func (p *pager) skip(lines int, filters lineFilters) error {
	for range lines {
		if _, err := p.line(filters); err != nil {
			return err
		}
		p.skipped()
	}
	return nil
}

func (p *pager) line(filters lineFilters) (delimited.Record, error) {
	for {
		record, err := p.source.next()
		if err != nil {
			return record, err
		}
		if p.NoEmptyLines && p.source.isBlank(record.Text) {
			continue
		}
		if keep, stop := filters.judge(record.Text); keep {
			return record, nil
		} else if stop {
			p.source.ahead, p.source.ended = nil, io.EOF
		}
	}
}

func (p *pager) bodyLine() (record delimited.Record, err error) {
	if !p.Footer || p.Paged {
		return p.line(p.filters)
	}
	for len(p.held) <= p.footerLines() {
		if record, err = p.line(p.filters); err != nil {
			return record, err
		}
		p.held = append(p.held, record)
	}
	record = p.held[0]
	p.held = append(p.held[:0], p.held[1:]...)
	return record, nil
}

func (p *pager) row() (delimited.Record, error) {
	record, err := p.bodyLine()
	for i := 0; err == nil && p.Wrapped && i < p.Wraps; i++ {
		rest, err := p.bodyLine()
		if err != nil {
			return record, unlessEOF(err)
		}
		record.Text += rest.Text
	}
	return record, err
}
