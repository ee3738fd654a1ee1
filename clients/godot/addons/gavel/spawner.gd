class_name GavelSpawner
extends Node3D
## Makes a node for each entity in view, and moves it.
##
## If the node has a method [code]gavel_update(entity)[/code], that is called on every frame.
## [code]gavel_event(event)[/code] is called for each event that is about the entity.

signal spawned(node: Node3D, entity: Dictionary)

const SCENE_TYPES: PackedStringArray = ["tscn", "scn", "glb", "gltf", "fbx", "blend"]

@export var client: GavelClient
## For a definition with no [code]meta.scene[/code]: by its name, or else by its kind of entity,
## such as character.
@export var scenes: Dictionary[String, PackedScene] = {}
## The server names [code]meta.scene[/code], so it is loaded only from within this folder.
@export_dir var scene_folder: String = "res://"
## Draws a plain shape for an entity that has no scene.
@export var placeholders: bool = true

## By the entity's id.
var nodes: Dictionary[int, Node3D] = {}

var _loaded: Dictionary[String, PackedScene] = {}


func _ready() -> void:
	assert(client != null, "Set the GavelSpawner's client.")
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	client.entity_entered.connect(_add)
	client.entity_left.connect(_remove)
	client.updated.connect(_update)
	client.event_received.connect(_pass_on)
	for entity: Dictionary in client.entities.values():
		_add(entity)


## Whether a server may have this scene loaded.
func allows(path: String) -> bool:
	return (
		path.begins_with("res://")
		and path.begins_with(scene_folder.path_join(""))
		and not (".." in path or "\\" in path or ":" in path.trim_prefix("res://"))
		and path.get_extension() in SCENE_TYPES
	)


func _add(entity: Dictionary) -> void:
	if entity.id in nodes:
		return
	var definition: Dictionary = client.get_definition(entity)
	var node: Node3D = _instantiate(_load(str(definition.meta.get("scene", ""))))
	if node == null:
		node = _instantiate(scenes.get(entity.definition, scenes.get(entity.kind)))
	if node == null:
		node = GavelPlain.entity(entity, definition) if placeholders else Node3D.new()
	nodes[entity.id] = node
	node.position = to_local(entity.position)
	add_child(node)
	spawned.emit(node, entity)


func _remove(id: int) -> void:
	if is_instance_valid(nodes.get(id)):
		nodes[id].hide()
		nodes[id].queue_free()
	nodes.erase(id)


func _update() -> void:
	for id: int in nodes:
		if not is_instance_valid(nodes[id]):
			continue
		var node: Node3D = nodes[id]
		var entity: Dictionary = client.entities[id]
		node.global_position = entity.position
		node.global_rotation = Vector3(
			entity.pitch if entity.kind == "projectile" else 0.0, entity.yaw, 0
		)
		node.visible = (
			client.frame.camera.mode != "first_person" or client.frame.camera.entity != id
		)
		if node.has_method("gavel_update"):
			node.call("gavel_update", entity)


func _pass_on(event: Dictionary) -> void:
	var node: Variant = nodes.get(event.entity) if event.entity != null else null
	if is_instance_valid(node) and node.has_method("gavel_event"):
		node.gavel_event(event)


func _load(path: String) -> PackedScene:
	if path and path not in _loaded:
		var is_there: bool = allows(path) and ResourceLoader.exists(path, "PackedScene")
		_loaded[path] = load(path) as PackedScene if is_there else null
		if _loaded[path] == null:
			push_warning("Gavel: %s is no scene in %s." % [path, scene_folder])
	return _loaded.get(path)


func _instantiate(scene: PackedScene) -> Node3D:
	var node: Node = scene.instantiate() if scene else null
	if node != null and node is not Node3D:
		push_warning("Gavel: the root of %s is no Node3D." % scene.resource_path)
		node.free()
		return null
	return node
