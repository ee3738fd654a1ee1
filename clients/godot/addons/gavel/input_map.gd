class_name GavelInputMap
extends RefCounted
## The input map's actions: gavel_jump for the control jump, and so on.

const PREFIX: String = "gavel_"
const DEAD_ZONE: float = 0.2
const MOUSE: Dictionary[String, MouseButton] = {
	"Mouse0": MOUSE_BUTTON_LEFT,
	"Mouse1": MOUSE_BUTTON_MIDDLE,
	"Mouse2": MOUSE_BUTTON_RIGHT,
	"WheelUp": MOUSE_BUTTON_WHEEL_UP,
	"WheelDown": MOUSE_BUTTON_WHEEL_DOWN,
}
## Where Godot's name for a key is not the browser's.
const KEYS: Dictionary[String, Key] = {"ShiftLeft": KEY_SHIFT, "Quote": KEY_APOSTROPHE}
const BUTTONS: Dictionary[String, JoyButton] = {
	"jump": JOY_BUTTON_A,
	"crouch": JOY_BUTTON_B,
	"reload": JOY_BUTTON_X,
	"use": JOY_BUTTON_Y,
	"sprint": JOY_BUTTON_LEFT_STICK,
	"melee": JOY_BUTTON_RIGHT_STICK,
	"ability_1": JOY_BUTTON_LEFT_SHOULDER,
	"ability_2": JOY_BUTTON_RIGHT_SHOULDER,
	"ability_3": JOY_BUTTON_DPAD_UP,
	"ability_4": JOY_BUTTON_DPAD_DOWN,
	"throw_1": JOY_BUTTON_DPAD_LEFT,
	"next_weapon": JOY_BUTTON_DPAD_RIGHT,
	"confirm": JOY_BUTTON_BACK,
	"pause": JOY_BUTTON_START,
}
## Each is an axis and a direction along it.
const AXES: Dictionary[String, Array] = {
	"left": [JOY_AXIS_LEFT_X, -1.0],
	"right": [JOY_AXIS_LEFT_X, 1.0],
	"forward": [JOY_AXIS_LEFT_Y, -1.0],
	"back": [JOY_AXIS_LEFT_Y, 1.0],
	"look_left": [JOY_AXIS_RIGHT_X, -1.0],
	"look_right": [JOY_AXIS_RIGHT_X, 1.0],
	"look_up": [JOY_AXIS_RIGHT_Y, -1.0],
	"look_down": [JOY_AXIS_RIGHT_Y, 1.0],
	"aim": [JOY_AXIS_TRIGGER_LEFT, 1.0],
	"fire": [JOY_AXIS_TRIGGER_RIGHT, 1.0],
}


## The names of all controls.
static func controls() -> Array:
	return GavelSession.controls().map(func(pair: Array) -> String: return pair[0])


## Adds each action that the project lacks, with its usual key and its place on a gamepad.
static func add_missing() -> void:
	for pair: Array in GavelSession.controls():
		_add(pair[0], _key_event(pair[1]))
	for control: String in AXES:
		_add(control, null)


static func _add(control: String, key: InputEvent) -> void:
	if InputMap.has_action(PREFIX + control):
		return
	InputMap.add_action(PREFIX + control, DEAD_ZONE)
	for event: InputEvent in [key, _gamepad_event(control)]:
		if event:
			event.device = -1  # Any.
			InputMap.action_add_event(PREFIX + control, event)


static func _key_event(code: String) -> InputEvent:
	if code in MOUSE:
		var click: InputEventMouseButton = InputEventMouseButton.new()
		click.button_index = MOUSE[code]
		return click
	var key: InputEventKey = InputEventKey.new()
	var label: String = code.trim_prefix("Key").trim_prefix("Digit")
	key.physical_keycode = KEYS.get(code, OS.find_keycode_from_string(label))
	return key


static func _gamepad_event(control: String) -> InputEvent:
	if control in BUTTONS:
		var button: InputEventJoypadButton = InputEventJoypadButton.new()
		button.button_index = BUTTONS[control]
		return button
	if control in AXES:
		var motion: InputEventJoypadMotion = InputEventJoypadMotion.new()
		motion.axis = AXES[control][0]
		motion.axis_value = AXES[control][1]
		return motion
	return null
