--!strict
-- Hooks for a mode in which everybody is a soldier.

local soldiers = {}

function soldiers.enlist(player: Player)
	player:set_class("soldier")
end

function soldiers.refuse_class(): Refusal
	return game.refuse("soldiers_only")
end

return soldiers
