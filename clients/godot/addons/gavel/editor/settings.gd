@tool
extends RefCounted
## The plug-in's project settings, and the command lines that they make.

## Each one's default, and how the editor offers it.
const ALL: Dictionary[String, Array] = {
	"gavel/server/program": ["gavel", PROPERTY_HINT_GLOBAL_FILE],
	"gavel/server/game": ["arena", PROPERTY_HINT_NONE],
	"gavel/server/mode": ["", PROPERTY_HINT_NONE],
	"gavel/server/level": ["", PROPERTY_HINT_NONE],
	"gavel/server/bots": [0, PROPERTY_HINT_NONE],
	"gavel/server/port": [7780, PROPERTY_HINT_NONE],
	"gavel/server/arguments": ["", PROPERTY_HINT_NONE],
	"gavel/export/folder": ["res://gavel_levels", PROPERTY_HINT_DIR],
}


static func register() -> void:
	for key: String in ALL:
		var default: Variant = ALL[key][0]
		if not ProjectSettings.has_setting(key):
			ProjectSettings.set_setting(key, default)
		ProjectSettings.set_initial_value(key, default)
		ProjectSettings.set_as_basic(key, true)
		ProjectSettings.add_property_info(
			{"name": key, "type": typeof(default), "hint": ALL[key][1]}
		)


## As text, with res:// made a path of the system.
static func read(key: String) -> String:
	key = "gavel/" + key
	return ProjectSettings.globalize_path(str(ProjectSettings.get_setting(key, ALL[key][0])))


## Its path, or nothing. On Unix, starting a program that is missing would seem to work.
static func program() -> String:
	var given: String = read("server/program")
	var is_windows: bool = OS.get_name() == "Windows"
	var folders: PackedStringArray = [ProjectSettings.globalize_path("res://")]
	folders += OS.get_environment("PATH").split(";" if is_windows else ":", false)
	for folder: String in folders:
		var path: String = given if given.is_absolute_path() else folder.path_join(given)
		if is_windows and path.get_extension().to_lower() != "exe":
			path += ".exe"
		if FileAccess.file_exists(path):
			return path
	return ""


static func check_arguments() -> PackedStringArray:
	return PackedStringArray(["check", read("server/game"), "--json"]) + _level_arguments()


static func serve_arguments() -> PackedStringArray:
	var arguments: PackedStringArray = ["serve", "--game", read("server/game")]
	arguments += _level_arguments()
	if read("server/level") or DirAccess.dir_exists_absolute(read("server/game")):
		arguments.append("--watch")
	var usual: Dictionary[String, String] = {
		"--fill": read("server/bots"),
		"--http": "127.0.0.1:" + read("server/port"),
		"--listen": "127.0.0.1:0",
		"--data-dir": ProjectSettings.globalize_path("res://.godot/gavel"),
		# Stopping it kills it, and the next start should not take that for a crash.
		"--restore": "false",
	}
	var own: PackedStringArray = read("server/arguments").split(" ", false)
	for flag: String in usual:
		if flag not in own:
			arguments.append_array([flag, usual[flag]])
	return arguments + own


static func _level_arguments() -> PackedStringArray:
	var arguments: PackedStringArray = []
	if read("server/mode"):
		arguments.append_array(["--mode", read("server/mode")])
	if read("server/level"):
		arguments.append_array(["--map", read("server/level")])
	return arguments
