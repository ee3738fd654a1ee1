extends "case.gd"
## Draws the sample in a window, and saves that to the file named by SCREENSHOT.


func test_draws_a_teammate() -> void:
	await serve(["--game", ProjectSettings.globalize_path("res://sample/game")])
	var sample: Node3D = await open_sample({"player_name": "Ann", "player_class": "shaman"})
	var ann: GavelClient = sample.client
	# Every other player joins Ann's team.
	await play("Cy")
	await play("Bob", {"player_class": "brute"})
	await until("Bob", func() -> bool: return not entity_named(ann, "Bob").is_empty())
	var camera: Camera3D = sample.get_node("Camera")
	var chest: Vector3 = entity_named(ann, "Bob").position + Vector3.UP * 1.05
	var way: Vector3 = chest - camera.position
	ann.aim(atan2(-way.x, -way.z) + 0.2, 0.0)
	await until("the aim", func() -> bool: return -camera.basis.z.dot(way.normalized()) > 0.9)
	var drawn: Image = await _picture()
	# Or any change would pass for one that hiding made.
	while (await _picture()).get_data() != drawn.get_data():
		drawn = await _picture()
	drawn.save_png(OS.get_environment("SCREENSHOT"))
	var model: Node3D = sample.get_node("Spawner").nodes[entity_named(ann, "Bob").id]
	for part: Node in [model.get_node("Body"), sample.get_node("Level"), sample.get_node("Hud")]:
		part.hide()
		var changed: int = _differences(drawn, await _picture())
		check(changed > 100, "hiding %s changed %d pixels" % [part.name, changed])
		part.show()


func _picture() -> Image:
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func _differences(one: Image, other: Image) -> int:
	var count: int = 0
	for y: int in one.get_height():
		for x: int in one.get_width():
			count += int(one.get_pixel(x, y) != other.get_pixel(x, y))
	return count
