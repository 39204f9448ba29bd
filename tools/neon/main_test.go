package main

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestEachWordIsWhatItsCommentSays(t *testing.T) {
	for name, kernels := range packages() {
		var code []byte
		words := regexp.MustCompile(`WORD \$(\w+) // (.*)`).FindAllStringSubmatch(generate(kernels), -1)
		for _, word := range words {
			bits, _ := strconv.ParseUint(word[1], 0, 32)
			code = binary.LittleEndian.AppendUint32(code, uint32(bits))
		}
		path := filepath.Join(t.TempDir(), "code")
		if err := os.WriteFile(path, code, 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.CommandContext(t.Context(), "aarch64-linux-gnu-objdump",
			"-D", "-b", "binary", "-m", "aarch64", "-M", "no-aliases", path).Output()
		if err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
		lines := regexp.MustCompile(`(?m)^ *\w+:\t\w+ \t(.*)`).FindAllStringSubmatch(string(out), -1)
		if len(lines) != len(words) || len(words) == 0 {
			t.Fatalf("%s: %d words, and objdump shows %d: %v", name, len(words), len(lines), err)
		}
		for i, line := range lines {
			if got := strings.Replace(line[1], "\t", " ", 1); got != words[i][2] {
				t.Errorf("%s: %s is %q, not %q", name, words[i][1], got, words[i][2])
			}
		}
	}
}
