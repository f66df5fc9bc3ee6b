// Package spreadsheet holds the steps that read and write workbooks.
package spreadsheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"spoon/engine/vfs"
	"spoon/engine/workbook"
	"spoon/engine/workbook/ods"
	"spoon/engine/workbook/xls"
	"spoon/engine/workbook/xlsx"
	"spoon/engine/workbook/zipped"
)

// withBook opens a workbook for use. Its format is told by its content, since names and settings are often wrong.
func withBook(file vfs.File, encoding, password string, use func(workbook.Reader) error) error {
	r, err := file.OpenRandom()
	if err != nil {
		return err
	}
	defer r.Close()
	book, err := openBook(r.SectionReader, encoding, password)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return use(book)
}

func openBook(r *io.SectionReader, encoding, password string) (workbook.Reader, error) {
	start := make([]byte, len(xls.Signature))
	if _, err := r.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(start, []byte("PK")):
		archive, err := zipped.Open(r, r.Size())
		if err != nil {
			return nil, err
		} else if archive.Part(ods.Content) != nil {
			return ods.Open(archive)
		}
		return xlsx.Open(archive)
	case string(start) == xls.Signature:
		compound, err := xls.OpenCompound(r, r.Size())
		if err != nil {
			return nil, err
		} else if compound.Encrypted {
			return openEncrypted(r, password)
		}
		return xls.Open(compound, encoding)
	case r.Size() == 0:
		return nil, errors.New("it is empty")
	case bytes.Contains(start, []byte("<")):
		return nil, errors.New("it is a web page or XML, not a workbook; open it in a spreadsheet program and save it as xlsx")
	}
	return nil, errors.New("it is not an xlsx, xls or ods workbook; if it is text, read it with CSV file input")
}

func openEncrypted(r *io.SectionReader, password string) (workbook.Reader, error) {
	if password == "" {
		return nil, errors.New("it has a password, and the step has none")
	}
	sealed, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	plain, err := excelize.Decrypt(sealed, &excelize.Options{Password: password})
	if err != nil || !bytes.HasPrefix(plain, []byte("PK")) {
		return nil, errors.New("the password is wrong, or its kind of encryption is not known")
	}
	return openBook(io.NewSectionReader(bytes.NewReader(plain), 0, int64(len(plain))), "", "")
}

// isXLSX tells which format a file's name asks for. As in Kettle, any other is xls.
func isXLSX(file vfs.File) bool {
	extension := strings.ToLower(file.Ext())
	return extension == "xlsx" || extension == "xlsm" || extension == "xltx"
}

func editBook(file vfs.File) (book workbook.Editor, err error) {
	data, err := file.ReadAll()
	if err != nil {
		return nil, err
	}
	var compound *xls.Compound
	if !bytes.HasPrefix(data, []byte(xls.Signature)) {
		book, err = xlsx.Edit(data)
	} else if compound, err = xls.OpenCompound(bytes.NewReader(data), int64(len(data))); err == nil {
		book, err = xls.Edit(compound)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be changed: %w", file.Base(), err)
	}
	return book, nil
}

func newBook(file vfs.File, sheet string) (workbook.Editor, error) {
	if isXLSX(file) {
		return xlsx.New(sheet)
	}
	return xls.New(sheet)
}
