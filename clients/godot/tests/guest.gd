extends SceneTree
## A game in a process of its own, which keeps its secret. It quits when told to in the chat.


func _initialize() -> void:
	Engine.max_fps = 30
	var client: GavelClient = GavelClient.new()
	client.url = OS.get_cmdline_user_args()[0]
	client.player_name = "Guest"
	client.keep_secret = true
	client.auto_join = true
	client.updated.connect(func() -> void: print("pawn ", client.pawn.get("id", 0)))
	client.chat_received.connect(quit.bind(0).unbind(3))
	root.add_child(client)
