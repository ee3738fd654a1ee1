@tool
extends RefCounted
## Writes a scene as a glTF level.
##
## It exports a copy with only shapes and entities. Godot's own export of a scene would drop
## metadata and rename nodes, and would bring textures, animations and the game's own nodes along.

const LevelNodes := preload("../level_nodes.gd")
## Those that Godot can write.
const SHAPES: PackedStringArray = [
	"BoxShape3D",
	"SphereShape3D",
	"CapsuleShape3D",
	"CylinderShape3D",
	"ConvexPolygonShape3D",
	"ConcavePolygonShape3D",
]

## What the last export left out.
var warnings: PackedStringArray = []

var _scene: Node
## One for each name, since Godot would number the others.
var _materials: Dictionary[String, Material] = {}


## The scene must be in the tree, or its CSG shapes have no mesh yet.
func export_scene(scene: Node, path: String) -> Error:
	_scene = scene
	warnings.clear()
	var copy: Node3D = Node3D.new()
	copy.name = "Level"
	_copy(scene, copy, Transform3D.IDENTITY, "")
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	var error: Error = document.append_from_scene(copy, state)
	var bytes: PackedByteArray = []
	if error == OK:
		_restore_names(state)
		bytes = document.generate_buffer(state)
	copy.free()
	return _write(bytes, path) if bytes else FAILED


## The class is that of the entity that the parent belongs to, if any.
func _copy(node: Node, parent: Node3D, parent_frame: Transform3D, entity_class: String) -> void:
	if LevelNodes.is_left_out(node):
		return
	if node is Node3D:
		var keys: Dictionary = LevelNodes.entity_keys(node)
		entity_class = str(keys.get("class", keys.get("classname", entity_class)))
		# Any other area is the game's own business.
		var is_volume: bool = node is Area3D and (keys or entity_class.begins_with("trigger_"))
		# A volume is written as a body too, because Godot 4.6 drops the shapes of an area.
		var holder: Node3D = StaticBody3D.new() if is_volume or _is_body(node) else Node3D.new()
		var own: Node3D = _add(parent, holder, node.name)
		own.transform = parent_frame.affine_inverse() * node.global_transform
		if keys:
			own.set_meta("extras", _plain(keys))
		if entity_class or node.is_visible_in_tree():
			_copy_meshes(node, own)
		if is_volume or node is PhysicsBody3D:
			_copy_colliders(node, own)
		parent = own
		parent_frame = node.global_transform
	for child: Node in node.get_children():
		_copy(child, parent, parent_frame, entity_class)


## Gavel lets a body's colliders stand in for the meshes within it. In Godot, the body is as often
## within the mesh.
func _is_body(node: Node3D) -> bool:
	if node is MeshInstance3D:
		return node.get_children().any(func(it: Node) -> bool: return it is PhysicsBody3D)
	return node is PhysicsBody3D and node.get_parent() is not MeshInstance3D


func _copy_meshes(node: Node3D, own: Node3D) -> void:
	if node is MeshInstance3D and node.mesh:
		_add_mesh(own, node.mesh, node.get_active_material)
	elif node is GridMap or node is CSGShape3D and node.is_root_shape():
		var placed: Array = node.get_meshes()
		for index: int in range(0, placed.size(), 2):
			var mesh: Mesh = placed[index + 1]
			var chosen: Variant = node.get("material_override")
			var material_of: Callable = func(surface: int) -> Material:
				return chosen if chosen else mesh.surface_get_material(surface)
			_add_mesh(own, mesh, material_of).transform = placed[index]
	elif node is MultiMeshInstance3D:
		_warn(node, "a MultiMesh is left out")


func _add_mesh(own: Node3D, mesh: Mesh, material_of: Callable) -> Node3D:
	var copy: MeshInstance3D = _add(own, MeshInstance3D.new(), own.get_meta("name"))
	var bare: ArrayMesh = ArrayMesh.new()
	for surface: int in mesh.get_surface_count():
		if (
			mesh is ArrayMesh
			and mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES
		):
			continue
		var given: Array = mesh.surface_get_arrays(surface)
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = given[Mesh.ARRAY_VERTEX]
		arrays[Mesh.ARRAY_INDEX] = given[Mesh.ARRAY_INDEX]
		bare.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		bare.surface_set_material(
			bare.get_surface_count() - 1, _named_like(material_of.call(surface))
		)
	copy.mesh = bare if bare.get_surface_count() > 0 else null
	return copy


## Only a material's name matters, as in water or clip.
func _named_like(material: Material) -> Material:
	if material == null:
		return null
	var named: String = material.resource_name
	if named.is_empty() and not material.is_built_in():
		named = material.resource_path.get_file().get_basename()
	if named.is_empty():
		return null
	var copy: StandardMaterial3D = StandardMaterial3D.new()
	copy.resource_name = named
	return _materials.get_or_add(named, copy)


func _copy_colliders(body: CollisionObject3D, own: Node3D) -> void:
	for id: int in body.get_shape_owners():
		var source: Node = body.shape_owner_get_owner(id)
		if body.is_shape_owner_disabled(id) or LevelNodes.is_left_out(source):
			continue
		for index: int in body.shape_owner_get_shape_count(id):
			var shape: Shape3D = body.shape_owner_get_shape(id, index)
			if shape.get_class() not in SHAPES:
				_warn(source, "a %s is left out" % shape.get_class())
				continue
			var copy: CollisionShape3D = _add(own, CollisionShape3D.new(), source.name)
			copy.shape = shape
			copy.transform = body.shape_owner_get_transform(id)


func _add(parent: Node3D, copy: Node3D, given_name: String) -> Node3D:
	copy.set_meta("name", given_name)
	parent.add_child(copy)
	# In the editor, Godot exports only nodes that have an owner.
	copy.owner = parent.owner if parent.owner else parent
	return copy


## Godot numbers all nodes that share a name, so a mesh could take its door's.
func _restore_names(state: GLTFState) -> void:
	var exported: Array[GLTFNode] = state.get_nodes()
	for index: int in exported.size():
		var copy: Node = state.get_scene_node(index)
		exported[index].resource_name = copy.get_meta("name", "Level")


func _plain(keys: Dictionary) -> Dictionary:
	var plain: Dictionary = {}
	for key: Variant in keys:
		var value: Variant = keys[key]
		if value is Vector3 or value is Vector3i:
			plain[key] = [value.x, value.y, value.z]
		elif value is not Object:
			plain[key] = value
	return plain


func _warn(node: Node, message: String) -> void:
	warnings.append("%s: %s" % [_scene.get_path_to(node), message])


## A server that watches the file must never read half of it.
func _write(bytes: PackedByteArray, path: String) -> Error:
	var file: FileAccess = FileAccess.open(path + ".part", FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	var is_stored: bool = file.store_buffer(bytes)
	file.close()
	return DirAccess.rename_absolute(path + ".part", path) if is_stored else ERR_FILE_CANT_WRITE
