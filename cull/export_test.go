package cull

// ForceSharing makes every worker take part in every stage, however little work there is.
func (c *Culler) ForceSharing() *Culler {
	c.pool.Forced = true
	return c
}
