package gpu_test

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Nothing here can compile C for macOS or Windows, so this checks the Go of their files, and takes the C on trust.
func TestTheFilesOfOtherSystemsPassTheTypeChecker(t *testing.T) {
	if testing.Short() || !build.Default.CgoEnabled {
		t.Skip("it needs cgo, and runs the compiler")
	}
	fileSet := token.NewFileSet()
	imports := importer.ForCompiler(fileSet, "gc", func(path string) (io.ReadCloser, error) {
		export, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(export)))
	})
	for _, system := range []string{"darwin", "windows"} {
		for _, dir := range []string{".", "window"} {
			target := build.Default
			target.GOOS = system
			pkg, err := target.ImportDir(dir, 0)
			if err != nil {
				t.Fatal(err)
			}
			var files []*ast.File
			for _, name := range slices.Concat(pkg.GoFiles, pkg.CgoFiles) {
				file, err := parser.ParseFile(fileSet, filepath.Join(dir, name), nil, 0)
				if err != nil {
					t.Fatal(err)
				}
				files = append(files, file)
			}
			config := types.Config{Importer: imports, FakeImportC: true,
				Error: func(err error) { t.Error(system, err) }}
			_, _ = config.Check(pkg.Name, fileSet, files, nil) // each error has been reported
		}
	}
}
