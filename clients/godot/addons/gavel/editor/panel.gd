@tool
extends VBoxContainer
## The editor's Gavel panel: three buttons, and what came of them.

## A check has ended.
signal checked(is_ok: bool)

const Exporter := preload("exporter.gd")
const Process := preload("process.gd")
const Settings := preload("settings.gd")
const MAX_LINES: int = 2000

var server: Process = Process.new()
var output: RichTextLabel = RichTextLabel.new()

var _checker: Process = Process.new()
var _buttons: HBoxContainer = HBoxContainer.new()
var _server_button: Button


func _init() -> void:
	name = "Gavel"
	_add_button("Export Scene as Level", export_level)
	_add_button("Check", check)
	_server_button = _add_button("Start Server", toggle_server)
	output.custom_minimum_size.y = 150
	output.size_flags_vertical = Control.SIZE_EXPAND_FILL
	output.scroll_following = true
	output.selection_enabled = true
	for child: Node in [_buttons, output, server, _checker]:
		add_child(child)
	server.line_written.connect(_say)
	server.exited.connect(_on_server_exited)
	_checker.line_written.connect(_show_findings)
	_checker.exited.connect(_on_checker_exited)


## Exports the open scene, makes it the server's level, and checks it.
func export_level() -> void:
	var scene: Node = EditorInterface.get_edited_scene_root()
	if scene == null or scene.scene_file_path.is_empty():
		_say("Open a scene, and save it first.", "error")
		return
	var folder: String = Settings.read("export/folder")
	if (
		not DirAccess.dir_exists_absolute(folder)
		and DirAccess.make_dir_recursive_absolute(folder) == OK
	):
		# Or Godot would import the level as a model.
		FileAccess.open(folder.path_join(".gdignore"), FileAccess.WRITE)
	var path: String = folder.path_join(scene.scene_file_path.get_file().get_basename() + ".glb")
	var exporter: Exporter = Exporter.new()
	var error: Error = exporter.export_scene(scene, path)
	for warning: String in exporter.warnings:
		_say(warning, "warning")
	if error != OK:
		_say("Cannot write %s: %s." % [path, error_string(error)], "error")
		return
	_say("Wrote %s." % path)
	if Settings.read("server/level") != path:
		ProjectSettings.set_setting("gavel/server/level", ProjectSettings.localize_path(path))
		ProjectSettings.save()
		if server.is_running():
			_say("Start the server again to play this level.", "warning")
	check()


func check() -> void:
	_start(_checker, Settings.check_arguments())


func toggle_server() -> void:
	if server.is_running():
		server.stop()
	elif _start(server, Settings.serve_arguments()):
		_server_button.text = "Stop Server"


func _add_button(text: String, action: Callable) -> Button:
	var button: Button = Button.new()
	button.text = text
	button.pressed.connect(action)
	_buttons.add_child(button)
	return button


func _show_findings(line: String) -> void:
	var json: JSON = JSON.new()
	if json.parse(line) != OK or json.data is not Dictionary or "diagnostics" not in json.data:
		_say(line)
		return
	for it: Dictionary in json.data.diagnostics:
		var place: String = "%s:%d" % [it.file, it.line] if it.line else str(it.file)
		_say("%s: %s%s" % [place, it.message, " (%s)" % it.hint if it.hint else ""], it.severity)
	_say("Checked. Errors: %d. Warnings: %d." % [json.data.errors, json.data.warnings])


func _on_checker_exited(code: int) -> void:
	if code > 0:
		_say("The check failed.", "error")
	if code >= 0:
		checked.emit(code == 0)


func _on_server_exited(code: int) -> void:
	_server_button.text = "Start Server"
	_say("The server has stopped.", "error" if code > 0 else "")


func _start(process: Process, arguments: PackedStringArray) -> bool:
	var program: String = Settings.program()
	if program and process.start(program, arguments):
		return true
	var given: String = Settings.read("server/program")
	_say("Cannot run %s. Set gavel/server/program in Project Settings." % given, "error")
	return false


## As plain text, since the server's log holds players' names.
func _say(text: String, severity: String = "") -> void:
	if severity:
		output.push_color(get_theme_color(severity + "_color", "Editor"))
	output.add_text(text)
	output.pop_all()
	output.newline()
	if output.get_paragraph_count() > MAX_LINES:
		output.remove_paragraph(0)
