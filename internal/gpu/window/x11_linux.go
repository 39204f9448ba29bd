//go:build cgo

package window

// #cgo LDFLAGS: -Wl,--as-needed -ldl
// int shadowpassHasX11(void);
import "C"

func hasLibraries() bool { return C.shadowpassHasX11() != 0 }
