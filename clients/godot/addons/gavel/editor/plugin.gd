@tool
extends EditorPlugin

const GavelPanel := preload("panel.gd")
const Settings := preload("settings.gd")

var panel: GavelPanel


func _enter_tree() -> void:
	Settings.register()
	panel = GavelPanel.new()
	add_control_to_bottom_panel(panel, "Gavel")


func _exit_tree() -> void:
	remove_control_from_bottom_panel(panel)
	panel.free()
