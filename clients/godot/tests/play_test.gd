extends "case.gd"
## Plays the sample against a real server.

var sample: Node3D
var ann: GavelClient
var bob: GavelClient


func test_joins() -> void:
	await serve(["--game", ProjectSettings.globalize_path("res://sample/game")])
	sample = await open_sample({"player_name": "Ann", "player_class": "ranger"})
	ann = sample.client
	await until("playing", func() -> bool: return ann.status == "playing")
	same(ann.game.level.name, "forts", "the level")
	same(ann.game.tick_rate, 60, "the tick rate")
	same(ann.pawn.health, 175, "the health")
	check(ann.pawn.position is Vector3, "a position is a Vector3")
	same(ann.get_definition(ann.pawn).meta.scene, "res://sample/art/ranger.tscn", "meta")
	same(ann.game.definitions.teams[0].meta, {}, "no meta")
	same(ann.get_variable("captures"), 0, "a variable")
	same(ann.get_variable("no_such"), null, "an unknown variable")
	same(sample.get_node("Spawner").nodes[ann.pawn.id].visible, false, "the own body")


func test_the_floor_faces_up() -> void:
	var corners: PackedVector3Array = ann.get_level_triangles().solid
	var highest: Plane = Plane(Vector3.UP, -INF)
	for index: int in range(0, corners.size(), 3):
		var face: Plane = Plane(corners[index], corners[index + 1], corners[index + 2])
		if absf(face.normal.y) > 0.99 and absf(face.d) > absf(maxf(highest.d, 0.0)):
			highest = face
	check(highest.is_equal_approx(Plane(Vector3.UP, 7.0)), "the walls' tops are %s" % highest)


func test_the_input_map_moves_the_camera_until_the_focus_is_lost() -> void:
	var camera: Camera3D = sample.get_node("Camera")
	var start: Vector3 = camera.position
	var ahead: Vector3 = -camera.basis.z
	var key: InputEventKey = InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	await until("a step", func() -> bool: return (camera.position - start).dot(ahead) > 0.5)
	camera.notification(NOTIFICATION_WM_WINDOW_FOCUS_OUT)
	await until("a halt", func() -> bool: return ann.pawn.velocity == Vector3.ZERO)
	check((camera.position - start).dot(ahead) < 2.5, "it stops short of the wall")
	key = key.duplicate()
	key.pressed = false
	Input.parse_input_event(key)
	camera.notification(NOTIFICATION_WM_WINDOW_FOCUS_IN)


func test_a_gamepad_turns_and_jumps() -> void:
	var camera: Camera3D = sample.get_node("Camera")
	var right: Vector3 = camera.basis.x
	var events: Array[String] = []
	ann.event_received.connect(func(it: Dictionary) -> void: events.append(it.kind))
	for is_down: bool in [true, false]:
		var stick: InputEventJoypadMotion = InputEventJoypadMotion.new()
		stick.axis = JOY_AXIS_RIGHT_X
		stick.axis_value = 0.6 if is_down else 0.0
		var button: InputEventJoypadButton = InputEventJoypadButton.new()
		button.button_index = JOY_BUTTON_A
		button.pressed = is_down
		Input.parse_input_event(stick)
		Input.parse_input_event(button)
		await until("a turn", func() -> bool: return absf(camera.basis.z.dot(right)) > 0.1)
	check(-camera.basis.z.dot(right) > 0.0, "it turned to the right")
	await until("a jump", func() -> bool: return "jumped" in events)


func test_sees_anothers_model_and_action() -> void:
	# Every other player joins Ann's team.
	same((await play("Cy", {"transport": "quic"})).get_transport(), "quic", "Cy's transport")
	bob = await play("Bob", {"player_class": "brute", "transport": "websocket"})
	same(bob.get_transport(), "websocket", "Bob's transport")
	await until("Bob", func() -> bool: return not entity_named(ann, "Bob").is_empty())
	var model: Node3D = sample.get_node("Spawner").nodes[entity_named(ann, "Bob").id]
	same(model.scene_file_path, "res://sample/art/brute.tscn", "Bob's scene")
	same(model.position, entity_named(ann, "Bob").position, "its place")
	var chest: Material = model.get_node("Body/Chest").material_override
	same(chest.albedo_color, GavelPlain.team_color(ann.pawn.team), "its colour")
	await until("Bob's own body", func() -> bool: return bob.hud.vitals != null)
	bob.set_control("fire", true)
	await until("a shot", func() -> bool: return bob.hud.arms.weapons[0].loaded < 5)
	bob.release_all()
	while not (await bob.act("Action.Weapon.Reload")).accepted:
		await get_tree().create_timer(0.2).timeout
	await until("a reload", func() -> bool: return "Shotgun" in model.get_node("Name").text)
	check(model.get_node("Progress").visible, "its progress shows")


func test_a_refusal_is_translated() -> void:
	var heard: Array[String] = []
	ann.refused.connect(func(sentence: String, _reasons: Array) -> void: heard.append(sentence))
	var answer: Dictionary = await ann.act("Action.Match.Respawn")
	check(not answer.accepted and answer.sentence != "", "the living cannot respawn")
	var translation: Translation = Translation.new()
	translation.locale = TranslationServer.get_locale()
	translation.add_message(answer.reasons[0].key, "Nein")
	TranslationServer.add_translation(translation)
	same((await ann.act("Action.Match.Respawn")).sentence, "Nein", "the translation")
	same((await ann.act("Action.Match.ChooseClass", "trooper")).accepted, true, "a choice")
	var unknown: Dictionary = await ann.act("Action.Match.ChooseClass", "nobody")
	same(heard, [answer.sentence, "Nein", unknown.sentence], "the signals")


func test_chat() -> void:
	bob.say("[b]hé[/b]")
	same(await ann.chat_received, ["Bob", "[b]hé[/b]", false], "the chat")


func test_resumes_after_the_server_is_killed() -> void:
	var player: int = ann.frame.player
	var statuses: Array[String] = []
	ann.status_changed.connect(statuses.append)
	# The journal must have the players by then.
	await get_tree().create_timer(1.5).timeout
	server.stop()
	await until("waiting", func() -> bool: return ann.status != "playing")
	same((await ann.act("Action.Match.Respawn")).reasons[0].key, "refusal.lost", "an action")
	await serve_again()
	await until("both", func() -> bool: return ann.status == "playing" and bob.status == "playing")
	check("waiting" in statuses and "resuming" in statuses, "the statuses are %s" % [statuses])
	same(ann.frame.player, player, "the player")
	await until("Bob again", func() -> bool: return not entity_named(ann, "Bob").is_empty())
	same(sample.get_node("Spawner").nodes.size(), ann.entities.size(), "the number of models")


func test_freeing_leaves_and_answers() -> void:
	var answers: Array[Dictionary] = []
	var ask: Callable = func() -> void: answers.append(await bob.act("Action.Match.Respawn"))
	ask.call()
	bob.free()
	same(answers.size(), 1, "the number of answers")
	await _until_gone("Bob")


func test_a_killed_game_gets_its_body_back() -> void:
	var guest: Process = Process.new()
	var pawns: Array[int] = [0]
	add_child(guest)
	guest.line_written.connect(
		func(line: String) -> void:
			pawns.append(int(line.get_slice("pawn ", 1)) if line.begins_with("pawn") else 0)
	)
	var project: String = ProjectSettings.globalize_path("res://")
	var arguments: PackedStringArray = [
		"--headless", "--path", project, "-s", "tests/guest.gd", "--", url
	]
	guest.start(OS.get_environment("GODOT"), arguments)
	await until("the guest", func() -> bool: return pawns.back() != 0)
	var twin: GavelClient = await play("Guest", {"keep_secret": true})
	var body: int = pawns.back()
	check(twin.pawn.id != body and twin.get_secret().length() == 64, "a twin has its own seat")
	twin.queue_free()
	guest.stop()
	pawns.assign([0])
	guest.start(OS.get_environment("GODOT"), arguments)
	await until("the guest again", func() -> bool: return pawns.back() != 0)
	same(pawns.back(), body, "its body")
	ann.say("quit")
	same(await guest.exited, 0, "its exit code")
	await _until_gone("Guest")


func test_a_close_keeps_the_scoreboard_and_the_seat() -> void:
	var client: GavelClient = await play("Eve")
	var secret: String = client.get_secret()
	var other: GavelClient = await play("Eve", {"secret": secret})
	await until("the first is replaced", func() -> bool: return client.status == "closed")
	check(not client.get_scoreboard().groups.is_empty(), "the scoreboard is kept")
	same((await client.act("Action.Move.Jump")).reasons[0].key, "refusal.lost", "the answer")
	same(await client.join(), true, "joining again")
	same(client.frame.player, other.frame.player, "the player")
	client.leave()


func test_a_bad_class_closes_it_with_a_sentence() -> void:
	var client: GavelClient = new_client("Dee", {"player_class": "nobody"})
	var reasons: Array[String] = []
	client.closed.connect(
		func(reason: String, sentence: String, _detail: String) -> void:
			reasons.append_array([reason, sentence])
	)
	same(await client.join(), false, "joining")
	await get_tree().process_frame
	check(reasons[0] == "unknown_class" and reasons[1] != "", "it closed with %s" % [reasons])


func test_plain_heroes_are_drawn_from_the_table() -> void:
	sample.free()
	await serve(["--game", "heroes", "--mode", "ctf", "--fill", "4"])
	sample = await open_sample({})
	var spawner: GavelSpawner = sample.get_node("Spawner")
	var own: Node3D = spawner.nodes[sample.client.pawn.id]
	same(own.scene_file_path, "res://sample/art/hero.tscn", "a hero's scene")
	var watcher: GavelClient = new_client("Watcher", {"spectator": true})
	var plain: GavelSpawner = GavelSpawner.new()
	plain.client = watcher
	add_child(plain)
	check(await watcher.join(), "a spectator joins")
	await until("placeholders", func() -> bool: return not plain.nodes.is_empty())
	check(plain.nodes.values()[0].get_child(0) is MeshInstance3D, "a placeholder has a shape")


## A player who was merely cut off would be listed as away for 30 s.
func _until_gone(player: String) -> void:
	var start: int = Time.get_ticks_msec()
	await until("leaving", func() -> bool: return player not in str(ann.get_scoreboard().groups))
	check(Time.get_ticks_msec() - start < 10_000, player + " left at once")
