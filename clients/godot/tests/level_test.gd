extends "case.gd"
## Plays the level that the editor's test exported from vault.tscn.

var client: GavelClient
var level: GavelLevel


func test_props_are_bound_where_they_were_placed() -> void:
	await serve(["--map", ProjectSettings.globalize_path("res://gavel_levels/vault.glb")])
	client = await play("Ann")
	var scene: PackedScene = load("res://tests/vault.tscn")
	level = GavelLevel.new()
	level.client = client
	level.scenes["vault"] = scene
	add_child(level)
	await client.updated
	var authored: Node3D = scene.instantiate()
	add_child(authored)
	var paths: Dictionary[String, String] = {
		"Vault_Door_": "Vault Door!", "Gate": "East/Gate", "Gate_2": "West/Gate", "Pad": "Pad"
	}
	same(level.nodes.size(), paths.size(), "the number of bound nodes")
	for prop: String in paths:
		var node: Node3D = level.nodes[prop]
		same(str(level.get_child(0).get_path_to(node)), paths[prop], prop)
		var placed: Transform3D = authored.get_node(paths[prop]).global_transform
		check(
			node.global_transform.is_equal_approx(placed) and node.visible, prop + " has not moved"
		)
	same(client.get_prop_shapes().Gate_2.rest.origin, Vector3(-12, 0, -12), "the west gate's base")
	authored.free()


func test_the_shapes_are_those_of_the_scene() -> void:
	var triangles: Dictionary = client.get_level_triangles()
	check(client.pawn.position.distance_to(Vector3(0, 0, 8)) < 0.1, "the spawn")
	check(Vector3(20, 0, 20) in triangles.solid, "a CSG box")
	check(Vector3(15, 2, 15) in triangles.solid, "a GridMap's cell")
	check(Vector3(11, 2, 1) in triangles.unseen, "a body's box")
	check(Vector3(-9, 2, 1) in triangles.unseen, "the box of a body within a mesh")
	check(triangles.decor.size() == 36, "that mesh")
	check(Vector3(10, 1, -6) in triangles.unseen, "a convex shape")
	check(Vector3(-10, 1, -6) in triangles.unseen, "a concave shape")
	check(Vector3(-9, 2, 11) in triangles.water, "water")
	for corners: PackedVector3Array in triangles.values():
		for corner: Vector3 in corners:
			check(corner.y < 9.0, "%s should have been left out" % corner)


func test_the_door_moves_its_node() -> void:
	var door: Node3D = level.nodes["Vault_Door_"]
	var closed: Transform3D = door.global_transform
	var plain: GavelLevel = GavelLevel.new()
	plain.client = client
	add_child(plain)
	client.steer(Vector2.UP)
	await until("the door", func() -> bool: return door.position.y > closed.origin.y + 1.0)
	var moved: Vector3 = door.global_position - closed.origin
	check(Vector2(moved.x, moved.z).is_zero_approx(), "it rose straight up")
	check(door.global_basis.is_equal_approx(closed.basis), "it kept its rotation")
	await client.updated
	check(plain.nodes["Vault_Door_"].position.y > 1.0, "so did the plain one")
	await until("the way through", func() -> bool: return client.pawn.position.z < -1.0)
	client.leave()
	check(await client.join(), "it joins again")
	check(level.nodes["Vault_Door_"].global_position.x == closed.origin.x, "it is bound again")
