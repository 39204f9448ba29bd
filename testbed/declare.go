package testbed

import (
	"os"
	"slices"
)

// An output is the files that one flag asks for.
type output struct {
	flag  string
	paths []string
}

// outputFile returns the output of a flag that names one file, or none if it was not given.
func outputFile(flag, path string) output {
	if path == "" {
		return output{flag: flag}
	}
	return output{flag, []string{path}}
}

// declareOutputs must come before the work of any command that writes. It fails if an output cannot be written, or
// would replace another, one of the command's own inputs, a shader or the program. From then on, loading a scene
// fails if that is made from one of the outputs.
func (a *app) declareOutputs(inputs []string, outputs ...output) error {
	for _, o := range outputs {
		if err := a.Outputs.Add(o.flag, o.paths...); err != nil {
			return err
		}
	}
	program, _ := os.Executable() // if it is not known, it is empty
	return a.Outputs.Protect(slices.Concat(inputs, a.shaderPaths, []string{a.Environment, program})...)
}

// declareStdout counts the file that standard output is redirected to, if there is one, among the outputs of a
// command that prints its results.
func (a *app) declareStdout() {
	if file, ok := a.stdout.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			a.Outputs.AddOpen("standard output", info)
		}
	}
}
