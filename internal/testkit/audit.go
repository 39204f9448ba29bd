package testkit

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

//go:embed audit/audit.c
var auditSource string

// An Audit is a stand-in for libEGL that looks for what a GPU's driver would not forgive. audit/audit.c says what.
type Audit struct {
	// Environment has a process use it.
	Environment []string
	log         string
}

// NewAudit builds it. New storage is filled with a byte of garbage.
func NewAudit(t *testing.T, garbage byte) Audit {
	t.Helper()
	dir := t.TempDir()
	cc := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "cc", args...).CombinedOutput()
		if err != nil {
			Need(t, fmt.Errorf("building the audit: %w\n%s", err, out))
		}
		return strings.TrimSpace(string(out))
	}
	cc("-shared", "-fPIC", "-O1", "-o", filepath.Join(dir, "libEGL.so.1"), WriteFile(t, dir, "audit.c", auditSource),
		"-ldl")
	log := filepath.Join(dir, "log")
	return Audit{[]string{
		"LD_LIBRARY_PATH=" + strings.TrimSuffix(dir+":"+os.Getenv("LD_LIBRARY_PATH"), ":"),
		"AUDIT_EGL=" + cc("-print-file-name=libEGL.so.1"), "AUDIT_LOG=" + log,
		fmt.Sprint("AUDIT_GARBAGE=", garbage),
	}, log}
}

// Findings returns each thing that it has found, once. It fails if no process has used it.
func (a Audit) Findings(t *testing.T) []string {
	t.Helper()
	log, err := os.ReadFile(a.log)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(slices.Sorted(strings.Lines(string(log))))
}
