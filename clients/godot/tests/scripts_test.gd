extends "case.gd"
## What needs no server.


func test_every_script_compiles() -> void:
	var folders: Array[String] = ["res://addons", "res://sample", "res://tests"]
	var count: int = 0
	while folders:
		var folder: String = folders.pop_back()
		for inner: String in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inner))
		for file: String in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				check(load(folder.path_join(file)).get_instance_base_type() != &"", file)
				count += 1
	check(count > 20, "the scripts are found")


func test_actions_are_added_unless_the_project_has_them() -> void:
	InputMap.add_action("gavel_jump")
	GavelInputMap.add_missing()
	same(InputMap.action_get_events("gavel_jump").size(), 0, "the project's own action")
	for control: String in GavelInputMap.controls():
		if control != "jump":
			var event: InputEvent = InputMap.action_get_events("gavel_" + control)[0]
			check(event is InputEventMouseButton or event.physical_keycode != KEY_NONE, control)


func test_a_server_may_name_only_scenes_in_the_folder() -> void:
	var spawner: GavelSpawner = GavelSpawner.new()
	check(spawner.allows("res://art/a.tscn"), "by default, the whole project")
	spawner.scene_folder = "res://art"
	check(spawner.allows("res://art/a.tscn"), "a scene in the folder")
	for path: String in [
		"user://a.tscn",
		"/art/a.tscn",
		"uid://a",
		"res://art/../a.tscn",
		"res://artful/a.tscn",
		"res://art/a.gd",
		"res://art/a.tres",
	]:
		check(not spawner.allows(path), path)
	spawner.free()


func test_a_name_in_a_label_stays_text() -> void:
	var translation: Translation = Translation.new()
	translation.locale = TranslationServer.get_locale()
	translation.add_message("text.took", "{who} nimmt {what} {other}")
	TranslationServer.add_translation(translation)
	var values: Array[Dictionary] = [
		{"name": "who", "text": {"key": "", "text": "{what}"}},
		{"name": "what", "text": {"key": "", "text": "it"}},
	]
	var label: Dictionary = {"text": {"key": "text.took", "text": "as written"}, "values": values}
	same(GavelText.of_label(label), "{what} nimmt it {other}", "translated")
	TranslationServer.remove_translation(translation)
	same(GavelText.of_label(label), "as written", "untranslated")


func test_bad_options_close_it() -> void:
	for options: Dictionary in [{"url": "ftp://"}, {"secret": "x"}, {"transport": "pigeon"}]:
		var client: GavelClient = new_client("Ann", options)
		client.join()
		var why: Array = await client.closed
		check(why[1] != "" and why[2] != "", "%s is explained" % options)
		same((await client.act("Action.Match.Play")).reasons[0].key, "refusal.lost", "an action")
