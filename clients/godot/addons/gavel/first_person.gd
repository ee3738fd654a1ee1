class_name GavelFirstPerson
extends Camera3D
## Passes the input map's gavel_ actions to the client, and looks from the client's camera.
##
## That camera also serves the dead and spectators. A click captures the mouse, and Esc frees it.

const WALKING: PackedStringArray = ["forward", "left", "back", "right"]

@export var client: GavelClient
## Turn it off while your own menu is open.
@export var takes_input: bool = true
@export var captures_mouse: bool = true
## Radians for a pixel.
@export var mouse_sensitivity: float = 0.0025
## Radians a second, with the stick right over.
@export var stick_sensitivity: float = 3.0
@export var invert_y: bool = false
## Those that open a menu would stop a player with nothing to see, until you draw that menu.
@export var ignored_controls: PackedStringArray = [
	"inventory", "journal", "map", "pause", "settings", "photo"
]

var _controls: Array = GavelInputMap.controls()
var _held: Dictionary[String, bool] = {}
var _has_focus: bool = true
var _was_active: bool = false


func _ready() -> void:
	assert(client != null, "Set the GavelFirstPerson's client.")
	GavelInputMap.add_missing()
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	process_priority = client.process_priority - 1
	client.updated.connect(_follow)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_WM_WINDOW_FOCUS_IN:
			_has_focus = true
		NOTIFICATION_WM_WINDOW_FOCUS_OUT:
			_has_focus = false
			_let_go()
		NOTIFICATION_PAUSED, NOTIFICATION_EXIT_TREE:
			_let_go()


func _process(delta: float) -> void:
	if not _is_active():
		_let_go()
		return
	_was_active = true
	# A Control may swallow the event of a release.
	for control: String in _held.keys():
		if not Input.is_action_pressed(GavelInputMap.PREFIX + control):
			_held.erase(control)
			client.set_control(control, false)
	client.steer(Input.get_vector("gavel_left", "gavel_right", "gavel_forward", "gavel_back"))
	var look: Vector2 = Input.get_vector(
		"gavel_look_left", "gavel_look_right", "gavel_look_up", "gavel_look_down"
	)
	_look(look * look.length() * stick_sensitivity * delta)


func _input(event: InputEvent) -> void:
	# Not among the unhandled, or a crosshair under the captured mouse would stop it.
	if event is InputEventMouse and _is_captured() and _is_active():
		if event is InputEventMouseMotion:
			_look(event.screen_relative * mouse_sensitivity)
		else:
			_press(event)


func _unhandled_input(event: InputEvent) -> void:
	if not _is_active():
		return
	if event.is_action_pressed("ui_cancel") and event is InputEventKey:
		_free_mouse()
	if event is not InputEventMouse or not captures_mouse:
		_press(event)
	elif event is InputEventMouseButton and event.is_pressed() and not _has_menu():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _press(event: InputEvent) -> void:
	# As a control, walking is at full speed. But a spectator chooses whom to follow by it.
	var is_watching: bool = client.frame.camera.mode in ["following", "overview"]
	for control: String in _controls:
		if (
			control in _held
			or control in ignored_controls
			or control in WALKING and not is_watching
		):
			continue
		if event.is_action_pressed(GavelInputMap.PREFIX + control):
			_held[control] = true
			client.set_control(control, true)


func _look(by: Vector2) -> void:
	client.turn(-by.x, by.y if invert_y else -by.y)


func _follow() -> void:
	if client.frame:
		var camera: Dictionary = client.frame.camera
		global_transform = Transform3D(
			Basis.from_euler(Vector3(camera.pitch, camera.yaw, 0)), camera.position
		)
	if _has_menu():
		_free_mouse()


func _is_active() -> bool:
	var focused: Control = get_viewport().gui_get_focus_owner()
	var is_typing: bool = focused is LineEdit or focused is TextEdit
	var has_joined: bool = client.status not in ["connecting", "closed"]
	return takes_input and _has_focus and has_joined and not is_typing


func _has_menu() -> bool:
	return client.hud.get("menu") != null and client.frame.camera.mode != "free"


func _is_captured() -> bool:
	return Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _free_mouse() -> void:
	if captures_mouse and _is_captured():
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _let_go() -> void:
	if not _was_active and _held.is_empty():
		return
	_was_active = false
	_held.clear()
	_free_mouse()
	if is_instance_valid(client):
		client.release_all()
