package main

import "fmt"

// probesKernel keeps all the sums in eighteen registers.
func probesKernel(a *asm) {
	const vectors, termSize = 6, 16
	a.function("addVector", "sums terms count lobes", func() {
		sums, terms, lobes, lobeSize := a.load("sums"), a.load("terms"), a.load("lobes"),
			a.calc(fmt.Sprint("MOVD $", vectors*half))
		var held [3 * vectors]*reg
		for i := range held {
			held[i] = a.read(sums, i*half)
		}
		a.repeat("count", func() {
			light := a.read(terms, 0)
			lobe := a.calc("ADD _, _", a.calc("MUL _, _", a.word(terms, 12), lobeSize), lobes)
			for i := range vectors {
				cosines := a.read(lobe, i*half)
				for channel := range 3 {
					a.addTimes(held[channel*vectors+i], cosines, light, channel)
				}
			}
			a.advance(termSize, terms)
		})
		for i, sum := range held {
			a.write(sum, sums, i*half)
		}
	})
}
