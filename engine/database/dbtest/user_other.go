//go:build !linux

package dbtest

import "os/exec"

func unprivileged(*exec.Cmd) error { return nil }
