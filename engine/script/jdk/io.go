package jdk

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"spoon/engine/vfs"
)

// Input is every kind of InputStream and Reader.
type Input struct {
	from    *bufio.Reader
	file    io.Closer
	charset *Charset // nil while it gives bytes
}

func openInput(env *Env, f *File) *Input {
	file, err := f.Open()
	Check("FileNotFoundException", err)
	env.hold(file)
	return &Input{from: bufio.NewReader(file), file: file}
}

func (in *Input) decoded(c *Charset) *Input {
	return &Input{bufio.NewReader(c.NewReader(in.from)), in.file, c}
}

// orEnd gives n, or -1 at the end of the input.
func orEnd(n int, err error) int {
	if errors.Is(err, io.EOF) {
		return -1
	}
	return IO(n, err)
}

func (in *Input) read(into []byte) int {
	n, err := io.ReadFull(in.from, into)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return n
	}
	return orEnd(n, err)
}

func inputMethods() Funcs {
	type I = *Input
	return Funcs{
		"close": func(env *Env, in I) { Check("IOException", env.release(in.file)) },
		"ready": func(in I) bool { _, err := in.from.Peek(1); return err == nil },
		"read": Overloads{
			I.read, func(in I, into []byte, at, n int) int { return in.read(into[at : at+n]) },
			func(in I) int {
				if in.charset != nil {
					r, _, err := in.from.ReadRune()
					return orEnd(int(r), err)
				}
				b, err := in.from.ReadByte()
				return orEnd(int(b), err)
			},
		},
		"readLine": func(in I) Text {
			line, err := in.from.ReadString('\n')
			if orEnd(0, err) < 0 && line == "" {
				return nil
			}
			return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		},
	}
}

// Output is every kind of OutputStream and Writer.
type Output struct {
	to      io.Writer
	file    *openOutput
	charset *Charset // nil while it takes bytes
}

type openOutput struct {
	*bufio.Writer
	file *vfs.Output
}

func (o *openOutput) Close() error { return errors.Join(o.Flush(), o.file.Commit()) }

// openFile writes in place, because a script may read the file again without closing it.
func openFile(env *Env, f *File, add bool) *Output {
	if !add {
		Check("FileNotFoundException", f.WriteAll(nil))
	}
	file, err := f.Append()
	Check("FileNotFoundException", err)
	open := &openOutput{bufio.NewWriter(file), file}
	env.hold(open)
	return &Output{to: open, file: open}
}

func (o *Output) encoded(c *Charset) *Output { return &Output{o.to, o.file, &Charset{c.Unmarked()}} }
func (o *Output) write(data []byte)          { IO(o.to.Write(data)) }
func (o *Output) bytes() []byte              { return bytes.Clone(as[*bytes.Buffer](o.to).Bytes()) }

func (o *Output) print(env *Env, v any) *Output {
	if o.charset == nil {
		o.charset = encoding(env, "")
	}
	o.write(encode(ToString(v), o.charset))
	return o
}

func (o *Output) String() string {
	if buffer, ok := o.to.(*bytes.Buffer); ok {
		return buffer.String()
	}
	return "java.io.Writer"
}

func outputMethods() Funcs {
	type O = *Output
	printer := func(env *Env, o O, v any) O { return o.print(env, v) }
	return Funcs{
		"print append": printer, "toByteArray": O.bytes,
		"println newLine": Overloads{
			func(env *Env, o O) { o.print(env, lineSeparator()) },
			func(env *Env, o O, v any) { o.print(env, v).print(env, lineSeparator()) },
		},
		"write": Overloads{
			O.write, func(o O, data []byte, at, n int) { o.write(data[at : at+n]) },
			func(env *Env, o O, text string) { o.print(env, text) },
			func(env *Env, o O, n int) {
				if o.charset != nil {
					o.print(env, Char(n))
				} else {
					o.write([]byte{byte(n)})
				}
			},
		},
		"flush": func(o O) {
			if o.file != nil {
				Check("IOException", o.file.Flush())
			}
		},
		"close": func(env *Env, o O) { Check("IOException", env.release(o.file)) },
	}
}

// fromFile gives the constructors that take a File or a name.
func fromFile[T any](open func(*Env, *File) T) Overloads {
	return Overloads{open, func(env *Env, name string) T { return open(env, FileNamed(env, name)) }}
}

func toFile(finish func(*Env, *Output) *Output) Overloads {
	open := func(env *Env, f *File, add bool) *Output { return finish(env, openFile(env, f, add)) }
	return Overloads{
		open, fromFile(func(env *Env, f *File) *Output { return open(env, f, false) }),
		func(env *Env, name string, add bool) *Output { return open(env, FileNamed(env, name), add) },
	}
}

func inputMakers() Overloads {
	return Overloads{
		func(in *Input) *Input { return in }, func(in *Input, _ int) *Input { return in },
		func(data []byte) *Input { return &Input{from: bufio.NewReader(bytes.NewReader(data))} },
		fromFile(openInput),
	}
}

func readerMakers() Overloads {
	in := func(env *Env, in *Input, name string) *Input { return in.decoded(encoding(env, name)) }
	return Overloads{
		in, (*Input).decoded, func(env *Env, from *Input) *Input { return in(env, from, "") },
		fromFile(func(env *Env, f *File) *Input { return in(env, openInput(env, f), "") }),
	}
}

func outputMakers() Overloads {
	return Overloads{
		func(o *Output) *Output { return o }, func(o *Output, _ int) *Output { return o },
		func() *Output { return &Output{to: new(bytes.Buffer)} },
		toFile(func(_ *Env, o *Output) *Output { return o }),
	}
}

func writerMakers() Overloads {
	in := func(env *Env, o *Output, name string) *Output { return o.encoded(encoding(env, name)) }
	local := func(env *Env, o *Output) *Output { return in(env, o, "") }
	return Overloads{in, (*Output).encoded, local, toFile(local)}
}

// JavaClass is a class below all the others, so that a cast to any of them succeeds.
func (*Input) JavaClass() *Class { return Lookup("java.io.FileReader") }

// JavaClass is a class below all the others, so that a cast to any of them succeeds.
func (*Output) JavaClass() *Class { return Lookup("java.io.FileWriter") }

func init() {
	declare := func(names, extends string, standIns []any, members func() Members) {
		var all []string
		for name := range strings.FieldsSeq(names) {
			all = append(all, "java.io."+name)
		}
		Declare(Decl{Name: all[0], Also: all[1:], Extends: strings.Fields(extends), Go: standIns, Effects: true, Members: members})
	}
	declare("InputStream Reader FileInputStream ByteArrayInputStream BufferedInputStream BufferedReader", "", []any{(*Input)(nil)},
		func() Members { return Members{New: inputMakers(), Methods: inputMethods()} })
	declare("FileReader InputStreamReader", "java.io.InputStream", nil, func() Members { return Members{New: readerMakers()} })
	declare("OutputStream Writer FileOutputStream ByteArrayOutputStream BufferedOutputStream BufferedWriter PrintWriter StringWriter", "",
		[]any{(*Output)(nil)}, func() Members { return Members{New: outputMakers(), Methods: outputMethods()} })
	declare("FileWriter OutputStreamWriter", "java.io.OutputStream", nil, func() Members { return Members{New: writerMakers()} })
}
