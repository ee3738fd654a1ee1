class_name GavelLevel
extends Node3D
## Shows the level, and moves each node that is named after one of its props.
##
## The art is the level's entry in [member scenes], or else this node's own children. With neither,
## it builds a plain mesh. A bound node's [code]gavel_update(prop)[/code] is called on every frame.

const LevelNodes := preload("level_nodes.gd")

@export var client: GavelClient
## By the level's name, which is that of its file.
@export var scenes: Dictionary[String, PackedScene] = {}
## For the plain mesh, by matter, such as solid or water. That of props is under prop.
@export var materials: Dictionary[String, Material] = {}

## By the prop's name.
var nodes: Dictionary[String, Node3D] = {}

## From a prop's frame to its node. The frame's origin is the middle of the prop's base.
var _offsets: Dictionary[String, Transform3D] = {}
var _authored: Dictionary[String, Transform3D] = {}
var _shown: Dictionary[String, bool] = {}
var _own_art: Array[Node] = []
var _made: Node


func _ready() -> void:
	assert(client != null, "Set the GavelLevel's client.")
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_own_art = get_children()
	client.new_game.connect(_build)
	client.updated.connect(_update)
	if client.game:
		_build(client.game)


func _build(game: Dictionary) -> void:
	_unbind()
	var shapes: Dictionary = client.get_prop_shapes()
	var scene: PackedScene = scenes.get(game.level.name)
	if _made:
		remove_child(_made)
		_made.queue_free()
		_made = null
	for node: Node in _own_art:
		if node is Node3D and scenes:
			node.visible = scene == null
	if scene:
		_made = scene.instantiate()
		add_child(_made)
	elif _own_art.is_empty():
		_build_plain(shapes)
		return
	var named: Dictionary[String, Node3D] = LevelNodes.by_prop_name(_made if _made else self)
	for prop: String in shapes:
		var node: Node3D = named.get(LevelNodes.comparable(prop))
		if node:
			_bind(prop, node, shapes[prop])


func _build_plain(shapes: Dictionary) -> void:
	_made = Node3D.new()
	_made.top_level = true
	add_child(_made)
	var triangles: Dictionary = client.get_level_triangles()
	for matter: String in GavelPlain.COLORS:
		if triangles.get(matter):
			var surface: Material = materials.get(
				matter, GavelPlain.material(GavelPlain.COLORS[matter])
			)
			_made.add_child(GavelPlain.mesh(triangles[matter], surface))
	var of_props: Material = materials.get("prop", GavelPlain.material(GavelPlain.PROP_COLOR))
	for prop: String in shapes:
		if shapes[prop].triangles and not shapes[prop].trigger:
			var node: Node3D = GavelPlain.mesh(shapes[prop].triangles, of_props)
			node.transform = shapes[prop].rest
			_made.add_child(node)
			_bind(prop, node, shapes[prop])


func _bind(prop: String, node: Node3D, shape: Dictionary) -> void:
	var rest: Transform3D = shape.rest
	nodes[prop] = node
	_authored[prop] = node.transform
	_offsets[prop] = rest.affine_inverse() * node.global_transform
	# An imported trigger is never visible, but its node may well be meant to show where it is.
	if not shape.trigger:
		_shown[prop] = node.visible


func _unbind() -> void:
	for prop: String in nodes:
		if is_instance_valid(nodes[prop]):
			nodes[prop].transform = _authored[prop]
			nodes[prop].visible = _shown.get(prop, nodes[prop].visible)
	for table: Dictionary in [nodes, _authored, _offsets, _shown]:
		table.clear()


func _update() -> void:
	for prop: Dictionary in client.frame.get("props", []):
		if not is_instance_valid(nodes.get(prop.name)):
			continue
		var node: Node3D = nodes[prop.name]
		var turned: Basis = Basis(prop.rotation as Quaternion) * Basis.from_scale(prop.scale)
		node.global_transform = Transform3D(turned, prop.position) * _offsets[prop.name]
		if prop.name in _shown:
			node.visible = _shown[prop.name] and prop.visible
		if node.has_method("gavel_update"):
			node.call("gavel_update", prop)
