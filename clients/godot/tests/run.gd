extends SceneTree
## Runs the tests of the script that is named after `--`.


func _initialize() -> void:
	Engine.max_fps = 60
	var tests: Node = load("res://tests/%s.gd" % OS.get_cmdline_user_args()[0]).new()
	root.add_child(tests)
	tests.run_all.call_deferred()
