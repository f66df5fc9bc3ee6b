package charset

import (
	"fmt"

	"golang.org/x/sys/windows"
)

func systemEncoding() string { return fmt.Sprint("cp", windows.GetACP()) }
