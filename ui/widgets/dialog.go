package widgets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/layout"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spoon/ui/language"
)

// DialogOptions describes a dialog. Its texts are shown as they are, so the caller translates them.
type DialogOptions struct {
	Title     string
	Icon      fyne.Resource
	Content   fyne.CanvasObject
	Size      fyne.Size // at first; it grows to what the content needs, and shrinks to the window
	Maximised bool
	Focus     fyne.Focusable
	Help      string              // Markdown, behind a Help button and F1
	Buttons   []fyne.CanvasObject // on the left of the footer

	// OnConfirm is called for OK and Enter. An error is shown, and keeps the dialog open.
	// Without OnConfirm there is only a Close button.
	OnConfirm func() error
	Confirm   string      // OK's label
	OnCancel  func() bool // may keep the dialog open, by returning false
	OnEscape  func() bool // is asked first for Esc, which may have been meant for something else
	OnClosed  func()
	OnResized func(size fyne.Size, maximised bool) // is called on closing, if the user has changed either
	// OnExecute, in place of OnConfirm, is called for Ctrl+Enter. The dialog stays open, and Enter alone does nothing.
	OnExecute func()
}

// ErrStayOpen keeps a dialog open without a message, when OnConfirm returns it.
var ErrStayOpen = errors.New("the dialog stays open")

// Dialog is a modal panel inside a window, which can be moved and resized. Enter confirms it and Esc cancels.
type Dialog struct {
	options DialogOptions
	canvas  fyne.Canvas
	frame   *frame
	tips    *tipLayer
	status  *widget.Label
	body    *fyne.Container

	ctx        context.Context
	stop       context.CancelFunc
	outerKeys  func(*fyne.KeyEvent)
	outerRunes func(rune)
}

// ShowDialog opens a dialog over a window's canvas.
func ShowDialog(c fyne.Canvas, options DialogOptions) *Dialog {
	d := &Dialog{options: options, canvas: c, outerKeys: c.OnTypedKey(), outerRunes: c.OnTypedRune()}
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.status = &widget.Label{Wrapping: fyne.TextWrapWord}
	d.status.Hide()
	d.body = Border(nil, container.NewVBox(d.status, d.footer()), nil, nil,
		container.New(layout.NewCustomPaddedLayout(0, 6, 0, 0), options.Content))
	d.frame = newFrame(d)
	d.tips = newTipLayer(d.frame)
	overlay := &dialogOverlay{dialog: d}
	overlay.ExtendBaseWidget(overlay)

	HideTip()
	c.SetOnTypedKey(d.typedKey)
	c.SetOnTypedRune(nil)
	c.Overlays().Add(overlay)
	overlay.Resize(c.Size())
	d.frame.Refresh() // wrapped text knows its height only once it has a width
	if options.Focus != nil {
		c.Focus(options.Focus)
	}
	return d
}

type dialogOverlay struct {
	widget.BaseWidget
	dialog *Dialog
}

func (o *dialogOverlay) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(o.dialog.tips)
}

// Fyne drops the focus when a button is released over nothing that could take it, as the double click that opens a dialog is.
// So the overlay claims that it could, and is disabled so that Tab passes it by.
func (*dialogOverlay) FocusGained()            {}
func (*dialogOverlay) FocusLost()              {}
func (*dialogOverlay) TypedRune(rune)          {}
func (*dialogOverlay) TypedKey(*fyne.KeyEvent) {}
func (*dialogOverlay) Enable()                 {}
func (*dialogOverlay) Disable()                {}
func (*dialogOverlay) Disabled() bool          { return true }

// MouseDown is a press on no control, which does take the focus away.
func (o *dialogOverlay) MouseDown(*desktop.MouseEvent) { o.dialog.canvas.Unfocus() }
func (*dialogOverlay) MouseUp(*desktop.MouseEvent)     {}

// TopDialog is the frontmost dialog on a canvas, or nil.
// Fyne fires main menu shortcuts even under a dialog, so their actions should ask.
func TopDialog(c fyne.Canvas) *Dialog {
	for _, overlay := range slices.Backward(c.Overlays().List()) {
		if o, ok := overlay.(*dialogOverlay); ok {
			return o.dialog
		}
	}
	return nil
}

func (d *Dialog) footer() fyne.CanvasObject {
	row := container.NewHBox()
	if d.options.Help != "" {
		row.Add(NewIconButton(fynetheme.HelpIcon(), lang.L("Help (F1)"), d.showHelp))
	}
	row.Objects = append(append(row.Objects, d.options.Buttons...), layout.NewSpacer())
	if d.options.OnConfirm == nil {
		row.Add(NewButton(lang.L("Close"), d.Cancel))
		return row
	}
	ok := NewButton(cmp.Or(d.options.Confirm, lang.L("OK")), d.Confirm)
	ok.Importance = widget.HighImportance
	row.Objects = append(row.Objects, ok, NewButton(lang.L("Cancel"), d.Cancel))
	return row
}

func (d *Dialog) typedKey(e *fyne.KeyEvent) {
	switch {
	case isEnter(e.Name) && d.options.OnExecute == nil:
		d.Confirm()
	case e.Name == fyne.KeyEscape && (d.options.OnEscape == nil || d.options.OnEscape()):
		d.Cancel()
	case e.Name == fyne.KeyF1 && d.options.Help != "":
		d.showHelp()
	}
}

func (d *Dialog) showHelp() { ShowHelp(d.canvas, d.options.Title, d.options.Help) }

// ShowHelp opens a dialog with a text in Markdown.
func ShowHelp(c fyne.Canvas, title, markdown string) {
	text := widget.NewRichTextFromMarkdown(markdown)
	text.Wrapping = fyne.TextWrapWord
	ShowDialog(c, DialogOptions{Title: title, Icon: fynetheme.HelpIcon(), Content: container.NewVScroll(text), Size: fyne.NewSize(620, 480)})
}

// Title is the dialog's title.
func (d *Dialog) Title() string { return d.options.Title }

// Content is what the dialog holds.
func (d *Dialog) Content() fyne.CanvasObject { return d.options.Content }

// Closed reports whether the dialog has gone.
func (d *Dialog) Closed() bool { return d.ctx.Err() != nil }

// Confirm does what OK does.
func (d *Dialog) Confirm() {
	if d.options.OnExecute != nil {
		d.options.OnExecute()
		return
	}
	var err error
	if d.options.OnConfirm != nil && !d.Closed() {
		err = d.options.OnConfirm()
	}
	if err == nil {
		d.Close()
	} else if !errors.Is(err, ErrStayOpen) {
		d.SetError(err)
	}
}

// Cancel does what Esc does.
func (d *Dialog) Cancel() {
	if d.options.OnCancel == nil || d.options.OnCancel() {
		d.Close()
	}
}

// AskToDiscard closes the dialog if the user agrees to lose its changes. It gives false, for OnCancel.
func (d *Dialog) AskToDiscard() bool {
	Ask(d.canvas, d.Title(), lang.L("Discard your changes?"), Answer{Label: lang.L("Discard"), Action: d.Close})
	return false
}

// Close removes the dialog and cancels its background work. Dialogs over it stay.
func (d *Dialog) Close() {
	if d.Closed() {
		return
	}
	d.stop()
	HideTip()
	overlays := slices.Clone(d.canvas.Overlays().List())
	at := slices.IndexFunc(overlays, func(o fyne.CanvasObject) bool {
		overlay, ok := o.(*dialogOverlay)
		return ok && overlay.dialog == d
	})
	if at >= 0 {
		d.remove(overlays[at], overlays[at+1:])
	}
	if f := d.frame; d.options.OnResized != nil && (f.wanted != d.options.Size || f.maximised != d.options.Maximised) {
		d.options.OnResized(f.wanted, f.maximised)
	}
	if d.options.OnClosed != nil {
		d.options.OnClosed()
	}
}

// remove puts back the dialogs that Fyne takes away with the one under them, such as one that OnConfirm opened.
func (d *Dialog) remove(own fyne.CanvasObject, above []fyne.CanvasObject) {
	c, focused := d.canvas, d.canvas.Focused()
	above = slices.DeleteFunc(above, func(o fyne.CanvasObject) bool { _, ok := o.(*dialogOverlay); return !ok })
	if len(above) == 0 {
		c.Unfocus() // stops a caret's animation
		c.Overlays().Remove(own)
		c.SetOnTypedKey(d.outerKeys)
		c.SetOnTypedRune(d.outerRunes)
		return
	}
	c.Overlays().Remove(own)
	next := above[0].(*dialogOverlay).dialog
	next.outerKeys, next.outerRunes = d.outerKeys, d.outerRunes
	for _, overlay := range above {
		c.Overlays().Add(overlay)
	}
	c.Focus(focused)
}

// Status is the message over the buttons.
func (d *Dialog) Status() string { return d.status.Text }

// SetStatus shows a message over the buttons. Blank text removes it.
func (d *Dialog) SetStatus(text string, importance widget.Importance) {
	if lines := strings.Split(text, "\n"); len(lines) > 4 {
		text = strings.Join(lines[:4], "\n") + " …"
	}
	if runes := []rune(text); len(runes) > 600 {
		text = string(runes[:600]) + " …"
	}
	if text == d.status.Text && importance == d.status.Importance {
		return
	}
	d.status.Importance, d.status.Hidden = importance, text == ""
	d.status.Resize(fyne.NewSize(d.body.Size().Width, 0))
	d.status.SetText(text)
	d.frame.refit()
}

// SetError shows an error over the buttons; nil removes it.
func (d *Dialog) SetError(err error) {
	if err == nil {
		d.SetStatus("", widget.MediumImportance)
	} else {
		d.SetStatus(language.Error(err), widget.DangerImportance)
	}
}

// Run does work off the UI goroutine, showing doing meanwhile if that is not blank. Then, back on the UI goroutine
// and unless the dialog has closed, it calls the function that work returned, if any, and shows the error.
func (d *Dialog) Run(doing string, work func(context.Context) (then func(), err error)) {
	if doing != "" {
		d.SetStatus(doing, widget.MediumImportance)
	}
	go func() {
		var then func()
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error: %v", fault)
			}
			fyne.Do(func() { d.finish(doing, then, err) })
		}()
		then, err = work(d.ctx)
	}()
}

func (d *Dialog) finish(doing string, then func(), err error) {
	if d.Closed() {
		return
	}
	if d.Status() == doing {
		d.SetError(nil)
	}
	if then != nil {
		then()
	}
	if err != nil {
		d.SetError(err)
	}
}

// Answer is a button of a question.
type Answer struct {
	Label  string
	Action func()
}

// Ask shows a message. The first answer is Enter's; Esc gives none. Without answers it only informs.
func Ask(c fyne.Canvas, title, message string, answers ...Answer) *Dialog {
	var d *Dialog
	options := telling(title, message)
	for i, answer := range answers {
		give := func() { d.Close(); answer.Action() }
		if i == 0 {
			options.Confirm, options.OnConfirm = answer.Label, func() error { give(); return nil }
		} else {
			options.Buttons = append(options.Buttons, NewButton(answer.Label, give))
		}
	}
	d = ShowDialog(c, options)
	return d
}

// ShowError tells of an error. One that was translated can be copied in English, to search for or to report.
func ShowError(c fyne.Canvas, err error) *Dialog {
	text := language.Error(err)
	options := telling(lang.L("Error"), text)
	if text != err.Error() {
		options.Buttons = append(options.Buttons, NewButton(lang.L("Copy in English"), func() { clipboard().SetContent(err.Error()) }))
	}
	return ShowDialog(c, options)
}

func telling(title, message string) DialogOptions {
	options := DialogOptions{Title: title, Size: fyne.NewSize(480, 0), Content: &widget.Label{Text: message, Wrapping: fyne.TextWrapWord}}
	if len(wrap(message, 440, 14)) > 14 {
		options.Content, options.Size = container.NewVScroll(options.Content), fyne.NewSize(680, 460)
	}
	return options
}

// AskText asks for one line of text. An error from given keeps the question open.
func AskText(c fyne.Canvas, title, text string, given func(string) error) *Dialog {
	entry := NewEntry(text, Assist{})
	d := ShowDialog(c, DialogOptions{
		Title: title, Content: container.NewVBox(entry), Focus: entry, Size: fyne.NewSize(420, 0),
		OnConfirm: func() error { return given(entry.Text) },
	})
	entry.SelectAll()
	return d
}
