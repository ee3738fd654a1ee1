class_name GavelMarker
extends Marker3D
## An entity of the level: a spawn point or a pickup, or with meshes below it a door or a lift.
##
## It faces along its own -Z. Any other node is an entity too if it has the metadata
## [code]class[/code].

const USUAL_CLASSES: String = (
	"info_player_deathmatch,item_health,item_shells,weapon_shotgun,item_flag_team1,item_flag_team2,"
	+ "info_point,info_zone,func_door,func_plat,func_button,func_illusionary,trigger_push,"
	+ "trigger_hurt,trigger_teleport,info_teleport_destination"
)

## A class in the game's import table.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, USUAL_CLASSES)
var entity_class: String = "info_player_deathmatch"
@export var team: String = ""
## The entity's other keys, such as angle, speed and target.
@export var keys: Dictionary[String, Variant] = {}
