extends "model.gd"
## Poses a hero, and shows its name and how far its action has come.


func gavel_update(entity: Dictionary) -> void:
	super(entity)
	var stride: float = (
		sin(Time.get_ticks_msec() / 90.0) * minf(entity.velocity.length() / 6.0, 0.8)
	)
	$Body/LeftLeg.rotation.x = stride
	$Body/RightLeg.rotation.x = -stride
	$Body/Arms.rotation.x = entity.pitch
	$Body.rotation.x = PI / 2.0 if entity.stance in ["dead", "prone"] else 0.0
	$Body.scale.y = 0.7 if entity.stance in ["crouching", "sliding"] else 1.0
	$Name.text = entity.name + ("\n" + entity.action.name.capitalize() if entity.action else "")
	$Progress.visible = entity.action != null
	$Progress.scale.x = maxf(entity.action.progress, 0.01) if entity.action else 1.0
