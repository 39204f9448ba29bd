// Command api keeps api.txt, the exported names that the module has promised.
// "check DIR" fails if one has gone or changed, or a new one is not recorded. "record DIR" adds the new ones.
package main

import (
	"fmt"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: api check|record DIR")
	}
	path := filepath.Join(os.Args[2], "api.txt")
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	recorded, current := slices.Collect(strings.Lines(string(text))), list(os.Args[2])
	if gone := without(recorded, current); gone != "" {
		log.Fatalf("these promised names have gone or changed:\n%s", gone)
	}
	if os.Args[1] == "record" {
		err = os.WriteFile(path, []byte(strings.Join(current, "")), 0o666)
	} else if added := without(current, recorded); added != "" {
		err = fmt.Errorf("these names are new; if they are to be promised, run: make api\n%s", added)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func without(lines, others []string) string {
	known := func(line string) bool { return slices.Contains(others, line) }
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), known), "")
}

func list(dir string) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		log.Fatal("loading the module: ", err)
	}
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		for _, name := range p.Types.Scope().Names() {
			lines = append(lines, describe(p.Name, p.Types.Scope().Lookup(name))...)
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(owner string, o types.Object) (lines []string) {
	if !o.Exported() || moduleOnly(o) {
		return nil
	}
	name, kind := owner+"."+o.Name(), spell(o.Type())
	if c, ok := o.(*types.Const); ok {
		kind += " = " + c.Val().String()
	}
	named, ok := o.Type().(*types.Named)
	if _, isType := o.(*types.TypeName); ok && isType {
		for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			lines = append(lines, describe(name, method.Obj())...)
		}
		if s, ok := named.Underlying().(*types.Struct); ok {
			kind = "struct"
			for field := range s.Fields() {
				lines = append(lines, describe(name, field)...)
			}
		} else {
			kind = spell(named.Underlying())
		}
	}
	return append(lines, name+" "+kind+"\n")
}

// moduleOnly reports whether o is a function that no other module can call, because its first
// parameter is a struct from an internal package.
func moduleOnly(o types.Object) bool {
	signature, ok := o.Type().(*types.Signature)
	if !ok || signature.Params().Len() == 0 {
		return false
	}
	first, ok := signature.Params().At(0).Type().(*types.Named)
	if !ok || first.Obj().Pkg() == nil {
		return false
	}
	_, isStruct := first.Underlying().(*types.Struct)
	return isStruct && strings.Contains(first.Obj().Pkg().Path(), "/internal/")
}

// spell writes a type without the names of parameters, which no caller depends on.
func spell(t types.Type) string {
	text := types.TypeString(t, func(p *types.Package) string {
		if strings.Contains(p.Path(), "/internal/") {
			log.Fatalf("%s is exported, and has a type from an internal package", t)
		}
		return p.Name()
	})
	return regexp.MustCompile(`(\(|, )\w+ `).ReplaceAllString(text, "$1")
}
