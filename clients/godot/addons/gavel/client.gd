class_name GavelClient
extends Node
## A connection to a Gavel server, with prediction, interpolation and resuming.
##
## Call [method join]. Freeing the node, or quitting, leaves the game.

## It is now connecting, playing, waiting, resuming or closed.
signal status_changed(status: String)
## After a join, a resume or a hot reload. Every entity has left, and will enter again.
signal new_game(game: Dictionary)
signal entity_entered(entity: Dictionary)
signal entity_left(id: int)
## Once a frame, when [member frame] is new and has something to draw.
signal updated
signal event_received(event: Dictionary)
## An action or a control was refused. The sentence is for the player.
signal refused(sentence: String, reasons: Array)
## With no sender, the server said it. Show both as plain text.
signal chat_received(sender: String, text: String, team_only: bool)
## It has ended for good, or never began. [method leave] does not emit this.
signal closed(reason: String, sentence: String, detail: String)

const FOLDER: String = "user://gavel"

## The server's HTTP address.
@export var url: String = "http://localhost:7780"
@export var player_name: String = "Player"
## If it is empty, the game chooses.
@export var player_class: String = ""
@export var room: String = ""
## A join token, if the server needs one.
@export var token: String = ""
@export var spectator: bool = false
@export_enum("auto", "quic", "websocket") var transport: String = "auto"
## Joins as soon as the node is ready.
@export var auto_join: bool = false
## Keeps the resume secret in user://, so that a restarted game gets its player back.
@export var keep_secret: bool = false

## A secret to join with, for a game that stores it itself. See [method get_secret].
var secret: String = ""
var status: String = "closed"
## The name, mode, level and definitions. It is empty until [signal new_game].
var game: Dictionary = {}
## All of the last update: its camera, props, round trip and so on.
var frame: Dictionary = {}
var hud: Dictionary = {}
## Those in view, by id.
var entities: Dictionary[int, Dictionary] = {}
## The player's own entity. It is empty while there is none.
var pawn: Dictionary:
	get:
		for entity: Dictionary in entities.values():
			if entity.own:
				return entity
		return {}

var _session: GavelSession
var _pending: Dictionary[int, Pending] = {}
## Whom the session joined as.
var _seat: String = ""


class Pending:
	signal answered(answer: Dictionary)


func _init() -> void:
	# The server does not pause, and other nodes should see this frame's state.
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = -100


func _ready() -> void:
	if auto_join:
		# By then the parent has connected its signals.
		join.call_deferred()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_session = null
		_lose_pending()


func _process(_delta: float) -> void:
	if _session == null or status == "closed":
		return
	var session: int = _session.get_instance_id()
	var update: Dictionary = _session.update()
	# A handler may leave or join again, and then the rest is stale.
	for step: Callable in _steps(update):
		if _session == null or _session.get_instance_id() != session:
			return
		step.call()


## Starts to join. Await it to learn whether that worked.
func join() -> bool:
	var who: String = JSON.stringify([url, room, player_name, spectator])
	var seat: String = "%s/secrets/%s" % [FOLDER, who.md5_text()]
	# After a close, joining again is coming back.
	var former: String = get_secret() if seat == _seat and not keep_secret else ""
	leave()
	_seat = seat
	var options: Dictionary = {
		"url": url,
		"name": player_name,
		"class": player_class,
		"room": room,
		"token": token,
		"spectator": spectator,
		"transport": transport,
		"secret": secret if secret else former,
		"secret_folder": ProjectSettings.globalize_path(seat) if keep_secret else "",
		"cache_folder": ProjectSettings.globalize_path(FOLDER.path_join("cache")),
	}
	_session = GavelSession.join(JSON.stringify(options))
	_set_status("connecting")
	while status == "connecting":
		await status_changed
	return status != "closed"


## Leaves the game, and forgets it.
func leave() -> void:
	_session = null
	frame = {}
	hud = {}
	game = {}
	for id: int in entities.keys():
		_remove(id)
	_lose_pending()
	_set_status("closed")


## Asks for an action, such as Action.Match.ChooseClass. The subject is a name or a number.
## The answer has [code]accepted[/code], a [code]sentence[/code] and [code]reasons[/code].
func act(action: String, subject: Variant = 0, target: int = 0, detail: int = 0) -> Dictionary:
	var request: String = JSON.stringify(
		{"action": action, "subject": subject, "target": target, "detail": detail}
	)
	return await _answer(_session.act(request) if _session else -1)


## As [method act], for an [code]intent[/code] that [member hud] offers.
func give(intent: Dictionary) -> Dictionary:
	return await _answer(_session.give(JSON.stringify(intent)) if _session else -1)


## As [method act], to try these places among the symbols of the open puzzle.
func guess(places: PackedInt32Array) -> Dictionary:
	return await _answer(_session.guess(places) if _session else -1)


func say(text: String, team_only: bool = false) -> void:
	send("Action.Chat.Team" if team_only else "Action.Chat.All", text.to_utf8_buffer())


## Sends one of the game's own messages. If it is refused, [signal refused] says why.
func send(action: String, body: PackedByteArray) -> void:
	var answer: Variant = _session.send(action, body) if _session else GavelSession.lost_answer()
	if answer != null:
		_refuse(answer.reasons)


## Presses or releases a control, such as jump.
func set_control(control: String, is_down: bool) -> void:
	if _session:
		_session.set_control(control, is_down)


## Releases every control and the stick. Nothing is thrown, and a held ability is cancelled.
func release_all() -> void:
	if _session:
		_session.release_all()
		_session.steer(0.0, 0.0)


## Sets the stick, as [method Input.get_vector] gives it: x is to the right, and y is backward.
func steer(stick: Vector2) -> void:
	if _session:
		_session.steer(-stick.y, stick.x)


## Turns the aim to the left and up, in radians.
func turn(yaw: float, pitch: float) -> void:
	if _session:
		_session.turn(yaw, pitch)


func aim(yaw: float, pitch: float) -> void:
	if _session:
		_session.aim(yaw, pitch)


## An entity's definition, with its [code]meta[/code].
func get_definition(entity: Dictionary) -> Dictionary:
	return game.definitions[entity.table][entity.def]


## The value that the room or the own player has, or null.
func get_variable(variable: String) -> Variant:
	var value: Variant = get_variable_of("room", 0, variable)
	return value if value != null else get_variable_of("player", frame.get("player", 0), variable)


## The kind of holder is player or entity, with its id, or team, with its name.
func get_variable_of(kind: String, holder: Variant, variable: String) -> Variant:
	if kind == "team" and holder is not int and game:
		var is_named: Callable = func(it: Dictionary) -> bool: return it.name == holder
		holder = game.definitions.teams.find_custom(is_named)
	for it: Dictionary in hud.get("variables", []):
		var owned_by: Dictionary = it.holder if it.holder else {"kind": "room", "number": 0}
		if it.value.name == variable and owned_by.kind == kind and owned_by.number == holder:
			return GavelText.value_of(it.value)
	return null


func get_scoreboard() -> Dictionary:
	return _session.scoreboard() if _session else {"columns": [], "groups": [], "spectators": []}


## The resume secret, once it has joined. Store it as you would a password.
func get_secret() -> String:
	return _session.secret() if _session else ""


## quic or websocket, while it is connected.
func get_transport() -> String:
	return _session.transport() if _session else ""


## The corners of the level's triangles, clockwise, by matter: solid, water and so on.
func get_level_triangles() -> Dictionary:
	return _session.level_triangles() if _session else {}


## By each prop's name: its [code]triangles[/code] in its own frame, the [code]rest[/code]
## transform of that frame, and whether it is only a [code]trigger[/code].
func get_prop_shapes() -> Dictionary:
	return _session.prop_shapes() if _session else {}


func _steps(update: Dictionary) -> Array[Callable]:
	var steps: Array[Callable] = []
	var refusals: Array[Array] = []
	for id: int in update.left:
		steps.append(_remove.bind(id))
	if update.hud != null:
		steps.append(_take.bind(update))
		if update.new_game:
			steps.append(new_game.emit.bind(update.game))
		for entity: Dictionary in update.entities:
			if entity.id in update.entered:
				steps.append(entity_entered.emit.bind(entity))
		steps.append(updated.emit)
		for event: Dictionary in update.hud.events:
			steps.append(event_received.emit.bind(event))
		for news: Dictionary in update.hud.news:
			if news.kind == "refusal":
				refusals.append(news.reasons)
			elif news.kind == "chat":
				var sender: String = news.from.name if news.from != null else ""
				steps.append(chat_received.emit.bind(sender, news.text, news.team))
	for answer: Dictionary in update.answers:
		# One that never reached the server is not in the news.
		if not answer.accepted and answer.reasons not in refusals:
			refusals.append(answer.reasons)
	for reasons: Array in refusals:
		steps.append(_refuse.bind(reasons))
	for answer: Dictionary in update.answers:
		steps.append(_settle.bind(answer))
	if update.status == "closed":
		steps.append(_close.bind(update.closed))
	else:
		steps.append(_set_status.bind(update.status))
	return steps


func _remove(id: int) -> void:
	if entities.erase(id):
		entity_left.emit(id)


func _take(update: Dictionary) -> void:
	frame = update
	hud = update.hud
	if update.new_game:
		game = update.game
	for entity: Dictionary in update.entities:
		entities[entity.id] = entity


func _refuse(reasons: Array) -> void:
	refused.emit(GavelText.of_reasons(reasons), reasons)


func _answer(number: int) -> Dictionary:
	if number < 0 or status == "closed":
		return _worded(GavelSession.lost_answer())
	var pending: Pending = Pending.new()
	_pending[number] = pending
	return await pending.answered


func _settle(answer: Dictionary) -> void:
	var pending: Pending = _pending.get(answer.intent)
	if _pending.erase(answer.intent):
		pending.answered.emit(_worded(answer))


func _lose_pending() -> void:
	for number: int in _pending.keys():
		var answer: Dictionary = GavelSession.lost_answer()
		answer.intent = number
		_settle(answer)


func _worded(answer: Dictionary) -> Dictionary:
	answer.sentence = GavelText.of_reasons(answer.reasons)
	return answer


func _close(why: Dictionary) -> void:
	# The session stays, for the last scoreboard and the secret.
	_set_status("closed")
	_lose_pending()
	closed.emit(why.reason, GavelText.of(why.sentence), why.detail)


func _set_status(now: String) -> void:
	if status != now:
		status = now
		status_changed.emit(now)
