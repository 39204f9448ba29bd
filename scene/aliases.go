package scene

import "github.com/shadowpass/shadowpass/model"

// The descriptions. Package [model] documents their fields.
//
//revive:disable:exported
type (
	AlphaMode   = model.AlphaMode
	Animation   = model.Animation
	Camera      = model.Camera
	ClipInfo    = model.ClipInfo
	ClipWeight  = model.ClipWeight
	Cue         = model.Cue
	Handle      = model.Handle
	Influence   = model.Influence
	Instance    = model.Instance
	JointMask   = model.JointMask
	Layer       = model.Layer
	Light       = model.Light
	LightKind   = model.LightKind
	Fog         = model.Fog
	ToneMapper  = model.ToneMapper
	Map         = model.Map
	Material    = model.Material
	Mesh        = model.Mesh
	Mix         = model.Mix
	ModelSpec   = model.ModelSpec
	MorphTarget = model.MorphTarget
	Motion      = model.Motion
	Node        = model.Node
	Ray         = model.Ray
	Shader      = model.Shader
	Skin        = model.Skin
	Switch      = model.Switch
	Wrap        = model.Wrap
)

// The kinds of light, the alpha modes, the wrap modes, and the clip numbers with a special meaning.
const (
	Sun, Spot, Point, Rect = model.Sun, model.Spot, model.Point, model.Rect

	ToneDefault, ToneNeutral = model.ToneDefault, model.ToneNeutral
	ToneAgX, ToneNone        = model.ToneAgX, model.ToneNone
	Opaque, Mask, Blend      = model.Opaque, model.Mask, model.Blend
	Repeat, Clamp, Mirror    = model.Repeat, model.Clamp, model.Mirror
	AllClips, RestPose       = model.AllClips, model.RestPose
)
