//go:build !windows

package charset

func systemEncoding() string { return "UTF-8" }
