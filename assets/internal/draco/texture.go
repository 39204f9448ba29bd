package draco

import "math"

// A vector is exact, since the decoder must predict just what the encoder did.
type vector struct{ x, y, z int64 }

func (a vector) sub(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) dot(b vector) int64  { return a.x*b.x + a.y*b.y + a.z*b.z }

// position returns the quantized position at a corner.
func (a *attribute) position(c corner) vector {
	p := a.integers[3*int(a.order.entries[c]):][:3]
	return vector{int64(p[0]), int64(p[1]), int64(p[2])}
}

// readSides returns, from last to first, on which side of its far edge each predicted corner lies in the texture.
func (d *decoder) readSides(most int64) []bool {
	count := int64(d.unsigned(4))
	check(count <= most)
	sides, same, side := allocate[bool](d, count), d.readFlags(), true
	for i := range sides {
		side = side == same.flag()
		sides[i] = side
	}
	return sides
}

// predictTextureCoordinates expects a triangle to have the same shape in the texture as in space.
//
//	      tip
//	      /|\           foot is the point of the far edge that is nearest to the tip. It lies
//	     / | \          equally far along that edge in the texture, and the tip is as far
//	next──foot──previous    from it in proportion, on one side or the other.
func (e *entries) predictTextureCoordinates(positions *attribute, sides []bool, correct correction) {
	predicted := make([]int32, 2)
	for entry, c := range e.corners {
		i, next, previous := int32(entry), e.entries[c.next()], e.entries[c.previous()]
		if e.before(predicted, i); next < i {
			copy(predicted, e.at(next))
		}
		if max(next, previous) < i {
			u, v := int64(predicted[0]), int64(predicted[1])
			du, dv := int64(e.at(previous)[0])-u, int64(e.at(previous)[1])-v
			origin := positions.position(c.next())
			edge := positions.position(c.previous()).sub(origin)
			if square := edge.dot(edge); square != 0 && (du != 0 || dv != 0) {
				// Both along and across are shares of the edge, times its square.
				tip := positions.position(c).sub(origin)
				along := tip.dot(edge)
				height := tip.sub(vector{edge.x * along / square, edge.y * along / square, edge.z * along / square})
				across := squareRoot(uint64(height.dot(height) * square))
				check(len(sides) > 0)
				if !sides[len(sides)-1] {
					across = -across
				}
				sides = sides[:len(sides)-1]
				predicted[0] = int32((u*square + du*along + dv*across) / square)
				predicted[1] = int32((v*square + dv*along - du*across) / square)
			}
		}
		correct(e.at(i), predicted)
	}
}

// squareRoot rounds down.
func squareRoot(n uint64) int64 {
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n {
		root--
	} else if root < math.MaxUint32 && (root+1)*(root+1) <= n {
		root++
	}
	return int64(root)
}
