extends Node3D
## Paints the parts in the group "team" in the team's colour.


func gavel_update(entity: Dictionary) -> void:
	for part: Node in find_children("*", "MeshInstance3D"):
		if part.is_in_group("team"):
			part.material_override.albedo_color = GavelPlain.team_color(entity.team)
