extends Node3D
## The HUD. The nodes of main.tscn do the rest.

@onready var client: GavelClient = $Client
@onready var notice: Label = %Notice


func _ready() -> void:
	client.updated.connect(_show_hud)
	client.status_changed.connect(func(now: String) -> void: %Status.text = now.capitalize())
	client.refused.connect(func(sentence: String, _reasons: Array) -> void: _announce(sentence))
	client.closed.connect(
		func(_why: String, text: String, _detail: String) -> void: %Banner.text = text
	)


func _process(delta: float) -> void:
	notice.modulate.a = maxf(notice.modulate.a - delta, 0.0)


func _show_hud() -> void:
	var hud: Dictionary = client.hud
	var scores: Array = hud.standing.sides.map(
		func(it: Dictionary) -> String: return "{name} {points}".format(it)
	)
	%Score.text = "%s\n%s" % ["  :  ".join(scores), hud.standing.caption]
	%Banner.text = "Back in %d" % ceili(hud.respawn.wait) if hud.respawn else ""
	if hud.standing.banner:
		%Banner.text = "{title}\n{detail}".format(hud.standing.banner)
	for widget: Dictionary in hud.widgets:
		if widget.kind == "banner":
			_announce(GavelText.of_label(widget.label))
	for news: Dictionary in hud.news:
		if news.kind == "kill" and news.killer:
			_announce("%s beat %s" % [news.killer.name, news.victim.name])
	%Alive.visible = hud.vitals != null and hud.arms != null
	%Gun.visible = %Alive.visible
	if %Alive.visible:
		var pawn: Dictionary = client.pawn
		%Health.max_value = pawn.max_health
		%Health.value = pawn.health
		%Health.modulate = GavelPlain.team_color(pawn.team).lightened(0.2)
		%Class.text = "%s  %d" % [hud.vitals["class"], pawn.health]
		%Arms.text = "\n".join(hud.arms.abilities.map(_ability) + hud.arms.weapons.map(_weapon))


func _ability(it: Dictionary) -> String:
	var key: String = str(it.control).trim_prefix("ability_")
	return "%s  [%s]" % [it.name, "%.1f s" % it.cooldown if it.cooldown > 0.0 else key]


func _weapon(it: Dictionary) -> String:
	return (
		it.name
		+ ("  {loaded} / {magazine_size}".format(it) if it.held and it.loaded != null else "")
	)


func _announce(text: String) -> void:
	notice.text = text
	notice.modulate.a = 3.0
