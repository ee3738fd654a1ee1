@tool
extends RefCounted
## How a scene's nodes stand for a level's entities. The exporter and GavelLevel must agree on it.

## As in Gavel's importer.
const MAX_NAME_BYTES: int = 48


## The keys of the entity that a node is, with its class. They are empty if it is none.
static func entity_keys(node: Node) -> Dictionary:
	# Godot imports a glTF node's custom properties as this.
	var extras: Variant = node.get_meta("extras", {})
	var keys: Dictionary = extras.duplicate() if extras is Dictionary else {}
	for key: String in node.get_meta_list():
		if key != "extras" and not key.begins_with("_"):
			keys[key] = node.get_meta(key)
	if node is GavelMarker:
		keys.merge(node.keys, true)
		keys["class"] = node.entity_class
		if node.team:
			keys.team = node.team
	return keys if "class" in keys or "classname" in keys else {}


## Whether a node, with all below it, is no part of the level.
static func is_left_out(node: Node) -> bool:
	return node is Camera3D or node is Viewport or node.get_meta("gavel_ignore", false)


## The nodes below root by the names that props would have, each as [method comparable] gives it.
static func by_prop_name(root: Node) -> Dictionary[String, Node3D]:
	var entities: Array[Node3D] = []
	var others: Array[Node3D] = []
	_gather(root, entities, others)
	var unfit: RegEx = RegEx.create_from_string("[^\\p{Alphabetic}\\p{N}-]")
	var named: Dictionary[String, Node3D] = {}
	var twins: Dictionary[Node3D, String] = {}
	for node: Node3D in entities:
		var wanted: String = _prop_name(node, unfit)
		if named.get_or_add(wanted, node) != node:
			twins[node] = wanted
	for node: Node3D in twins:
		var number: int = 2
		while named.get_or_add("%s_%d" % [twins[node], number], node) != node:
			number += 1
	for node: Node3D in others:
		named.get_or_add(_prop_name(node, unfit), node)
	return named


## A prop's name may have a dot, as from Blender's Door.001, where Godot's node has _.
static func comparable(prop: String) -> String:
	return prop.replace(".", "_")


static func _prop_name(node: Node, unfit: RegEx) -> String:
	var given: String = node.name.strip_edges().left(MAX_NAME_BYTES)
	while given.to_utf8_buffer().size() > MAX_NAME_BYTES:
		given = given.left(-1)
	return unfit.sub(given, "_", true)


static func _gather(parent: Node, entities: Array[Node3D], others: Array[Node3D]) -> void:
	for node: Node in parent.get_children():
		if is_left_out(node):
			continue
		if node is Node3D:
			(entities if entity_keys(node) else others).append(node)
		_gather(node, entities, others)
