package theme

import (
	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
)

// The colours that the designer adds to Fyne's, for Color.
const (
	Canvas       fyne.ThemeColorName = "canvas"
	CanvasGrid   fyne.ThemeColorName = "canvasGrid"
	Hop          fyne.ThemeColorName = "hop"
	HopDisabled  fyne.ThemeColorName = "hopDisabled"
	HopInfo      fyne.ThemeColorName = "hopInfo"
	Note         fyne.ThemeColorName = "note"
	NoteBorder   fyne.ThemeColorName = "noteBorder"
	Surface      fyne.ThemeColorName = "surface" // behind tables, logs and code
	Stripe       fyne.ThemeColorName = "stripe"  // every other row, and the caret's line
	Muted        fyne.ThemeColorName = "muted"   // text of second rank
	Match        fyne.ThemeColorName = "match"   // behind found text and changed values
	Changed      fyne.ThemeColorName = "changed" // behind the columns that a step changed
	CodeKeyword  fyne.ThemeColorName = "codeKeyword"
	CodeString   fyne.ThemeColorName = "codeString"
	CodeNumber   fyne.ThemeColorName = "codeNumber"
	CodeComment  fyne.ThemeColorName = "codeComment"
	CodeFunction fyne.ThemeColorName = "codeFunction"
	CodeVariable fyne.ThemeColorName = "codeVariable"
)

// Fyne's own colours that the designer uses most.
const (
	Text      = fynetheme.ColorNameForeground
	Accent    = fynetheme.ColorNamePrimary
	Selection = fynetheme.ColorNameSelection
	Header    = fynetheme.ColorNameHeaderBackground
	Line      = fynetheme.ColorNameSeparator
	Success   = fynetheme.ColorNameSuccess
	Failure   = fynetheme.ColorNameError
	Warning   = fynetheme.ColorNameWarning
)

// palette holds each colour as 0xRRGGBBAA.
var palette = map[fyne.ThemeColorName]struct{ light, dark uint32 }{
	fynetheme.ColorNameBackground:          {0xf4f5f7ff, 0x23262cff},
	fynetheme.ColorNameOverlayBackground:   {0xf9fafbff, 0x292d34ff},
	fynetheme.ColorNameMenuBackground:      {0xffffffff, 0x2e323aff},
	fynetheme.ColorNameButton:              {0xe6e9eeff, 0x3a3f49ff},
	fynetheme.ColorNameDisabledButton:      {0xeff1f4ff, 0x2e3239ff},
	fynetheme.ColorNameDisabled:            {0xa3aab5ff, 0x6c7480ff},
	fynetheme.ColorNamePlaceHolder:         {0x8a93a0ff, 0x838c99ff},
	fynetheme.ColorNameInputBackground:     {0xffffffff, 0x1c1f24ff},
	fynetheme.ColorNameInputBorder:         {0xc5cbd5ff, 0x4a515dff},
	fynetheme.ColorNameHover:               {0x1b2a4412, 0xffffff14},
	fynetheme.ColorNamePressed:             {0x1b2a4426, 0xffffff2b},
	fynetheme.ColorNameFocus:               {0x2f6fde38, 0x5b93f550},
	fynetheme.ColorNameHyperlink:           {0x2563c9ff, 0x7aaaf8ff},
	fynetheme.ColorNameForegroundOnPrimary: {0xffffffff, 0xffffffff},
	fynetheme.ColorNameScrollBar:           {0x1b2a4455, 0xffffff50},
	fynetheme.ColorNameScrollBarBackground: {0x1b2a440c, 0xffffff0c},
	fynetheme.ColorNameShadow:              {0x1b2a442c, 0x00000066},

	Text:      {0x232a35ff, 0xdfe3eaff},
	Accent:    {0x2f6fdeff, 0x4a86eeff},
	Selection: {0x2f6fde30, 0x5b93f548},
	Header:    {0xedeff3ff, 0x2d3139ff},
	Line:      {0xdde1e7ff, 0x383d46ff},
	Success:   {0x1f9254ff, 0x46bd7cff},
	Failure:   {0xd23c3cff, 0xf0706bff},
	Warning:   {0xc77c0aff, 0xe8ab3fff},

	Canvas:       {0xfcfcfdff, 0x1a1c21ff},
	CanvasGrid:   {0xe1e5ebff, 0x2b2f37ff},
	Hop:          {0x66738aff, 0x929db0ff},
	HopDisabled:  {0xc8ced8ff, 0x474d58ff},
	HopInfo:      {0x1596a8ff, 0x45bccdff},
	Note:         {0xfff7d6ff, 0x3b3723ff},
	NoteBorder:   {0xe6d48aff, 0x635b33ff},
	Surface:      {0xffffffff, 0x1c1f24ff},
	Stripe:       {0xf6f8faff, 0x22262cff},
	Muted:        {0x6a7484ff, 0x939caaff},
	Match:        {0xffd54a70, 0xd9a62055},
	Changed:      {0x1f92541c, 0x46bd7c22},
	CodeKeyword:  {0x7a3fc4ff, 0xc59af5ff},
	CodeString:   {0x1b7f45ff, 0x8fd19aff},
	CodeNumber:   {0xb3590bff, 0xf0ae72ff},
	CodeComment:  {0x7d8795ff, 0x7f8998ff},
	CodeFunction: {0x1f62c4ff, 0x7fb2faff},
	CodeVariable: {0x0b8291ff, 0x5ccbdaff},
}
