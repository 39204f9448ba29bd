// Trials writes scenes that are hard for shadow maps, with ray-traced truth,
// and scores a renderer's shadow masks against that truth. See README.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

const usage = `usage: trials make DIR [-seed N]
       trials score DIR MASKDIR [-errors PICTUREDIR]`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	flags := flag.NewFlagSet("trials", flag.ExitOnError)
	flags.Usage = func() { fmt.Fprintln(os.Stderr, usage) }
	switch args[0] {
	case "make":
		seed := flags.Uint64("seed", 1, "")
		if dirs := operands(flags, args[1:]); len(dirs) == 1 {
			return makeAll(dirs[0], *seed)
		}
	case "score":
		pictureDir := flags.String("errors", "", "")
		if dirs := operands(flags, args[1:]); len(dirs) == 2 {
			return scoreAll(os.Stdout, dirs[0], dirs[1], *pictureDir)
		}
	}
	return errors.New(usage)
}

// operands parses flags wherever they stand in args and returns the rest.
func operands(flags *flag.FlagSet, args []string) (rest []string) {
	for _ = flags.Parse(args); flags.NArg() > 0; _ = flags.Parse(flags.Args()[1:]) {
		rest = append(rest, flags.Arg(0))
	}
	return rest
}

func makeAll(dir string, seed uint64) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, t := range trials {
		s := t.scene(seed)
		glb, err := encodeGLB(s)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		if err := os.WriteFile(filepath.Join(dir, t.name+".glb"), glb, 0o666); err != nil {
			return err
		}
		if err := writePNG(filepath.Join(dir, t.name+".truth.png"), truth(s)); err != nil {
			return err
		}
	}
	return nil
}
