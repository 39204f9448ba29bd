package gltf

import (
	"fmt"
	"slices"
	"strings"
)

// understood reports whether an extension is read, or else has no bearing on the picture.
func understood(name string) bool {
	read := []string{
		"KHR_lights_punctual", "KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_unlit",
		"KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_variants",
		"KHR_materials_ior", "KHR_materials_specular", "KHR_materials_sheen", "KHR_materials_clearcoat",
		"KHR_materials_transmission", "KHR_materials_volume",
		"KHR_draco_mesh_compression", "KHR_meshopt_compression", "KHR_node_visibility", "KHR_animation_pointer",
		"EXT_mesh_gpu_instancing", "EXT_texture_webp", "EXT_meshopt_compression",
	}
	// These describe, or are for sound, physics and input, or offer other forms of what the file also has plainly.
	unseen := []string{
		"KHR_xmp", "KHR_node_hoverability", "KHR_node_selectability", "KHR_audio", "KHR_physics_",
		"KHR_implicit_shapes", "KHR_collision_shapes", "MSFT_lod",
		"EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata",
		"EXT_mesh_manifold", "AGI_", "OMI_", "FB_geometry_metadata", "GRIFFEL_bim_data",
		"MSFT_packing_", "MSFT_audio_", "MSFT_rigid_bodies", "MSFT_collision_",
		"FB_ngon_encoding", "KHR_interactivity", "KHR_avatar", "EXT_feature_metadata", "EXT_bone_", "GODOT_",
		"VRMC_vrm",
		"MOZ_hubs_components", "NEEDLE_components", "ASOBO_asset_optimized", "ASOBO_unique_id", "ASOBO_tags",
	}
	return slices.Contains(read, name) ||
		slices.ContainsFunc(unseen, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// checkExtensions refuses what the geometry needs, and warns of all else that would change the picture. Other
// kinds of image are left to the textures, which warn only if they have no plain one.
func (r *reader) checkExtensions() error {
	var looks, others []string
	for i, name := range slices.Concat(r.ExtensionsRequired, r.ExtensionsUsed) {
		_, topic, _ := strings.Cut(name, "_")
		topic, _, _ = strings.Cut(topic, "_")
		switch {
		case understood(name) || topic == "texture":
		case topic == "materials" || topic == "techniques" || topic == "technique":
			looks = append(looks, name)
		case i < len(r.ExtensionsRequired) && topic != "lights":
			return fmt.Errorf("it requires the extension %.80q, which is not supported; export it without that", name)
		default:
			others = append(others, name)
		}
	}
	if len(looks) > 0 {
		r.warn("%s: not supported, so materials are drawn without that", listed(looks))
	}
	if len(others) > 0 {
		r.warn("%s: not supported, so the picture lacks whatever that adds", listed(others))
	}
	return nil
}

// listed joins some names, each once and in order.
func listed(names []string) string {
	const most = 20
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return fmt.Sprintf("%.2000s", strings.Join(names, ", "))
}
