@tool
extends Node
## What the tests share. Each method named test_ runs in turn, and any error fails the run.

const Process := preload("res://addons/gavel/editor/process.gd")
const PATIENCE_MS: int = 60_000

var server: Process = Process.new()
var url: String

var _server_log: String
var _server_arguments: PackedStringArray


func run_all() -> void:
	add_child(server)
	server.line_written.connect(func(line: String) -> void: _server_log += line + "\n")
	var done: Array[String] = []
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("test_") and method.name not in done:
			print(method.name)
			done.append(method.name)
			await call(method.name)
	print("All %d tests ran." % done.size())
	get_tree().quit()


func check(is_true: bool, what: String) -> void:
	if not is_true:
		push_error("Failed: " + what)


## Their types must be the same too.
func same(actual: Variant, expected: Variant, what: String) -> void:
	check(
		typeof(actual) == typeof(expected) and actual == expected,
		"%s is %s, not %s" % [what, var_to_str(actual), var_to_str(expected)]
	)


func until(what: String, condition: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("Gave up waiting for %s.\n%s" % [what, _server_log.right(2000)])
			get_tree().quit(1)
		await get_tree().process_frame


func serve(arguments: PackedStringArray) -> void:
	var data: String = OS.get_user_data_dir().path_join(str(randi()))
	_server_arguments = ["serve", "--listen", "127.0.0.1:0", "--log-format", "json"]
	_server_arguments += PackedStringArray(["--data-dir", data]) + arguments
	url = "http://127.0.0.1:0"
	await serve_again()


## On the same HTTP port, with the same data.
func serve_again() -> void:
	_server_log = ""
	var http: PackedStringArray = ["--http", url.trim_prefix("http://")]
	server.start(OS.get_environment("GAVEL"), _server_arguments + http)
	await until("the server", func() -> bool: return '"listening"' in _server_log)
	url = "http://" + address_in(_server_log)


func address_in(json_log: String) -> String:
	return json_log.get_slice('"http":"', 1).get_slice('"', 0)


## One that has yet to join.
func new_client(player: String, properties: Dictionary = {}) -> GavelClient:
	var client: GavelClient = GavelClient.new()
	client.url = url
	client.player_name = player
	for property: String in properties:
		client.set(property, properties[property])
	add_child(client)
	return client


## One whose player has a body.
func play(player: String, properties: Dictionary = {}) -> GavelClient:
	var client: GavelClient = new_client(player, properties)
	check(await client.join(), player + " joins")
	await until(player + "'s body", func() -> bool: return not client.pawn.is_empty())
	return client


## The sample game, with its client's properties set.
func open_sample(properties: Dictionary) -> Node3D:
	var sample: Node3D = load("res://sample/main.tscn").instantiate()
	properties.url = url
	for property: String in properties:
		sample.get_node("Client").set(property, properties[property])
	add_child(sample)
	await until("the sample's body", func() -> bool: return not sample.client.pawn.is_empty())
	return sample


func entity_named(client: GavelClient, player: String) -> Dictionary:
	for entity: Dictionary in client.entities.values():
		if entity.name == player:
			return entity
	return {}
