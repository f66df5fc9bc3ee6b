package conditions

import (
	"errors"

	"golang.org/x/sys/windows"
)

// isLocked asks for the file alone, which fails while another program has it open.
func isLocked(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err == nil {
		_ = windows.CloseHandle(handle) // nothing was written
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
