--!strict
-- The heroes of arena were made for its small level. These effects even them with the others here.
local handicaps = {}

function handicaps.apply(player: Player)
	if player.class == "amazonian" then
		player:apply("hardened")
	elseif player.class == "cleric" then
		player:apply("humbled")
	end
end

return handicaps
