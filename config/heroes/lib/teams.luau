--!strict
-- Helpers for modes that have two teams.

local teams = {}

function teams.other(team: Team): Team
	return if team == game.teams[1] then game.teams[2] else game.teams[1]
end

-- The points and zones with this tag that the level gives to a team.
function teams.places(tag: PlaceTag, team: Team?): { Place }
	local found: { Place } = {}
	for _, place in game.places(tag) do
		if place.team == team then
			table.insert(found, place)
		end
	end
	return found
end

return teams
