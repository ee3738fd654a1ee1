class_name GavelPlain
extends RefCounted
## Plain shapes, for whatever a game has no art for.

## The matters of a level that are drawn.
const COLORS: Dictionary[String, Color] = {
	"solid": Color(0.62, 0.62, 0.6),
	"decor": Color(0.5, 0.6, 0.5),
	"water": Color(0.2, 0.45, 0.8, 0.6),
	"slime": Color(0.3, 0.7, 0.2, 0.8),
	"lava": Color(1.0, 0.4, 0.1),
}
const PROP_COLOR: Color = Color(0.75, 0.55, 0.3)
const NO_TEAM_COLOR: Color = Color(0.95, 0.8, 0.35)
const SMALL: Vector3 = Vector3(0.4, 0.4, 0.4)


## The colour that a team is named after, or else one that its name always gives.
static func team_color(team: Variant) -> Color:
	if team == null:
		return NO_TEAM_COLOR
	var named: Color = Color.from_string(team, Color.from_hsv(hash(team) % 360 / 360.0, 1.0, 1.0))
	return named.lerp(Color(0.5, 0.6, 0.65), 0.3)


## A capsule for a character, and a box for anything else.
static func entity(state: Dictionary, definition: Dictionary) -> Node3D:
	var size: Vector3 = state.size if state.size != null else definition.size
	size = size if size.y > 0.0 else SMALL
	var shape: MeshInstance3D = MeshInstance3D.new()
	shape.mesh = BoxMesh.new()
	if state.kind == "character":
		shape.mesh = CapsuleMesh.new()
	shape.scale = size / shape.mesh.get_aabb().size
	shape.position.y = 0.0 if state.kind == "projectile" else size.y / 2.0
	shape.material_override = material(
		Color(team_color(state.team), 0.3 if state.kind == "area" else 1.0)
	)
	var node: Node3D = Node3D.new()
	node.add_child(shape)
	return node


## Flat-shaded triangles, from three corners for each.
static func mesh(corners: PackedVector3Array, surface: Material) -> MeshInstance3D:
	var tool: SurfaceTool = SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_smooth_group(-1)
	for corner: Vector3 in corners:
		tool.add_vertex(corner)
	tool.generate_normals()
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = tool.commit()
	node.material_override = surface
	return node


static func material(color: Color) -> StandardMaterial3D:
	var made: StandardMaterial3D = StandardMaterial3D.new()
	made.albedo_color = color
	# A level's loose triangles have no outside.
	made.cull_mode = BaseMaterial3D.CULL_DISABLED
	if color.a < 1.0:
		made.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	return made
