@tool
extends EditorPlugin
## Uses the Gavel panel in the real editor. It leaves the exported level for level_test.gd.

const Case := preload("../case.gd")


func _ready() -> void:
	if "test" in OS.get_cmdline_user_args():
		var test: EditorTest = EditorTest.new()
		add_child(test)
		test.run_all()


class EditorTest:
	extends Case

	var panel: Control

	func test_exports_and_checks() -> void:
		await get_tree().process_frame
		await until(
			"the scan",
			func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning()
		)
		var found: Array[Node] = get_tree().root.find_children(
			"Gavel", "VBoxContainer", true, false
		)
		panel = found.filter(func(it: Node) -> bool: return it.has_signal("checked"))[0]
		ProjectSettings.set_setting("gavel/server/program", OS.get_environment("GAVEL"))
		EditorInterface.open_scene_from_path("res://tests/vault.tscn")
		var ground: CSGBox3D = EditorInterface.get_edited_scene_root().get_node("Floor")
		await until("the floor's mesh", func() -> bool: return not ground.get_meshes().is_empty())
		press("Export Scene as Level")
		same(await panel.checked, true, "the check")
		check(
			"Endless/Shape: a WorldBoundaryShape3D is left out" in said(), "the exporter's warning"
		)
		check("no_such_class" in said(), "the importer's warning")
		check("Errors: 0. Warnings: 2." in said(), "the findings:\n" + said())
		same(
			ProjectSettings.get_setting("gavel/server/level"),
			"res://gavel_levels/vault.glb",
			"level"
		)

	func test_starts_and_stops_a_server() -> void:
		ProjectSettings.set_setting("gavel/server/port", 0)
		ProjectSettings.set_setting("gavel/server/arguments", "--log-format json")
		press("Start Server")
		await until("the server", func() -> bool: return '"listening"' in said())
		var request: HTTPRequest = HTTPRequest.new()
		add_child(request)
		request.request("http://%s/info" % address_in(said()))
		same((await request.request_completed)[1], 200, "/info")
		press("Stop Server")
		request.request("http://%s/info" % address_in(said()))
		same((await request.request_completed)[0], HTTPRequest.RESULT_CANT_CONNECT, "once stopped")

	func test_tells_of_a_missing_program() -> void:
		ProjectSettings.set_setting("gavel/server/program", "res://no-gavel")
		press("Start Server")
		await until("the hint", func() -> bool: return "Set gavel/server/program" in said())

	func press(text: String) -> void:
		var buttons: Array[Node] = panel.find_children("*", "Button", true, false)
		buttons.filter(func(it: Button) -> bool: return it.text == text)[0].pressed.emit()

	func said() -> String:
		return panel.output.get_parsed_text()
