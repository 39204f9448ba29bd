// Command shadowdemo is the shadowpass demo, testbed and reference renderer.
package main

import "github.com/shadowpass/shadowpass/testbed"

func main() { testbed.Main(testbed.Options{}) }
