//go:build cgo

package render

// ForceSharing makes every worker take part in every stage, however little work there is.
func (r *Renderer) ForceSharing(on bool) { r.pool.Forced = on }
