package lod

// isSolid reports whether every triangle is part of a closed surface that faces outwards. Light from outside such a
// mesh meets a front face first.
func isSolid(s *Source, place, across []int32) bool {
	corner := func(i int32) vec { return vecOf(&s.Positions[s.Indices[i]]) }
	done := make([]bool, len(across)/3)
	for t := range int32(len(done)) {
		a, b, c := place[s.Indices[3*t]], place[s.Indices[3*t+1]], place[s.Indices[3*t+2]]
		done[t] = a == b || b == c || c == a
	}
	var stack []int32
	for first := range int32(len(done)) {
		if done[first] {
			continue
		}
		volume, origin := 0.0, corner(3*first)
		for done[first], stack = true, append(stack, first); len(stack) > 0; {
			t := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			volume += float64(corner(3 * t).Sub(origin).Dot(corner(3*t +
				1).Sub(origin).Cross(corner(3*t + 2).Sub(origin))))
			for _, other := range across[3*t:][:3] {
				if other == none {
					return false
				} else if !done[other/3] {
					done[other/3], stack = true, append(stack, other/3)
				}
			}
		}
		if !(volume > 0) {
			return false
		}
	}
	return true
}
